package main

import (
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

var compareCommand = command{
	usage:   "compare MODEL.npz A B --vectors FILE",
	summary: "split the cosine of two rows' raw vectors by term",
	about: `Each term of either row has a contribution. The remainder is the part of what the terms leave
unexplained, and of the mean. Together they sum to the cosine. --query takes the place of A.`,
	examples: `
wordeq compare en.npz hurricane earthquake --vectors en.vec
wordeq compare sentences.npz 4 17 --vectors sentences.npy
wordeq compare sentences.npz 17 --vectors sentences.npy --query query.npy`,
	request: &compareRequest{},
}

type compareRequest struct {
	Model modelFile `use:"operand"`
	Rows  []string  `use:"operand"`
	queryOptions
}

func (r *compareRequest) run(s *session) error {
	if !s.given("vectors") || r.count(s, r.Rows) != 2 {
		return usagef("compare takes two rows, or one and %s, and their raw vectors as %s", s.flag("query"), s.flag("vectors"))
	}
	space := r.Model.Space
	pair, err := r.findQueries(s, space.Model, r.Rows, r.reading(s))
	if err != nil {
		return err
	}
	split := explain.Split(space.Model, pair[0].Side, pair[1].Side)
	lines := append(equationLines(space, pair[0].Equation, 0), equationLines(space, pair[1].Equation, 0)...)
	lines = append(lines, fmt.Sprintf("%6.3f  cosine, of which", split.Cosine))
	for _, t := range split.Terms {
		lines = append(lines, fmt.Sprintf("%6.3f  %s", t.Contribution, t.Label))
	}
	return s.result(split, append(lines, fmt.Sprintf("%6.3f  (remainder)", split.Remainder))...)
}

type queryOptions struct {
	Vectors    input `overrides:"space" help:"take the raw vectors, which the model was made from, from FILE"`
	Query      input `needs:"vectors" help:"start from the one vector in FILE, which need not be in the model"`
	rawOptions `needs:"vectors"`
}

// count returns how many vectors findQueries would.
func (r queryOptions) count(s *session, rows []string) int {
	if s.given("query") {
		return len(rows) + 1
	}
	return len(rows)
}

// findQueries returns the vector of --query, if there is one, and then those of some rows of a model.
func (r queryOptions) findQueries(s *session, m *model.Model, rows []string, o vectors.Options) (queries []explain.Query, err error) {
	if s.given("query") {
		queries = make([]explain.Query, 1)
		queries[0], err = r.readQuery(s, m)
	}
	if err != nil || len(rows) == 0 {
		return queries, err
	}
	raw, err := r.openRaw(s, r.Vectors, o, m)
	if err != nil {
		return nil, err
	}
	found, err := explain.Find(s.ctx, m, raw, rows...)
	return slices.Concat(queries, found), err
}

func (r queryOptions) readQuery(s *session, m *model.Model) (q explain.Query, err error) {
	reader, err := s.open(r.Query, vectors.Options{})
	if err != nil {
		return q, err
	}
	names, rows, err := stream.New(reader).Peek(s.ctx, 2, nil)
	if err != nil {
		return q, err
	}
	if len(rows) != 1 {
		return q, fmt.Errorf("%s holds several vectors, and %s takes one", nameOf(r.Query), s.flag("query"))
	}
	if reader.Facts().Numbered {
		names[0] = "(query)"
	}
	if q, err = explain.NewQuery(s.ctx, m, names[0], rows[0]); err != nil {
		return q, fmt.Errorf("%s: %w", nameOf(r.Query), err)
	}
	return q, nil
}
