package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/internal/textfile"
	"github.com/wordeq/wordeq/internal/top"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
	"github.com/wordeq/wordeq/vectors"
)

// This file has what Python gets in place of a file, and the jobs that only it needs.

// sendModel gives Python a new model's file. The model itself stays, for the calls that follow.
func (s *session) sendModel(m *model.Model, _ wordeq.Report, err error) error {
	if err != nil {
		return err
	}
	m.Meta.Version = model.Version // as in the file, whatever its basis had
	s.python.Keep(search.New(m))
	return cmp.Or(m.Write(s.python), s.sendShape(m))
}

func (s *session) sendShape(m *model.Model) error {
	return s.result(map[string]any{"meta": m.Meta, "words": len(m.Words), "labels": len(m.Labels)})
}

// sendCodes gives bare arrays, since a zip would take longer than one signal does.
func (s *session) sendCodes(codes matrix.Sparse, report wordeq.Report) error {
	s.python.Send("indptr", npy.Bytes(append([]int64{0}, codes.Ends...)))
	s.python.Send("indices", npy.Bytes(codes.Indices))
	s.python.Send("data", npy.Bytes(codes.Data))
	return s.result(map[string]int{"atoms": codes.Cols, "unconverged": report.Unconverged})
}

// sendRows gives the values of vectors, without their names.
func (s *session) sendRows(source vectors.Source) error {
	return stream.New(source).Each(s.ctx, func(chunk vectors.Chunk) error {
		s.python.Send("rows", npy.Bytes(chunk.Vectors.Data))
		s.progress("convert", chunk.Share)
		return nil
	})
}

var pythonCommands = []command{
	{usage: "describe", request: &describeRequest{}}, {usage: "save", request: &saveRequest{}}, {usage: "frame", request: &frameRequest{}},
	{usage: "vectorize", request: &vectorizeRequest{}},
}

// describeRequest asks for a model's shape, or else for what a field says.
type describeRequest struct {
	Model input
	Names bool
	Row   uint64 // as show gives it, since its name may not be its alone
	N     int    // the numbers of so many best explained rows
}

func (r *describeRequest) run(s *session) error {
	space, err := s.loadModel(r.Model)
	switch {
	case err != nil:
		return err
	case r.Names:
		return s.result(map[string]any{"words": asTexts(space.Words), "labels": asTexts(space.Labels)})
	case r.N > 0:
		best := top.List[int]{N: r.N}
		for row := range space.Words {
			best.Add(space.At(row).Explained, func() int { return row })
		}
		return s.result(best.Items())
	case s.given("row"):
		q := space.At(int(r.Row))
		space.Senses(q)
		return s.result([]search.Answer{space.Answer(q, 0)}, equationLines(space, q.Equation, 0)...)
	}
	return s.sendShape(space.Model)
}

func asTexts(names []string) []model.Text {
	list := make([]model.Text, len(names))
	for i, name := range names {
		list[i] = model.Text(name)
	}
	return list
}

// saveRequest writes a model's file as Python holds it, whole or not at all.
type saveRequest struct {
	Model  input
	Output output `python:"path"`
}

func (r *saveRequest) run(s *session) error {
	return files.Write(s.ctx, r.Output.path, func(w io.Writer) error {
		_, err := io.Copy(w, s.python.Open(r.Model.content))
		return err
	})
}

// frameRequest asks where a data frame has its words and vectors.
type frameRequest struct {
	Name   string
	Header []string
	Rows   [][]string // the first few
	Named  bool       // the rows get their names from elsewhere
	columnOption
}

func (r *frameRequest) run(s *session) error {
	found, err := textfile.FrameColumns(r.Header, r.Rows, r.Named, r.Column...)
	if err != nil {
		return fmt.Errorf("%s: %w", r.Name, err)
	}
	for _, text := range found.Notices {
		s.notice(r.Name + ": " + text)
	}
	return s.result(found)
}
