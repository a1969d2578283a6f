package forest

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"time"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

// Checkpoint lets an interrupted run go on from its last whole round, to the same result.
// The caller removes the file once the model is safe.
type Checkpoint struct {
	Path  string        // "" keeps none
	Every time.Duration // between saves, at least; an interruption saves too
}

// InterruptedError reports a run that stopped, and that its checkpoint can resume.
type InterruptedError struct {
	Path   string
	Rounds int // that are saved
	Cause  error
}

func (e *InterruptedError) Error() string {
	return fmt.Sprintf("stopped after round %d; the same command resumes from %s", e.Rounds, e.Path)
}

func (e *InterruptedError) Unwrap() error { return e.Cause }

// fingerprint tells one run from another, by its matrix and the settings that shape its rounds.
func fingerprint(x matrix.Sparse, s Settings) string {
	hash := crc32.NewIEEE()
	for _, part := range [][]byte{npy.Bytes(x.Ends), npy.Bytes(x.Indices), npy.Bytes(x.Data), npy.Bytes([]int32(s.Forest))} {
		_, _ = hash.Write(part) // it never fails
	}
	return fmt.Sprintf("%d words, %d pairs, %08x, α %g, %+v", x.Rows(), len(x.Data), hash.Sum32(), s.Alpha, s.Training)
}

func (s *state) bundle() model.Bundle {
	return model.Bundle{Kind: "checkpoint", Meta: s, Dense: []*matrix.Dense{&s.codes, &s.contexts, &s.mixture}}
}

// resume returns the saved state, or a new one. It never overwrites another run's work.
func (c Checkpoint) resume(run string, notice func(string)) (state, error) {
	s := state{Run: run}
	switch err := s.bundle().Load(c.Path); {
	case c.Path == "" || errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return s, fmt.Errorf("%w; remove it to start afresh", err)
	case s.Run != run:
		return s, fmt.Errorf("%s is from a run with another corpus or other settings; repeat that run to finish it, or remove the file", c.Path)
	default:
		notice(fmt.Sprintf("resuming after round %d, from %s", len(s.Objectives), c.Path))
	}
	return s, nil
}

func (c Checkpoint) save(ctx context.Context, s state) error {
	return s.bundle().Save(context.WithoutCancel(ctx), c.Path)
}

// rescue saves the state of a run that was interrupted, and returns the error to report.
func (c Checkpoint) rescue(ctx context.Context, s state, cause error) error {
	if ctx.Err() == nil || c.Path == "" || len(s.Objectives) == 0 {
		return cause
	}
	if err := c.save(ctx, s); err != nil {
		return fmt.Errorf("interrupted, and no checkpoint was saved: %w", err)
	}
	return &InterruptedError{c.Path, len(s.Objectives), cause}
}
