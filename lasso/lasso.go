// Package lasso solves, for many signals y and one matrix B whose rows are atoms,
//
//	minimise ‖y − xB‖² + α‖x‖₁
//
// and certifies each code x by its duality gap. A [Backend] does the float32 work.
// A [Coder] drives it, and adds what every backend shares: checks on the input,
// batching and a float64 finish.
package lasso

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/wordeq/wordeq/matrix"
)

// Penalty chooses the prox.
type Penalty int

const (
	// L1 is ‖x‖₁.
	L1 Penalty = iota
	// NonNegative is ‖x‖₁ with x ≥ 0.
	NonNegative
	// Tree is the norm of Params.Forest. It always takes the dense form, and has no float64 finish.
	Tree
)

// Pull returns how strongly an atom with correlation c asks to enter a code.
// A code is optimal only if no pull exceeds α/2.
func (p Penalty) Pull(c float64) float64 {
	if p == NonNegative {
		return c
	}
	return math.Abs(c)
}

// Form chooses between the two forms of FISTA, which reach the same objective.
type Form int

const (
	// WorkingSet iterates on a few atoms a signal, and checks the others now and then.
	WorkingSet Form = iota
	// Dense iterates on all atoms, with two matrix products a step.
	Dense
)

// Forms names each Form, in order.
var Forms = []string{"working-set", "dense"}

func (f Form) String() string { return Forms[f] }

const (
	// DefaultTolerance is the relative duality gap at which a signal is done.
	DefaultTolerance = 1e-4
	// defaultMaxSteps is about 30 times what a word needs in the dense form at α = 0.1.
	defaultMaxSteps = 10_000
	// None stands for no atom, as the parent of a root does in a [Forest].
	None = -1
)

// Params states the problem and how to solve it.
type Params struct {
	Alpha     float64 // must be positive
	Tolerance float64 // relative duality gap; 0 means DefaultTolerance
	Penalty   Penalty
	Forest    Forest // one node an atom, for the penalty Tree alone
	Form      Form
	MaxSteps  int  // for a signal, in FISTA and again in the float64 finish; 0 means 10,000
	Refit     bool // replace each code by least squares on its support
	// With Refit, while the lightest term's |x|·‖atom‖ is under Floor, that term is dropped and the
	// others are fitted again. Under NonNegative it is x·‖atom‖, so a negative term always goes.
	Floor float64
	Terms int // if positive, the most terms of a code, which is refitted; Alpha then plays no part
}

// Check returns an error if no problem can have these parameters.
func (p Params) Check() error {
	switch {
	case p.Terms <= 0 && (!(p.Alpha > 0) || math.IsInf(p.Alpha, 0)):
		return fmt.Errorf("alpha must be a positive number, not %g", p.Alpha)
	case !(p.Tolerance >= 0 && p.Tolerance < 1):
		return fmt.Errorf("the tolerance must lie between 0 and 1, not %g", p.Tolerance)
	case p.Penalty < L1 || p.Penalty > Tree || p.Form < WorkingSet || p.Form > Dense:
		return fmt.Errorf("penalty %d or form %d is unknown", p.Penalty, int(p.Form))
	case !(p.Floor >= 0) || math.IsInf(p.Floor, 0):
		return fmt.Errorf("the floor must be 0 or a positive number, not %g", p.Floor)
	case p.Terms < 0:
		return fmt.Errorf("a code cannot have %d terms", p.Terms)
	case p.MaxSteps < 0:
		return fmt.Errorf("the cap on steps cannot be %d", p.MaxSteps)
	case (p.Penalty == Tree) != (p.Forest != nil) || p.Penalty == Tree && (p.Refit || p.Terms > 0):
		return errors.New("the tree penalty and a forest go together, and allow no refit")
	}
	return p.Forest.Check()
}

// WithDefaults fills in the fields that are zero.
func (p Params) WithDefaults() Params {
	p.Tolerance, p.MaxSteps = cmp.Or(p.Tolerance, DefaultTolerance), cmp.Or(p.MaxSteps, defaultMaxSteps)
	if p.Penalty == Tree {
		p.Form = Dense
	}
	p.Refit = p.Refit || p.Terms > 0
	return p
}

// Batch is a set of signals.
type Batch struct {
	Signals matrix.Dense
	Barred  [][]int32     // one list a signal: the atoms that it must not use; nil bars nothing
	Start   matrix.Sparse // a code a signal to start from; with no rows, all start from zero
	First   int           // how many signals of the job came before, so that errors name the right row
	// KeepLasso asks for [Result.Lasso], to start a later solve of these signals from.
	KeepLasso bool
}

// BarredAtoms returns the atoms that signal i must not use, in any order and perhaps with repeats.
func (b Batch) BarredAtoms(i int) []int32 {
	if b.Barred == nil {
		return nil
	}
	return b.Barred[i]
}

// Result has a code, a gap and an error for each signal.
type Result struct {
	Codes  matrix.Sparse
	Gaps   []float64 // relative duality gaps, before any refit
	Errors []float64 // ‖y − xB‖², after it
	// Lasso is the codes before the refit, which still have their light terms and so are the better
	// start. It has no rows unless the batch asked for it, and a backend may leave it so even then.
	Lasso matrix.Sparse
}

// Append adds the rows of other.
func (r *Result) Append(other Result) {
	r.Codes.Cols, r.Lasso.Cols = other.Codes.Cols, other.Lasso.Cols
	r.Codes.Append(other.Codes)
	r.Lasso.Append(other.Lasso)
	r.Gaps, r.Errors = append(r.Gaps, other.Gaps...), append(r.Errors, other.Errors...)
}

// NextStart returns the codes that a solve of the same signals at another α should start from.
func (r *Result) NextStart() matrix.Sparse {
	if r.Lasso.Rows() == r.Codes.Rows() {
		return r.Lasso
	}
	return r.Codes
}

// Point sums up a code x with residual r = y − xB and correlations c = rBᵀ.
type Point struct {
	Error float64 // ‖r‖²
	Norm  float64 // ‖x‖₁, or a forest's norm
	Dot   float64 // x·c
	Pull  float64 // the largest pull of an allowed atom
}

// Objective returns ‖r‖² + α‖x‖₁.
func (p Point) Objective(alpha float64) float64 { return p.Error + alpha*p.Norm }

// Gap bounds how far the objective is from its minimum. The dual point is r, shrunk until
// it is feasible. Written so, the two objectives' large common part cancels exactly.
func (p Point) Gap(alpha float64) float64 {
	shrink := alpha / max(2*p.Pull, alpha)
	return max((1-shrink)*(1-shrink)*p.Error+alpha*p.Norm-2*shrink*p.Dot, 0)
}

// RelativeGap is Gap as a share of Objective, and 0 where both are.
func (p Point) RelativeGap(alpha float64) float64 {
	return p.Gap(alpha) / max(p.Objective(alpha), math.SmallestNonzeroFloat64)
}
