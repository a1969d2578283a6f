package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/internal/standin"
	"github.com/wordeq/wordeq/internal/textfile"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

const vectorsHelp = "VECTORS is a word2vec, GloVe or fastText file, text or binary, or a .npy or .safetensors matrix.\n" +
	"It may be compressed. ARCHIVE/MEMBER names a file in a zip or tar, and - is standard input."

// openVectors opens the first operand.
func openVectors(c *cli.Context, notice func(string)) (*vectors.Reader, error) {
	return vectors.Open(c.Context, c.Args().First(), inputOptions(c, notice))
}

func inputOptions(c *cli.Context, notice func(string)) vectors.Options {
	return vectors.Options{Limit: c.Int("limit"), Words: c.String("words"), Tensor: c.String("tensor"), Notice: notice}
}

// listedWords returns the words of the file that a flag names, or nil without that flag.
func listedWords(c *cli.Context, flag string) ([]string, error) {
	if !c.IsSet(flag) {
		return nil, nil
	}
	return textfile.Read(c.Context, c.String(flag), func(text string) ([]string, error) {
		if words := textfile.Words(textfile.Lines(text)); len(words) > 0 {
			return words, nil
		}
		return nil, errors.New("the list has no words")
	})
}

// loadWords loads a model that is more than a basis.
func loadWords(path string) (*model.Model, error) {
	m, _, err := standin.Load(path, model.Load)
	if err == nil && len(m.Words) == 0 {
		return nil, fmt.Errorf("%s is a basis with no words; give it to wordeq encode --basis", path)
	}
	return m, err
}
