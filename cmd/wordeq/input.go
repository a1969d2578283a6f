package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/internal/standin"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
	"github.com/wordeq/wordeq/vectors"
)

const vectorsHelp = "VECTORS is a word2vec, GloVe or fastText file, text or binary, a CSV or TSV table, a .npy or\n" +
	".safetensors matrix, or a Hugging Face model's folder. A file may be compressed. ARCHIVE/MEMBER\n" +
	"names a file in a zip or tar, and - is standard input."

// openVectors opens the first operand.
func openVectors(c *cli.Context, notice func(string)) (*vectors.Reader, error) {
	return vectors.Open(c.Context, c.Args().First(), inputOptions(c, notice))
}

// openArray opens the bare matrix that a flag names.
func openArray(c *cli.Context, ui *console, flag string) (*vectors.Array, error) {
	a, err := vectors.OpenArray(c.Context, c.String(flag))
	if err != nil {
		return nil, flaglessError{err}
	}
	for _, text := range a.Notices() {
		ui.notice(c.String(flag) + ": " + text)
	}
	return a, nil
}

func inputOptions(c *cli.Context, notice func(string)) vectors.Options {
	return vectors.Options{Limit: c.Int("limit"), Words: c.String("words"), Columns: columnChoices(c), Tensor: c.String("tensor"), Notice: notice}
}

// loadWords loads a model that is more than a basis.
func loadWords(path string) (*model.Model, error) {
	space, err := loadSpace(path)
	if err != nil {
		return nil, err
	}
	return space.Model, nil
}

// loadSpace is like loadWords, for a command that searches the model.
func loadSpace(path string) (*search.Space, error) {
	space, err := loadKept(path)
	if err == nil && len(space.Words) == 0 {
		return nil, fmt.Errorf("%s is a basis with no words; give it to wordeq encode --basis", path)
	}
	return space, err
}

// loadKept lets Python keep a model from one call to the next, with the solver of its sums.
func loadKept(path string) (*search.Space, error) {
	return standin.Load(path, func(path string) (*search.Space, error) {
		m, err := model.Load(path)
		if err != nil {
			return nil, err
		}
		return search.New(m), nil
	})
}
