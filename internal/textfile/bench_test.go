package textfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/textfile"
)

func BenchmarkNames(b *testing.B) {
	const words = 200_000
	for name, line := range map[string]func(i int) string{
		"lines":  func(i int) string { return fmt.Sprintf("w%dx\n", i) },
		"counts": func(i int) string { return fmt.Sprintf("w%dx %d\n", i, 10_000_000/(i+1)) },
		"ids":    func(i int) string { return fmt.Sprintf("w%dx,%d\n", i, i) },
	} {
		var text strings.Builder
		for i := range words {
			text.WriteString(line(i))
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if names, err := textfile.ParseNames(text.String(), nil); err != nil || len(names) != words {
					b.Fatal(len(names), err)
				}
			}
		})
	}
}
