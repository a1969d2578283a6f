package main

import (
	"math"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/cmd/wordeq/internal/omp"
	"github.com/wordeq/wordeq/cmd/wordeq/internal/worker"
	"github.com/wordeq/wordeq/internal/backends"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

var solveCommand = command{
	usage:   "solve --atoms A.npy --signals Y.npy -o CODES.npz",
	summary: "run the bare batched lasso on any two matrices",
	about: `For each row y of the signals, find the x that minimises ‖y − xA‖² + α‖x‖₁.
Nothing is normalised. scipy.sparse.load_npz opens the result.`,
	examples: `
wordeq solve --atoms A.npy --signals Y.npy -o X.npz --alpha 0.2
wordeq solve --atoms A.npy --signals Y.npy -o X.npz --nonneg --json`,
	request: &solveRequest{},
}

type solveRequest struct {
	Atoms   input  `use:"required" help:"a .npy or .safetensors FILE, or a model's folder, with an atom a row"`
	Signals input  `use:"required" help:"a .npy or .safetensors FILE, or a model's folder, with a signal a row"`
	Output  output `use:"required" short:"o" help:"write the codes to FILE"`
	Omp     bool   // scikit-learn's pursuit, for SparseCoder
	solverOptions
}

func (r *solveRequest) run(s *session) error {
	o, err := r.solving(s)
	if err != nil {
		return err
	}
	if r.Omp {
		o.Backend = omp.Backend{}
	}
	signals, err := openArray(s, r.Signals)
	if err != nil {
		return err
	}
	solve := r.solveOnce
	if r.Atoms.content != nil && r.Atoms.content.Key != 0 {
		solve = r.solveOnKeptAtoms
	}
	codes, report, err := solve(s, signals, o)
	if err != nil {
		return err
	}
	if s.python != nil {
		return s.sendCodes(codes, report)
	}
	if err := s.save(report.Seconds, func() error { return model.SaveCodes(s.ctx, r.Output.path, codes) }); err != nil {
		return err
	}
	return s.report("codes", r.Output.path, report)
}

func (r *solveRequest) solveOnce(s *session, signals *vectors.Array, o wordeq.Options) (matrix.Sparse, wordeq.Report, error) {
	atoms, err := r.readAtoms(s)
	if err != nil {
		return matrix.Sparse{}, wordeq.Report{}, err
	}
	return wordeq.Solve(s.ctx, atoms, signals, o)
}

// solveOnKeptAtoms leaves the atoms of a Python coder on their backend for its next call.
func (r *solveRequest) solveOnKeptAtoms(s *session, signals *vectors.Array, o wordeq.Options) (matrix.Sparse, wordeq.Report, error) {
	coder, err := worker.Load(s.python, r.Atoms.content, func() (*lasso.Coder, error) {
		backend, release, err := backends.Start(o.Backend, nil, o.Notice) // auto takes any GPU, since the work is not known
		if err != nil {
			return nil, err
		}
		defer release()
		atoms, err := r.readAtoms(s)
		if err != nil {
			return nil, err
		}
		return lasso.NewCoder(backend, atoms)
	})
	if err != nil {
		return matrix.Sparse{}, wordeq.Report{}, err
	}
	if rows, _ := signals.Shape(); rows == 1 { // in a loop over vectors, an empty code is no news
		warn := o.Warn
		o.Warn = func(warning error) {
			if !isType[wordeq.EmptyCodesError](warning) {
				warn(warning)
			}
		}
	}
	return wordeq.SolveWith(s.ctx, coder, signals, o)
}

func (r *solveRequest) readAtoms(s *session) (matrix.Dense, error) {
	atoms, err := openArray(s, r.Atoms)
	if err != nil {
		return matrix.Dense{}, err
	}
	return atoms.Read(math.MaxInt)
}

func openArray(s *session, f input) (*vectors.Array, error) {
	a, err := vectors.NewArray(s.ctx, nameOf(f), s.contentOf(f))
	if err != nil {
		return nil, err
	}
	s.opened = append(s.opened, a)
	for _, text := range a.Notices() {
		s.notice(f.path + ": " + text)
	}
	return a, nil
}
