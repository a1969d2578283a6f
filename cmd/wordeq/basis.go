package main

import (
	"fmt"

	"github.com/wordeq/wordeq"
)

var basisCommand = command{
	usage:   "basis VECTORS -o BASIS.npz",
	summary: "build a basis alone, for encode --basis",
	about:   "The result is a model with no words. Encodings that share it have the same columns.",
	examples: `
wordeq basis wiki-news-300d-1M.vec -o basis.npz --size 1000
wordeq encode wiki-news-300d-1M.vec -o en.npz --basis basis.npz`,
	request: &basisRequest{},
}

type basisRequest struct {
	Vectors       input  `use:"operand"`
	Output        output `use:"required" short:"o" help:"write the basis to FILE"`
	encodeOptions `without:"only basis trust-basis alpha tol nonneg refit terms solver backend devices"`
}

func (r *basisRequest) run(s *session) error {
	source, o, err := r.start(s, r.Vectors)
	if err != nil {
		return err
	}
	m, seconds, err := wordeq.BuildBasis(s.ctx, source, o)
	if err != nil {
		return err
	}
	if err := s.save(seconds, func() error { return m.Save(s.ctx, r.Output.path) }); err != nil {
		return err
	}
	axes, size, kind := m.Meta.Axes, len(m.Labels)-m.Meta.Axes, "axes"
	if m.Meta.Forms > 0 {
		kind = "forms or axes"
	}
	return s.result(map[string]any{"axes": axes, "size": size, "top": m.Meta.Top, "seconds": seconds},
		fmt.Sprintf("%s: %d %s and %d %s, from the top %d (%.2f s)", r.Output.path, axes, kind, size, atomNoun(m), m.Meta.Top, seconds["total"]))
}
