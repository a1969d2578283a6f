package forest

import (
	"context"
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

// Counts is how often words stand near each other.
type Counts struct {
	model.Counting
	Tokens int64         `json:"tokens"` // in the corpus
	Words  []string      `json:"-"`      // the most frequent first
	Pairs  matrix.Sparse `json:"-"`      // words × words, symmetric
}

func (c *Counts) bundle() model.Bundle {
	return model.Bundle{Kind: "counts", Meta: c, Sparse: &c.Pairs, Words: &c.Words}
}

// Save writes an .npz file that SciPy opens as Pairs, whole or not at all.
func (c *Counts) Save(ctx context.Context, path string) error { return c.bundle().Save(ctx, path) }

// LoadCounts reads a file from [Counts.Save].
func LoadCounts(path string) (*Counts, error) {
	c := &Counts{}
	if err := c.bundle().Load(path); err != nil {
		return nil, err
	}
	if n := len(c.Words); c.Pairs.Rows() != n || c.Pairs.Cols != n || slices.ContainsFunc(c.Pairs.Data, func(x float32) bool { return x <= 0 }) {
		return nil, fmt.Errorf("%s is damaged: its %d words need as many rows and columns of positive counts", path, n)
	}
	return c, nil
}
