package wordeq

import (
	"context"

	"github.com/wordeq/wordeq/internal/textfile"
)

// ReadWords reads a list for Options.Only or BasisWords: a word a line, or a table with a column of
// words. Choices such as "word=2" give columns their roles. notice may be nil.
func ReadWords(ctx context.Context, path string, notice func(string), choices ...string) ([]string, error) {
	return textfile.ReadList(ctx, path, notice, choices...)
}
