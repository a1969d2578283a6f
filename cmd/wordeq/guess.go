package main

import (
	"fmt"

	"github.com/wordeq/wordeq/eval"
	"github.com/wordeq/wordeq/model"
)

var guessCommand = command{
	usage:   "guess MODEL.npz JUDGE",
	summary: "have a second embedding guess words from their equations",
	about: `JUDGE is vectors that were trained apart from the model's. It adds up its own vectors for an
equation's five heaviest words, and ranks the vocabulary. That is a proxy, not a test on people.`,
	examples: "wordeq eval guess en.npz glove.6B.100d.txt",
	request:  &guessRequest{},
}

type guessRequest struct {
	Model        modelFile `use:"operand"`
	Judge        input     `use:"operand"`
	spaceOptions `without:"space centre restrict"`
}

func (r *guessRequest) run(s *session) error {
	judge, judgeModel, err := r.openSpace(s, r.Judge)
	if err == nil && judgeModel != nil && judgeModel.Kind() != model.Forest { // codes have too few columns in common
		judge, err = eval.Rebuilt(judgeModel)
	}
	if err != nil {
		return err
	}
	g, err := eval.Guess(s.ctx, r.Model.Model, judge)
	if err != nil {
		return err
	}
	return s.result(g, aligned([][]string{
		{"asked", "first", "top ten", "related", "terms", "error", "form precision", "form recall"},
		{
			fmt.Sprint(g.Asked), figure(&g.First), figure(&g.TopTen), figure(&g.Related), fmt.Sprintf("%.1f", g.Terms),
			figure(&g.Error), figure(g.FormPrecision), figure(g.FormRecall),
		},
	}, 0)...)
}
