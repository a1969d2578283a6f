package wordeq

import (
	"context"
	"time"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// Encode gives every word of a source its equation, on o.Basis or on a basis that it builds.
func Encode(ctx context.Context, source vectors.Source, o Options) (*model.Model, Report, error) {
	q := &queue{source: source}
	defer q.close()
	j, err := o.startJob(ctx, source, q)
	if err != nil {
		return nil, Report{}, err
	}
	defer func() { _ = j.Close() }()
	m := j.emptyModel(j.options.Params)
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
	q := &queue{source: source}
	defer q.close()
	j, err := o.startJob(ctx, source, q)
	if err != nil {
		return Report{}, err
	}
	defer func() { _ = j.Close() }()
	w, err := model.NewWriter(path, j.emptyModel(j.options.Params))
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
	*Encoder
	words   *queue // those to encode, checked against the basis
	listed  *sieve
	seconds Seconds
}

// startJob reads q, which has all the words of source.
func (o Options) startJob(ctx context.Context, source vectors.Source, q *queue) (*job, error) {
	o, err := o.complete()
	j := &job{seconds: Seconds{}}
	if err == nil && o.Basis == nil {
		o.Basis, err = o.buildBasis(ctx, q, j.seconds)
		o.TrustBasis = true
	}
	if err != nil {
		return nil, err
	}
	defer j.seconds.Since("load", time.Now())
	if j.Encoder, err = NewEncoder(o.Basis, o); err != nil {
		return nil, err
	}
	if err := j.checkWidth(source.Width()); err != nil {
		_ = j.Close()
		return nil, err
	}
	j.numbered = j.numbered || vectors.FactsOf(source).Numbered

	var stream vectors.Source = q
	if !o.TrustBasis {
		stream = &kinship{Source: stream, encoder: j.Encoder, typicalLength: o.Basis.Meta.TypicalLength, reproduced: map[int32]bool{}}
		if o.Basis.IsLearned() {
			stream = newWitnesses(stream, j.Encoder)
		}
	}
	if o.Only != nil {
		j.listed = newSieve(stream, source, o.Only, j.atomOf, o.Notice)
		stream = j.listed
	}
	j.words = &queue{source: stream}
	return j, nil
}

// run reads, solves and emits, all at once.
func (j *job) run(ctx context.Context, emit func(model.Rows) error) (Report, error) {
	start, t := time.Now(), tally{coder: j.coder, options: j.options}
	err := eachBatch(ctx, j, func(ctx context.Context, part *prepared) (encoded, error) {
		return j.solve(ctx, part, j.options.Params)
	}, func(part encoded) error {
		t.add(part.Batch, part.clamped)
		j.options.Progress("solve", part.share)
		return emit(part.Rows)
	})
	if err != nil {
		return Report{}, err
	}
	j.seconds.Since("solve", start)
	report := t.finish(j.seconds)
	if j.listed != nil {
		report.Absent = j.listed.absent
	}
	return report, nil
}

// eachBatch gives the job's words to work, as many at once as the backend wants, and the results
// to emit in order.
func eachBatch[T any](ctx context.Context, j *job, work func(context.Context, *prepared) (T, error), emit func(T) error) error {
	appetite := j.coder.Appetite()
	return parallel.Ordered(ctx, appetite.InFlight,
		func() (vectors.Chunk, error) { return j.words.take(ctx, appetite.Rows) },
		func(ctx context.Context, chunk vectors.Chunk) (T, error) { return work(ctx, j.prepare(chunk)) },
		emit)
}
