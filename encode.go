package wordeq

import (
	"context"
	"time"

	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// Encode gives every word of a source its equation, on o.Basis or on a basis that it builds.
func Encode(ctx context.Context, source vectors.Source, o Options) (m *model.Model, report Report, err error) {
	j := &job{Options: o}
	err = j.run(ctx, source, func() (err error) {
		m, report, err = j.collect(ctx)
		return err
	})
	return m, report, err
}

// EncodeFile is like Encode, but writes the model to path. Codes past 256 MiB wait on disk.
func EncodeFile(ctx context.Context, source vectors.Source, path string, o Options) (report Report, err error) {
	j := &job{Options: o}
	err = j.run(ctx, source, func() error {
		w, err := model.NewWriter(path, j.encoder.NewModel())
		if err != nil {
			return err
		}
		defer func() { _ = w.Close() }()
		if report, err = j.solve(ctx, w.Append); err != nil {
			return err
		}
		defer j.seconds.Since("write", time.Now())
		return w.Commit(ctx)
	})
	return report, err
}

// EncodeEach is like Encode, but keeps nothing: it gives emit a model of each few words, in order.
func EncodeEach(ctx context.Context, source vectors.Source, o Options, emit func(*model.Model) error) (report Report, err error) {
	j := &job{Options: o}
	err = j.run(ctx, source, func() (err error) {
		report, err = j.solve(ctx, func(rows model.Rows) error { return emit(j.encoder.NewModel(rows)) })
		return err
	})
	return report, err
}

// BuildBasis returns a model with no words, built from the most frequent of a source.
func BuildBasis(ctx context.Context, source vectors.Source, o Options) (*model.Model, Seconds, error) {
	o, err := o.complete()
	if err != nil {
		return nil, nil, err
	}
	j := &job{Options: o, words: stream.New(source), seconds: Seconds{}}
	defer j.words.Close()
	m, err := j.buildBasis(ctx)
	return m, j.seconds, err
}

// Only returns the listed words of a source, in the source's order. Those that it lacks come last
// if it can compose them, as a fastText model can, and otherwise go in a notice, which may be nil.
func Only(source vectors.Source, words []string, notice func(text string)) vectors.Source {
	return stream.NewFilter(stream.New(source), words, nil, notice)
}

// Space is a way to see a model's words as vectors.
type Space = model.Space

// The spaces of a model: its codes, and the unit vectors that they rebuild.
const (
	Sparse  = model.Sparse
	Rebuilt = model.Rebuilt
)

// Vectors returns a model's words as a source, which makes their vectors a few at a time.
// A forest has no Rebuilt space, and that source gives only [model.ErrNoAtoms].
func Vectors(m *model.Model, space Space) vectors.Source {
	return stream.Generate(m.Words, m.Width(space), func(dst matrix.Dense, first int) error { return m.Expand(dst, first, space) })
}
