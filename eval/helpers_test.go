package eval

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

// tiny is a dense space with the words of a sentence.
func tiny(words string, values ...float32) *Space {
	list := strings.Fields(words)
	return Dense(list, matrix.Dense{Rows: len(list), Cols: len(values) / len(list), Data: values})
}

// randomCodes returns one matrix in both forms. A share of its values are not zero, and its
// words are in lower case.
func randomCodes(random *rand.Rand, rows, columns int, share float64) (*model.Model, matrix.Dense) {
	m, dense := &model.Model{Codes: matrix.Sparse{Cols: columns}}, matrix.NewDense(rows, columns)
	for j := range columns {
		m.Labels = append(m.Labels, fmt.Sprint("atom", j))
	}
	for i := range rows {
		m.Words = append(m.Words, string([]rune{'w', rune('a' + i/26/26), rune('a' + i/26%26), rune('a' + i%26)}))
		for j := range columns {
			if j == i%columns || random.Float64() < share {
				dense.Row(i)[j] = float32(random.NormFloat64())
				m.Codes.Add(int32(j), dense.Row(i)[j])
			}
		}
		m.Codes.EndRow()
	}
	return m, dense
}
