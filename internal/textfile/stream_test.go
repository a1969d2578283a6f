package textfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAStreamGivesTheSameRowsInBlocksOfAnySize(t *testing.T) {
	defer func(size int) { blockSize = size }(blockSize)
	var text strings.Builder
	var want []string
	text.WriteString("My words\r\nword,count\r\n")
	for i := range 300 {
		word := strings.Repeat("a, b\n", i%4) + "c"
		want = append(want, fmt.Sprint(strings.Count(text.String(), "\n")+1, word))
		fmt.Fprintf(&text, "\"%s\",%d\r\n", word, i)
		if i%100 == 50 {
			text.WriteString("\r\nword,count\r\n")
		}
	}
	path := filepath.Join(t.TempDir(), "table")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, blockSize = range []int{200, 333, text.Len(), 1 << 20} {
		var got []string
		err := Stream(t.Context(), path, WordList, nil, func(table *Table) (func(Row) error, error) {
			word, err := table.One("word", table.Named("word"))
			return func(r Row) error {
				got = append(got, fmt.Sprint(r.Line, r.Cell(word)))
				return nil
			}, err
		})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("blocks of %d: got %d rows and %v", blockSize, len(got), err)
		}
	}
}
