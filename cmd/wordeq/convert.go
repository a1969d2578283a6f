package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

func convertCommand() *cli.Command {
	return &cli.Command{
		Name:      "convert",
		Usage:     "write vectors, or a model's words, in another format",
		ArgsUsage: "VECTORS|MODEL.npz -o OUT",
		Description: examples("The ending of OUT decides: .vec or .txt for word2vec text, .bin for word2vec binary, .npy or\n"+
			".safetensors for a matrix with its words in OUT.words.txt; then perhaps .gz, .bz2, .xz or .zst.",
			"wordeq convert glove.6B.zip/glove.6B.300d.txt -o glove.bin",
			"wordeq convert cc.en.300.bin -o mine.vec --only words.txt",
			"wordeq convert en.npz -o rebuilt.vec.gz --space rebuilt"),
		Flags: slices.Concat([]cli.Flag{outputFlag("the vectors"), onlyFlag()}, inputFlags(),
			[]cli.Flag{choiceFlag("space", model.Spaces)}, targetFlags(), []cli.Flag{threadsFlag()}),
		Action: withConsole(convert),
	}
}

func convert(c *cli.Context, ui *console) error {
	if c.NArg() != 1 {
		return usagef(c, "convert takes one file, not %d", c.NArg())
	}
	o, path, err := prepare(c, ui)
	if err != nil {
		return err
	}
	target, err := openTarget(c, path)
	if err != nil {
		return err
	}
	source, done, err := openWords(c, ui)
	if err != nil {
		return err
	}
	defer done()
	source, free, err := applyLists(c, ui, source, &o)
	if err != nil {
		return err
	}
	defer free()
	if o.Only != nil {
		source = wordeq.Only(source, o.Only, ui.notice)
	}
	result, line, err := writeTarget(c, ui, target, source)
	if err != nil {
		return err
	}
	return ui.result(result, line)
}

// targetFlags say how to write vectors.
func targetFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag("no-header", "leave out the first line of a text file, as GloVe does"),
		switchFlag("escape", `write spaces, line ends and invalid UTF-8 in words as \x20, \n and \xe9`),
	}
}

// openTarget takes the path that prepare has checked.
func openTarget(c *cli.Context, path string) (vectors.Target, error) {
	target, err := vectors.NewTarget(path, c.Bool("no-header"))
	if err != nil {
		return target, usagef(c, "%v", err)
	}
	if target.WordsPath != "" {
		err = files.CheckOutput(target.WordsPath, inputPaths(c)...)
	}
	return target, err
}

// writeTarget saves vectors, and describes the file for JSON and in a line.
func writeTarget(c *cli.Context, ui *console, target vectors.Target, source vectors.Source) (result map[string]any, line string, err error) {
	how := vectors.WriteOptions{RenameAdvice: "--escape rewrites them", Notice: ui.notice, Progress: func(share float64) { ui.progress("convert", share) }}
	if c.Bool("escape") {
		how.Rename = spelling.EscapeSpaces
	}
	count, err := target.Write(c.Context, source, how)
	if err != nil {
		return nil, "", err
	}
	if source.Width() > vectors.MaxWidth { // as a readable model's codes are
		ui.notice(fmt.Sprintf("%s is for other programs: wordeq reads vectors of up to %d numbers, and takes the model itself", target.Path, vectors.MaxWidth))
	}
	result = map[string]any{"words": count, "width": source.Width(), "format": target.Format()}
	line = fmt.Sprintf("%s: %d words of %d numbers, as %s", target.Path, count, source.Width(), target.Format())
	if target.WordsPath != "" {
		result["words_file"], line = target.WordsPath, line+", named in "+target.WordsPath
	}
	return result, line, nil
}

// openWords opens the first operand, which is vectors or a model to be seen in --space.
func openWords(c *cli.Context, ui *console) (source vectors.Source, done func(), err error) {
	reader, err := openVectors(c, ui.notice)
	switch {
	case errors.Is(err, vectors.ErrSparse):
	case err != nil:
		return nil, nil, err
	case c.IsSet("space"):
		_ = reader.Close()
		return nil, nil, usagef(c, "--space is for a model, and %s holds vectors", c.Args().First())
	default:
		return reader, func() { _ = reader.Close() }, nil
	}
	if c.IsSet("words") || c.IsSet("tensor") {
		return nil, nil, usagef(c, "--words and --tensor are for a bare matrix, not a model")
	}
	m, err := loadWords(c.Args().First())
	if err != nil {
		return nil, nil, err
	}
	m.Words = m.Words[:min(len(m.Words), cmp.Or(c.Int("limit"), many))]
	return wordeq.Vectors(m, wordeq.Space(slices.Index(model.Spaces, c.String("space")))), func() {}, nil
}
