package vectors

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/unpack"
)

// Target is a file to write vectors to.
type Target struct {
	Path string
	// WordsPath is where the names of a bare matrix go. It is "" for the other formats.
	WordsPath string

	encoding    encoding
	compression *unpack.Compression // nil if there is none
}

// NewTarget goes by a path's ending: .vec or .txt for word2vec text, which is GloVe's with no
// header, .bin for word2vec binary, .npy or .safetensors; then perhaps .gz, .bz2, .xz or .zst.
func NewTarget(path string, noHeader bool) (Target, error) {
	t, name := Target{Path: path}, strings.ToLower(path)
	for _, compression := range unpack.Compressions {
		if inner, found := strings.CutSuffix(name, "."+compression.Name); found {
			t.compression, name = &compression, inner
			break
		}
	}
	var known bool
	t.encoding, known = encodings[filepath.Ext(name)]
	switch {
	case !known:
		return t, fmt.Errorf("the ending of %s names no format; use .vec, .txt, .bin, .npy or .safetensors, "+
			"then perhaps .gz, .bz2, .xz or .zst", path)
	case noHeader && t.encoding.name != wordText.name:
		return t, fmt.Errorf("only a text file can go without a header, and %s is %s", path, t.encoding.name)
	case noHeader:
		t.encoding = gloveText
	case t.encoding.bare:
		t.WordsPath = path + ".words.txt"
	}
	return t, nil
}

// Format returns the name that [Info] would give the file.
func (t Target) Format() string { return t.encoding.name }

// WriteOptions adjust writing.
type WriteOptions struct {
	Rename func(word string) string // nil keeps each word byte for byte
	// RenameAdvice says how a user sets Rename. It ends the notice of words that gensim rejects.
	RenameAdvice string
	Notice       func(text string)   // may be nil
	Progress     func(share float64) // may be nil
}

// Write saves all of a source, whole or not at all, and returns the number of its words.
// Every value reads back as the same float32. A word that the format cannot hold is an error.
func (t Target) Write(ctx context.Context, source Source, o WriteOptions) (int, error) {
	o.Notice, o.Progress = observe.Optional(o.Notice), observe.Optional(o.Progress)
	// The header counts the rows, which only reading them all can tell.
	body, err := files.ScratchBeside(t.Path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = body.Close() }()
	words, err := t.writeRows(ctx, body, source, o)
	if err != nil {
		return 0, err
	}
	rows, err := body.Content()
	if err != nil {
		return 0, err
	}
	return len(words), files.Write(ctx, t.Path, func(file io.Writer) error {
		err := t.compress(file, io.MultiReader(strings.NewReader(t.encoding.header(len(words), source.Width())), rows))
		if err != nil || t.WordsPath == "" {
			return err
		}
		return writeNames(ctx, t.WordsPath, words) // here, so that a failure replaces neither file
	})
}

func (t Target) writeRows(ctx context.Context, w io.Writer, source Source, o WriteOptions) (words []string, err error) {
	type numbered struct {
		Chunk
		first int
	}
	type encoded struct {
		words    []string
		bytes    []byte
		wordless []string // the names given to rows with no word
		share    float64
	}
	var wordless []string
	rows, recycle := 0, FactsOf(source).Recycle
	err = parallel.Ordered(ctx, parallel.Workers(),
		func() (numbered, error) {
			chunk, err := source.Next(ctx)
			rows += len(chunk.Words)
			return numbered{chunk, rows - len(chunk.Words)}, err
		},
		func(_ context.Context, chunk numbered) (encoded, error) {
			e := encoded{bytes: make([]byte, 0, 4*len(chunk.Vectors.Data)), share: chunk.Share}
			for i, word := range chunk.Words {
				if o.Rename != nil {
					word = o.Rename(word)
				}
				if word == "" && !t.encoding.bare { // readers would skip the row, and shift the later ids
					word = rowName(chunk.first + i)
					e.wordless = append(e.wordless, word)
				}
				if !t.encoding.holds(word) {
					return e, fmt.Errorf("%s %w %.40q", cmp.Or(t.WordsPath, t.encoding.name), ErrUnwritable, word)
				}
				e.words = append(e.words, word)
				e.bytes = t.encoding.row(e.bytes, word, chunk.Vectors.Row(i))
			}
			if recycle != nil {
				recycle(chunk.Vectors)
			}
			return e, nil
		},
		func(e encoded) error {
			words, wordless = append(words, e.words...), append(wordless, e.wordless...)
			o.Progress(e.share)
			_, err := w.Write(e.bytes)
			return err
		})
	if err != nil {
		return nil, err
	}
	if len(wordless) > 0 {
		o.Notice(fmt.Sprintf("rows named by their numbers for having no word: %d, the first %s", len(wordless), wordless[0]))
	}
	awkward := slices.IndexFunc(words, func(word string) bool { return strings.Contains(word, " ") || !utf8.ValidString(word) })
	if awkward >= 0 && !t.encoding.bare {
		text := fmt.Sprintf("gensim rejects words with a space or invalid UTF-8, such as %.40q", words[awkward])
		o.Notice(strings.TrimSuffix(text+"; "+o.RenameAdvice, "; "))
	}
	return words, nil
}

func (t Target) compress(file io.Writer, content io.Reader) error {
	if t.compression == nil {
		_, err := io.Copy(file, content)
		return err
	}
	w, err := t.compression.NewWriter(file)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, content)
	return cmp.Or(err, w.Close())
}

// writeNames writes a name a line, in quotes if they would else pass for a table or for JSON.
func writeNames(ctx context.Context, path string, names []string) error {
	text := strings.Join(names, "\n") + "\n"
	if back, err := parseVocabulary(text, nil, nil); err != nil || !slices.Equal(back.names, names) {
		text = `"` + strings.ReplaceAll(strings.ReplaceAll(text[:len(text)-1], `"`, `""`), "\n", "\"\n\"") + "\"\n"
	}
	return files.Write(ctx, path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
