#!/usr/bin/env bash
# Uses wordeq outside the checkout in each way that it is shipped: from this system's archive in
# dist/, from go install in a clone of the last commit, and as a library of another module.
set -euo pipefail
repo=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

main_job() {
  "$1" --version
  "$1" demo -o demo.npz >/dev/null
  "$1" convert demo.npz -o words.vec --space rebuilt
  "$1" encode words.vec -o en.npz
  "$1" show en.npz hurricane | grep '^hurricane = .*explains'
}

(cd "$repo/dist" && shasum -a 256 -c checksums.txt)
name=wordeq_$(go env GOOS)_$(go env GOARCH)
tar xzf "$repo/dist/$name.tar.gz"
"$name/wordeq" --version | grep -q '^wordeq version v'
main_job "$name/wordeq"
go version -m "$name/wordeq" | awk '$1 == "dep" { print $2, $3 }' | while read -r module; do
  grep -qF "$module: " "$name/NOTICES.txt"
done

git clone -q "file://$repo" clone
(cd clone && GOBIN=$work/bin go install -trimpath ./cmd/wordeq)
main_job bin/wordeq

mkdir user && cd user
cat >main.go <<'END'
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	m := must(model.Load("../en.npz"))
	encoder := must(wordeq.NewEncoder(m, wordeq.Options{}))
	defer encoder.Close()
	column := m.Meta.Axes // of the first basis word, whose atom must come back as that word
	var vector []float32
	for i, x := range m.Atoms.Row(column) {
		vector = append(vector, m.Mean[i]+x)
	}
	e := must(encoder.Equation(context.Background(), "mine", vector))
	if fmt.Println(e); e.Terms[0].Label != m.Labels[column] {
		log.Fatal("the equation lacks ", m.Labels[column])
	}
}
END
mkdir examples explain
cp ../clone/example_test.go examples
cp ../clone/explain/example_test.go explain
go mod init example.org/user
go mod edit -replace github.com/wordeq/wordeq=../clone
go mod tidy
go run -trimpath .
go test -trimpath ./examples ./explain
