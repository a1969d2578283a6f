package wordeq

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// Encode gives every word of a source its equation, on o.Basis or on a basis that it builds.
func Encode(ctx context.Context, source vectors.Source, o Options) (*model.Model, Report, error) {
	j, err := o.startJob(ctx, source)
	if err != nil {
		return nil, Report{}, err
	}
	defer j.queue.close()
	m := j.emptyModel()
	report, err := j.run(ctx, func(rows model.Rows) error {
		m.Append(rows)
		return nil
	})
	if err != nil {
		return nil, Report{}, err
	}
	return m, report, nil
}

// EncodeFile is Encode followed by [model.Model.Save], but the codes go to disk as they are
// solved, so that only the words stay in memory.
func EncodeFile(ctx context.Context, source vectors.Source, path string, o Options) (Report, error) {
	j, err := o.startJob(ctx, source)
	if err != nil {
		return Report{}, err
	}
	defer j.queue.close()
	w, err := model.NewWriter(path, j.emptyModel())
	if err != nil {
		return Report{}, err
	}
	defer func() { _ = w.Close() }()
	report, err := j.run(ctx, w.Append)
	if err != nil {
		return Report{}, err
	}
	defer report.Seconds.Since("write", time.Now())
	return report, w.Commit(ctx)
}

// job is an encoding whose basis is ready.
type job struct {
	Options
	source  vectors.Source
	queue   *queue // has all the words of source
	seconds Seconds
}

func (o Options) startJob(ctx context.Context, source vectors.Source) (*job, error) {
	o, err := o.complete()
	if err != nil {
		return nil, err
	}
	j := &job{o, source, &queue{source: source}, Seconds{}}
	if o.Basis == nil {
		j.Basis, err = o.buildBasis(ctx, j.queue, j.seconds)
		j.TrustBasis = true
	} else if o.Basis.IsForest() {
		err = errors.New("a forest has no atoms, so it cannot be a basis")
	} else if err = o.Basis.Check(); err == nil && source.Width() != o.Basis.Atoms.Cols {
		err = fmt.Errorf("the vectors have %d numbers but the basis was built for %d", source.Width(), o.Basis.Atoms.Cols)
	}
	if err != nil {
		j.queue.close()
		return nil, err
	}
	return j, nil
}

// emptyModel returns the basis, with the settings of this job and none of its own words.
func (j *job) emptyModel() *model.Model {
	m := j.Basis.Basis()
	m.Meta.Alpha, m.Meta.Tolerance, m.Meta.Solver = j.Alpha, j.Tolerance, j.Form.String()
	m.Meta.NonNegative, m.Meta.Refit = j.Penalty == lasso.NonNegative, j.Refit
	return m
}

// run reads, solves and emits, all at once.
func (j *job) run(ctx context.Context, emit func(model.Rows) error) (Report, error) {
	start, e := time.Now(), newEncoder(j.Basis)
	e.numbered = j.Basis.Meta.Numbered || vectors.Numbered(j.source)
	t, err := j.load(e.wordAtoms)
	if err != nil {
		return Report{}, err
	}
	defer func() { _ = t.coder.Close() }()

	var stream vectors.Source = j.queue
	if !j.TrustBasis {
		stream = &kinship{Source: stream, encoder: e, typicalLength: j.Basis.Meta.TypicalLength, reproduced: map[int32]bool{}}
	}
	listed := newSieve(stream, j.source, j.Only, j.Notice)
	if j.Only != nil {
		stream = listed
	}
	batches, appetite := &queue{source: stream}, t.coder.Appetite()
	err = parallel.Ordered(ctx, appetite.InFlight,
		func() (vectors.Chunk, error) { return batches.take(ctx, appetite.Rows) },
		func(ctx context.Context, chunk vectors.Chunk) (*encoded, error) {
			return e.encode(ctx, chunk, t.coder, j.Params)
		},
		func(part *encoded) error {
			t.add(part.batch, part.clamped)
			rows := model.Rows{Words: part.Words, Codes: part.codes, Scale: part.scales}
			for _, squaredError := range part.clamped.Errors {
				rows.Error = append(rows.Error, float32(squaredError))
			}
			j.Progress("solve", part.Share)
			return emit(rows)
		})
	if err != nil {
		return Report{}, err
	}
	j.seconds.Since("solve", start)
	report := t.finish(j.seconds)
	report.Absent = listed.absent
	return report, nil
}
