package main

import (
	"cmp"
	"fmt"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/vectors"
)

var convertCommand = command{
	usage:   "convert VECTORS|MODEL.npz -o OUT",
	summary: "write vectors, or a model's words, in another format",
	about: `The ending of OUT decides: .vec or .txt for word2vec text, .bin for word2vec binary, .npy or
.safetensors for a matrix with its words in OUT.words.txt; then perhaps .gz, .bz2, .xz or .zst.`,
	examples: `
wordeq convert glove.6B.zip/glove.6B.300d.txt -o glove.bin
wordeq convert cc.en.300.bin -o mine.vec --only words.txt
wordeq convert en.npz -o rebuilt.vec.gz --space rebuilt`,
	request: &convertRequest{},
}

type convertRequest struct {
	Source input `use:"operand"`
	writeOptions
	onlyOption
	readOptions
	spaceOption
	threadsOption
}

func (r *convertRequest) run(s *session) error {
	target, err := r.target(s)
	if err != nil {
		return err
	}
	reader, m, err := s.openEither(r.Source, r.reading(s), "words", "tensor")
	if err = cmp.Or(err, needWords(r.Source, m)); err != nil {
		return err
	}
	var source vectors.Source = reader
	if m != nil {
		source = wordeq.Vectors(m, r.space())
	}
	if s.given("only") {
		source = wordeq.Only(source, r.Only.content, s.notice)
	}
	result, line, err := r.write(s, target, source)
	if err != nil {
		return err
	}
	return s.result(result, line)
}

// writeOptions say how to write vectors.
type writeOptions struct {
	Output   output `use:"required" short:"o" help:"write the vectors to FILE"`
	NoHeader bool   `help:"leave out the first line of a text file, as GloVe does"`
	Escape   bool   `help:"write spaces, line ends and invalid UTF-8 in words as \\x20, \\n and \\xe9"`
}

func (r writeOptions) target(s *session) (vectors.Target, error) {
	target, err := vectors.NewTarget(r.Output.path, r.NoHeader)
	if err != nil {
		return target, usageError{err}
	}
	if target.WordsPath != "" {
		err = files.CheckOutput(target.WordsPath, s.inputs...)
	}
	return target, err
}

// write saves vectors, and describes the file for JSON and in a line.
func (r writeOptions) write(s *session, target vectors.Target, source vectors.Source) (result map[string]any, line string, err error) {
	how := vectors.WriteOptions{RenameAdvice: "--escape rewrites them", Notice: s.notice, Progress: observe.Stage(s.progress, "convert")}
	if r.Escape {
		how.Rename = spelling.EscapeSpaces
	}
	count, err := target.Write(s.ctx, source, how)
	if err != nil {
		return nil, "", err
	}
	if source.Width() > vectors.MaxWidth { // as a readable model's codes are
		s.notice(fmt.Sprintf("%s is for other programs: wordeq reads vectors of up to %d numbers, and takes the model itself", target.Path, vectors.MaxWidth))
	}
	result = map[string]any{"words": count, "width": source.Width(), "format": target.Format()}
	line = fmt.Sprintf("%s: %d words of %d numbers, as %s", target.Path, count, source.Width(), target.Format())
	if target.WordsPath != "" {
		result["words_file"], line = target.WordsPath, line+", named in "+target.WordsPath
	}
	return result, line, nil
}
