package main

import (
	"fmt"

	"github.com/wordeq/wordeq"
)

var learnCommand = command{
	usage:   "learn VECTORS -o MODEL.npz",
	summary: "encode on learned atoms with no names: the baseline of Faruqui et al",
	about:   vectorsHelp + "\nThe model works as any other does, and wordeq dim shows what an atom means.",
	examples: `
wordeq learn en.vec -o learned.npz
wordeq learn en.vec -o positive.npz --nonneg --alpha 0.2
wordeq encode rare.vec -o rare.npz --basis learned.npz`,
	request: &learnRequest{Rounds: wordeq.DefaultLearningRounds},
}

type learnRequest struct {
	Vectors       input  `use:"operand"`
	Output        output `use:"required" short:"o" help:"write the model to FILE"`
	Rounds        int    `max:"1000000" help:"train for N rounds"`
	encodeOptions `only:"words tensor column limit top size seed frequencies alpha tol nonneg refit solver backend devices threads"`
}

func (r *learnRequest) run(s *session) error {
	source, o, err := r.start(s, r.Vectors)
	if err != nil {
		return err
	}
	learner := wordeq.Learner{Rounds: r.Rounds, Seed: uint64(r.Seed), Round: roundPrinter(s, r.Rounds)}
	report, err := learner.EncodeFile(s.ctx, source, r.Output.path, o)
	if err != nil {
		return err
	}
	return s.report("words", r.Output.path, report)
}

// roundPrinter shows the objective as training goes. A log gets it too, unless a program is reading.
func roundPrinter(s *session, rounds int) func(int, float64) {
	return func(round int, objective float64) {
		if showProgress || !s.json {
			s.notice(fmt.Sprintf("round %d of %d: objective %.6g", round, rounds, objective))
		}
	}
}
