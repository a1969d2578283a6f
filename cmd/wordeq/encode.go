package main

import (
	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/model"
)

var encodeCommand = command{
	usage:   "encode VECTORS -o MODEL.npz",
	summary: "build a basis and give every word its equation",
	about:   vectorsHelp,
	examples: `
wordeq encode wiki-news-300d-1M.vec -o en.npz
wordeq encode wiki-news-300d-1M.vec -o fine.npz --basis en.npz --alpha 0.1
wordeq encode cc.de.300.vec.gz -o de.npz --limit 200000
wordeq encode wiki-news-300d-1M.vec -o paper.npz --method paper
wordeq encode cc.en.300.bin -o mine.npz --only words.txt
wordeq encode gpt2 -o gpt2.npz`,
	request: &encodeRequest{},
}

type encodeRequest struct {
	Vectors input  `use:"operand"`
	Output  output `use:"required" short:"o" help:"write the model to FILE"`
	encodeOptions
}

func (r *encodeRequest) run(s *session) error {
	source, o, err := r.start(s, r.Vectors)
	if err != nil {
		return err
	}
	if s.python != nil {
		return s.sendModel(wordeq.Encode(s.ctx, source, o))
	}
	report, err := wordeq.EncodeFile(s.ctx, source, r.Output.path, o)
	if err != nil {
		return err
	}
	for i, word := range report.Absent {
		report.Absent[i] = model.Text(word).JSON()
	}
	return s.report("words", r.Output.path, report)
}
