package forest

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/model"
)

// Job is all the settings from a corpus to a model file. Start from [DefaultCounting] and [DefaultSettings].
type Job struct {
	Counting model.Counting // has no effect on saved counts
	Settings Settings
	Options
	SaveCounts string // where to keep the counts; "" means nowhere
}

// Report sums up a forest.
type Report struct {
	Tokens     int64           `json:"tokens"`
	Pairs      int             `json:"pairs"` // distinct, in either order
	Words      int             `json:"words"`
	Dimensions int             `json:"dimensions"`
	MeanTerms  float64         `json:"mean_terms"`
	Objectives []float64       `json:"objectives"` // a word's mean after each round
	Backend    string          `json:"backend"`
	Seconds    observe.Seconds `json:"seconds"` // of count, train and write
}

// IsCounts reports whether a path names saved counts, rather than a corpus.
func IsCounts(path string) bool { return strings.EqualFold(filepath.Ext(path), ".npz") }

// Run trains on a corpus or its saved counts, and writes the model to path. Any checkpoint is
// removed once that is done.
func (o Job) Run(ctx context.Context, corpus, path string) (r Report, err error) {
	if err := o.Settings.Check(); err != nil {
		return r, err
	}
	r.Backend = "cpu"
	if o.Settings.Method == Batch && o.Backend != nil {
		r.Backend = o.Backend.Name()
	}
	start := time.Now()
	counts, err := o.counts(ctx, corpus)
	if err != nil {
		return r, err
	}
	r.Tokens, r.Pairs, r.Seconds = counts.Tokens, len(counts.Pairs.Data), observe.Seconds{}
	start = r.Seconds.Since("count", start)
	m, objectives, err := Train(ctx, counts, o.Settings, o.Options)
	if err != nil {
		return r, err
	}
	r.Words, r.Dimensions, r.Objectives = len(m.Words), len(m.Labels), objectives
	r.MeanTerms = float64(len(m.Codes.Data)) / float64(r.Words)
	defer r.Seconds.Since("write", r.Seconds.Since("train", start))
	// So late, an interruption would throw away the whole run to save a moment.
	if err := m.Save(context.WithoutCancel(ctx), path); err != nil {
		return r, err
	}
	if err := os.Remove(o.Checkpoint.Path); o.Checkpoint.Path != "" && !errors.Is(err, fs.ErrNotExist) {
		return r, err
	}
	return r, nil
}

func (o Job) counts(ctx context.Context, corpus string) (counts *Counts, err error) {
	if IsCounts(corpus) {
		counts, err = LoadCounts(corpus)
	} else {
		counts, err = Count(ctx, corpus, o.Counting, o.Observer)
	}
	if err == nil && o.SaveCounts != "" {
		err = counts.Save(ctx, o.SaveCounts)
	}
	return counts, cmp.Or(err, ctx.Err())
}
