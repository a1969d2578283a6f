package forest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

// The methods of training.
const (
	Batch      = "batch"
	Stochastic = "stochastic"
)

// Methods lists them, the default first.
var Methods = []string{Batch, Stochastic}

// DefaultRounds is how many each method needs.
var DefaultRounds = map[string]int{Batch: 10, Stochastic: 20}

// Settings shape a forest. Start from [DefaultSettings].
type Settings struct {
	model.Training
	Forest    lasso.Forest // with roots alone, the penalty is the L1 norm
	Alpha     float64      // the paper's λ
	Smoothing float64      // see [PMI]
	// Each column is divided by this power of its root mean square, so that the roots do not
	// drown out the leaves in a cosine. The paper's is 0.
	Balance float64
}

// DefaultSettings returns those of a method, for 4 trees of 13 nodes.
func DefaultSettings(method string) Settings {
	f, _ := Shape(4, defaultBranching)
	return Settings{model.Training{Method: method, Rounds: DefaultRounds[method], Seed: 1}, f, 0.1, defaultSmoothing, 0.75}
}

// Check returns an error if no forest can have these settings.
func (s Settings) Check() error {
	switch {
	case !slices.Contains(Methods, s.Method):
		return fmt.Errorf("the method must be one of %v, not %q", Methods, s.Method)
	case s.Rounds < 1 || len(s.Forest) < 1 || len(s.Forest) > maxNodes:
		return fmt.Errorf("training takes a round or more and 1 to %d nodes, not %d and %d", maxNodes, s.Rounds, len(s.Forest))
	case !(s.Smoothing > 0 && s.Smoothing <= 1):
		return fmt.Errorf("the smoothing must be over 0 and at most 1, not %g", s.Smoothing)
	case !(s.Balance >= 0 && s.Balance <= 1):
		return fmt.Errorf("the balance must be from 0 to 1, not %g", s.Balance)
	}
	return cmp.Or(s.Forest.Check(), s.params().Check())
}

func (s Settings) params() lasso.Params {
	p := lasso.Params{Alpha: s.Alpha, Form: lasso.Dense}
	if slices.Max(s.Forest) != lasso.None {
		p.Penalty, p.Forest = lasso.Tree, s.Forest
	}
	return p
}

// Options say where and how training runs, which does not change its result.
type Options struct {
	Observer
	Backend    lasso.Backend // for the batch method
	Checkpoint Checkpoint
}

// state is all that passes from one round to the next. A round never changes the one before.
type state struct {
	Run        string    `json:"run"`        // see fingerprint
	Objectives []float64 `json:"objectives"` // one a round

	codes, contexts matrix.Dense // a row a word, and a row a context
	mixture         matrix.Dense // see batchTrainer
}

// trainer takes a state through a round, counted from 1.
type trainer interface {
	advance(ctx context.Context, s *state, round int) (objective float64, err error)
}

// The errors of Train that other settings can mend.
var (
	ErrTooSmall   = errors.New("the corpus is too small")
	ErrEmptyCodes = errors.New("every code is empty")
)

// Train minimises ‖X − AD‖² + α Σ Ω(a) for the PMI matrix X. The model holds the codes A, a row a
// word, and comes with each round's objective. The same settings give the same model on any number of cores.
func Train(ctx context.Context, counts *Counts, settings Settings, o Options) (*model.Model, []float64, error) {
	if err := settings.Check(); err != nil {
		return nil, nil, err
	}
	if settings.Method == Batch && o.Backend == nil {
		return nil, nil, errors.New("the batch method needs a Backend, such as cpu.Backend{}")
	}
	if len(counts.Words) <= len(settings.Forest) {
		return nil, nil, fmt.Errorf("%w: %d dimensions need more words than that, and its %d tokens give %d at a least count of %d",
			ErrTooSmall, len(settings.Forest), counts.Tokens, len(counts.Words), counts.MinCount)
	}
	o.Notice = observe.Optional(o.Notice)
	observe.Stage(o.Progress, "train")(0)
	m := &model.Model{Words: counts.Words, Labels: labels(settings.Forest), Meta: model.Meta{
		Version: model.Version, Alpha: settings.Alpha, Training: settings.Training, Counting: counts.Counting,
		Smoothing: settings.Smoothing, Balance: settings.Balance, Parents: settings.Forest,
	}}
	x := pmi(counts.Pairs, settings.Smoothing)
	runtime.GC() // of the counts, if the caller has let them go
	if err := checkPairs(x, o.Notice); err != nil {
		return nil, nil, err
	}
	s, err := o.run(ctx, x, settings)
	if err != nil {
		return nil, nil, err
	}
	m.Codes = settings.finish(s.codes)
	if len(m.Codes.Data) == 0 {
		return nil, nil, fmt.Errorf("at α = %g %w", settings.Alpha, ErrEmptyCodes)
	}
	return m, s.Objectives, nil
}

// checkPairs looks for words that nothing can be learned about.
func checkPairs(x matrix.Sparse, notice func(string)) error {
	lonely := 0
	for w, end := range x.Ends {
		if end == x.Offset(w) {
			lonely++
		}
	}
	const advice = "only words on one line make pairs"
	if 2*lonely > x.Rows() {
		return fmt.Errorf("%d of the %d words have no neighbours to learn from: %s", lonely, x.Rows(), advice)
	} else if lonely > 0 {
		notice(fmt.Sprintf("words with no neighbours, which get empty codes: %d; %s", lonely, advice))
	}
	return nil
}

func (o Options) run(ctx context.Context, x matrix.Sparse, settings Settings) (state, error) {
	s, err := o.Checkpoint.resume(fingerprint(x, settings), o.Notice)
	if err != nil {
		return s, err
	}
	var t trainer
	if settings.Method == Batch {
		t = newBatchTrainer(x, settings, o.Backend)
	} else {
		t = newStochasticTrainer(x, settings)
	}
	saved := time.Now()
	for round := len(s.Objectives) + 1; round <= settings.Rounds; round++ {
		next := s
		objective, err := t.advance(ctx, &next, round)
		err = cmp.Or(ctx.Err(), err)
		if err != nil {
			return s, o.Checkpoint.rescue(ctx, s, err)
		}
		s, s.Objectives = next, append(s.Objectives, objective)
		if o.Round != nil {
			o.Round(round, objective)
		}
		observe.Stage(o.Progress, "train")(float64(round) / float64(settings.Rounds))
		if o.Checkpoint.Path != "" && time.Since(saved) >= o.Checkpoint.Every {
			if err := o.Checkpoint.save(ctx, s); err != nil { // a full disk need not end the run
				o.Notice("no checkpoint was saved: " + err.Error())
			}
			saved = time.Now()
		}
	}
	return s, nil
}

// finish balances the columns, and turns each so that its strong words are the positive ones.
func (s Settings) finish(dense matrix.Dense) matrix.Sparse {
	for i := range dense.Rows {
		// The prox leaves a node its value times a factor. That value can be zero by sheer cancellation.
		code := dense.Row(i)
		for node, parent := range slices.Backward(s.Forest) {
			if parent != lasso.None && code[parent] == 0 {
				code[parent] = 1e-7 * code[node]
			}
		}
	}
	codes := linear.Compress(dense)
	squares, cubes := make([]float64, codes.Cols), make([]float64, codes.Cols)
	for k, j := range codes.Indices {
		x := float64(codes.Data[k])
		squares[j], cubes[j] = squares[j]+x*x, cubes[j]+x*x*x
	}
	scales := make([]float32, codes.Cols)
	for j := range scales {
		scales[j] = float32(math.Copysign(math.Pow(squares[j]/float64(dense.Rows), -s.Balance/2), cubes[j]))
	}
	for k, j := range codes.Indices {
		codes.Data[k] *= scales[j]
	}
	return codes
}
