package main

import (
	"bufio"
	"errors"
	"io"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/worker"
	"github.com/wordeq/wordeq/eval"
	"github.com/wordeq/wordeq/features"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/model"
)

// This file has what the jobs on texts share, and the job of Python's TextVectorizer.

// textOptions say how to read a file of labelled texts.
type textOptions struct {
	LabelColumn string `as:"COLUMN" help:"take labels from this COLUMN: a name, or a number from 1"`
	TextColumn  string `as:"COLUMN" help:"take texts from this COLUMN"`
}

func (r textOptions) textReading(s *session, choices columns) eval.TextOptions {
	return eval.TextOptions{LabelColumn: r.LabelColumn, TextColumn: r.TextColumn, Choices: choices, Notice: s.notice}
}

type withOption struct {
	With inputs `as:"MODEL" help:"put the features of MODEL beside those of the first, such as topics beside words"`
}

// inputs is an option that names a file each time that it is given.
type inputs []input

func (list *inputs) Set(path string) error { *list = append(*list, input{path: path}); return nil }

func (list inputs) paths() (paths []string) {
	for _, f := range list {
		paths = append(paths, f.path)
	}
	return paths
}

// tableOf returns the features of a model and of those beside it.
func (r withOption) tableOf(s *session, first *model.Model) (*features.Table, error) {
	models := []*model.Model{first}
	for _, f := range r.With {
		space, err := s.loadModel(f)
		if err == nil {
			err = needWords(f, space.Model)
		}
		if err != nil {
			return nil, err
		}
		models = append(models, space.Model)
	}
	return features.New(models...)
}

// eachText reads Python's texts. Each ends with the byte 255, which UTF-8 never has.
func (s *session) eachText(f input, take func(i int, text string) error) error {
	r := bufio.NewReaderSize(s.contentOf(f), 1<<20)
	for i := 0; ; i++ {
		text, err := r.ReadString(255)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = take(i, text[:len(text)-1])
		}
		if err != nil {
			return err
		}
	}
}

// vectorizeRequest asks for what its switches name.
type vectorizeRequest struct {
	Model modelFile
	withOption
	// Idf is the float32 that an earlier Fit sent, or empty. Its key stands for the models too.
	Idf                   input
	Texts                 input
	Fit, Transform, Names bool
}

// vectorizer is what the worker keeps of a TextVectorizer, so that a call for one text is quick.
type vectorizer struct {
	table *features.Table
	idf   []float32
}

func (r *vectorizeRequest) load(s *session) (v vectorizer, err error) {
	if v.table, err = r.tableOf(s, r.Model.Model); err == nil && r.Idf.content.Size > 0 {
		v.idf = make([]float32, len(v.table.Words))
		_, err = npy.Fill(v.idf, s.contentOf(r.Idf), npy.HeaderOf[float32](len(v.idf)))
	}
	return v, err
}

func (r *vectorizeRequest) run(s *session) error {
	const batch = 2048 // texts whose features are in memory at once
	v, err := worker.Load(s.python, r.Idf.content, func() (vectorizer, error) { return r.load(s) })
	if err != nil {
		return err
	}
	if r.Names {
		return s.result(asTexts(v.table.Labels))
	}
	var texts []string
	if err := s.eachText(r.Texts, func(_ int, text string) error { texts = append(texts, text); return nil }); err != nil {
		return err
	}
	bags, err := v.table.Count(s.ctx, texts)
	if err != nil {
		return err
	}
	if r.Fit {
		v.idf = bags.IDF()
		s.python.Send("idf", npy.Bytes(v.idf))
	}
	ends := []int64{0}
	for from := 0; r.Transform && from < len(texts); from += batch {
		some := features.Bags{Sparse: bags.Slice(from, min(from+batch, len(texts)))}
		rows, err := v.table.Vectors(s.ctx, some, features.Weighting{Pool: features.TFIDF, IDF: v.idf})
		if err != nil {
			return err
		}
		s.python.Send("indices", npy.Bytes(rows.Indices))
		s.python.Send("data", npy.Bytes(rows.Data))
		for _, end := range rows.Ends {
			ends = append(ends, ends[from]+end)
		}
	}
	s.python.Send("indptr", npy.Bytes(ends))
	return s.result(map[string]int{"atoms": len(v.table.Labels), "known": len(bags.Data)})
}
