package wordeq

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/wordeq/wordeq/internal/backends"
	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/coding"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/internal/topics"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// job is the encoding of one source.
type job struct {
	Options
	trust  coding.Trust
	passes int // how often each word is solved; 0 means once

	top     *coding.Top // from building a basis until that is loaded
	encoder *coding.Encoder
	words   *stream.Queue // those to encode
	filter  *stream.Filter
	seconds Seconds
}

// run starts the job, calls work, and frees all that it took.
func (j *job) run(ctx context.Context, source vectors.Source, work func() error) (err error) {
	if j.Options, err = j.complete(); err != nil {
		return err
	}
	j.words, j.seconds = stream.New(source), Seconds{}
	defer j.words.Close()
	backend, release, err := backends.Start(j.Backend, func() (backends.Job, error) { return j.size(ctx) }, j.Notice)
	if err != nil {
		return err
	}
	defer release()
	j.Backend = backend
	newEncoder := coding.NewEncoder
	if j.Basis == nil {
		if j.Basis, err = j.buildBasis(ctx); err != nil {
			return err
		}
		j.trust, newEncoder = coding.SameVectors, j.top.NewEncoder
	} else if j.TrustBasis {
		j.trust = max(j.trust, coding.Tolerate)
	}

	start := time.Now()
	if j.encoder, err = newEncoder(ctx, j.Basis, backend, j.problem()); err != nil {
		return err
	}
	defer func() { _ = j.encoder.Close() }()
	j.top = nil // so that its vectors can be freed
	if j.words, j.filter, err = j.encoder.Admit(j.words, j.Only, j.trust, j.Notice); err != nil {
		return err
	}
	j.seconds.Since("load", start)
	if j.Alpha == 0 && j.Terms == 0 && j.Basis.Meta.DefaultAlpha > 0 {
		j.Notice(fmt.Sprintf("α is %g, since the usual %g would leave many of these words with no term", j.encoder.Params.Alpha, DefaultAlpha))
	}
	return work()
}

// size guesses how much there is to solve, before there may be a basis.
func (j *job) size(ctx context.Context) (backends.Job, error) {
	rows, err := j.words.Estimate(ctx)
	top := min(rows, j.Top)
	if j.Only != nil {
		rows = min(rows, len(j.Only))
	}
	size := backends.Job{Rows: rows, WarmPasses: max(j.passes-1, 0), Width: j.words.Width(), Params: j.params()}
	switch {
	case j.Basis != nil:
		size.Atoms = j.Basis.Atoms.Rows
	case j.learner != nil:
		size.Atoms, size.Reloads = cmp.Or(j.Size, basis.DefaultSize), j.learner.Rounds
		size.Rows += top * size.Reloads
	case j.kind() == model.Topics:
		size.Atoms = cmp.Or(j.Size, topics.DefaultSize)
	case j.kind() == model.Paper:
		size.Atoms = cmp.Or(len(j.BasisWords), j.Size, basis.DefaultSize)
	default: // about every other word is a lemma
		size.Atoms = cmp.Or(len(j.BasisWords), min(top/2, cmp.Or(j.Size, math.MaxInt)))
	}
	return size, err
}

func (j *job) buildBasis(ctx context.Context) (*model.Model, error) {
	start := time.Now()
	top, err := coding.ReadTop(ctx, j.words, stream.Ranking{Top: j.Top, Frequencies: j.Frequencies, Warn: j.Warn, Progress: j.stage("read")})
	if err != nil {
		return nil, err
	}
	j.top, start = top, j.seconds.Since("read", start)
	if j.learner != nil {
		defer j.seconds.Since("learn", start)
		training := model.Training{Rounds: j.learner.Rounds, Seed: j.learner.Seed}
		return top.Learn(ctx, j.Backend, j.params(), j.Size, training, j.learner.Round, j.stage("learn"))
	}
	defer j.seconds.Since("basis", start)
	o := basis.Options{
		Readable: j.kind().HasForms(), Size: j.Size, NoGrammar: j.NoGrammar, Lexicon: j.Lexicon, Lemmas: j.Lemmas, Select: j.Select,
		Words: j.BasisWords, Axes: j.Axes, Notice: j.Notice, Progress: j.stage("basis"),
	}
	if j.kind() != model.Topics {
		return top.Build(ctx, o, nil)
	}
	o.Size = 0 // topics are made from every word atom
	return top.Build(ctx, o, &topics.Options{Size: j.Size, Seed: cmp.Or(j.Seed, 1), Progress: o.Progress})
}

// solve reads, solves and emits, all at once.
func (j *job) solve(ctx context.Context, emit func(model.Rows) error) (Report, error) {
	start := time.Now()
	tally, err := coding.Run(ctx, j.encoder.Job, j.encoder.Parts(ctx, j.words), func(part *coding.Part) error {
		j.stage("solve")(part.Share)
		return emit(part.Encoded)
	})
	if err != nil {
		return Report{}, err
	}
	j.seconds.Since("solve", start)
	j.encoder.Warn(tally, j.Warn)
	report := newReport(tally, j.Backend.Name(), j.seconds)
	if j.filter != nil {
		report.Absent = j.filter.Absent
	}
	return report, nil
}

// collect is solve, into a model.
func (j *job) collect(ctx context.Context) (*model.Model, Report, error) {
	var parts []model.Rows
	report, err := j.solve(ctx, func(rows model.Rows) error {
		parts = append(parts, rows)
		return nil
	})
	if err != nil {
		return nil, Report{}, err
	}
	return j.encoder.NewModel(parts...), report, nil
}
