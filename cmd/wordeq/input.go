package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/cmd/wordeq/internal/plots"
	"github.com/wordeq/wordeq/cmd/wordeq/internal/worker"
	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
	"github.com/wordeq/wordeq/vectors"
)

// file is an option that names a file to read. Python may give the content in place of the path.
type file[T any] struct {
	path    string
	content T
}

type (
	input    = file[*worker.Input] // vectors, or anything else that the job opens itself
	wordList = file[[]string]
	paths    []string              // of files to read
	output   struct{ path string } // a file to write
)

// modelFile is an option that names a model, which is loaded before the job runs. It must have words,
// unless it is --basis.
type modelFile struct {
	input
	*search.Space
}

func (f *file[T]) Set(path string) error { f.path = path; return nil }
func (o *output) Set(path string) error  { o.path = path; return nil }
func (p *paths) Set(path string) error   { *p = append(*p, path); return nil }
func (f file[T]) paths() []string        { return []string{f.path} }
func (p paths) paths() []string          { return p }

func (o *output) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, &o.path) }

func (f *file[T]) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, &f.path)
	}
	return json.Unmarshal(text, &f.content)
}

// nameOf returns what messages call an input.
func nameOf(f input) string {
	if f.content != nil {
		return f.content.Name
	}
	return f.path
}

// contentOf returns nil unless Python holds the input.
func (s *session) contentOf(f input) io.Reader {
	if f.content == nil {
		return nil
	}
	return s.python.Open(f.content)
}

// checkFiles finds out, before any work, whether an output would fail, or replace an input or another output.
func (s *session) checkFiles() error {
	for _, o := range s.options {
		if reads, ok := o.value.Interface().(interface{ paths() []string }); ok {
			for _, path := range reads.paths() {
				if err := s.addInput(path); err != nil {
					return err
				}
			}
		}
	}
	writers := map[string]string{} // options, by their paths
	for _, o := range s.options {
		file, _ := o.value.Interface().(output)
		if file.path == "" {
			continue
		}
		whole, _ := filepath.Abs(file.path)
		if other, taken := writers[whole]; taken {
			return usagef("%s and %s name the same file", s.flag(other), s.flag(o.name))
		}
		writers[whole] = o.name
		check := files.CheckOutput
		if o.name == "plot" {
			check = plots.Check
		}
		if err := check(file.path, s.inputs...); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) addInput(path string) error {
	switch {
	case s.python != nil && isStandardInput(path):
		return usagef("Python cannot read %s, which is standard input; read it first, or give a file", path)
	case path == files.Stdin && slices.Contains(s.inputs, path):
		return usagef("standard input can give only one of the inputs")
	}
	s.inputs = append(s.inputs, vectors.Files(s.ctx, path)...)
	return nil
}

// loadFiles reads the models and lists that the request names.
func (s *session) loadFiles() (err error) {
	var choices columns
	if o := s.options.find("column"); o != nil {
		choices = o.value.Interface().(columns)
	}
	for _, o := range s.options {
		switch f := o.value.Addr().Interface().(type) {
		case *modelFile:
			if o.given {
				f.Space, err = s.loadModel(f.input)
			}
			if o.given && err == nil && o.name != "basis" {
				err = needWords(f.input, f.Model)
			}
		case *wordList:
			err = load(s, f, choices, wordeq.ReadWords)
		case *file[basis.Frequencies]:
			err = load(s, f, choices, basis.ReadFrequencies)
		case *file[*basis.Lexicon]:
			err = load(s, f, choices, basis.ReadLexicon)
		case *file[[]basis.Lemma]:
			err = load(s, f, choices, basis.ReadLemmas)
		case *file[[]basis.Axis]:
			if f.path != "" {
				f.content, err = basis.ReadAxes(s.ctx, f.path)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func load[T any](s *session, f *file[T], choices columns, read func(context.Context, string, func(string), ...string) (T, error)) (err error) {
	if f.path != "" {
		f.content, err = read(s.ctx, f.path, func(text string) { s.notice(f.path + ": " + text) }, choices...)
	}
	return err
}

// open starts to read vectors, until the session ends.
func (s *session) open(f input, o vectors.Options) (*vectors.Reader, error) {
	o.Content = s.contentOf(f)
	reader, err := vectors.Open(s.ctx, nameOf(f), o)
	if err == nil {
		s.opened = append(s.opened, reader)
	}
	return reader, err
}

// openEither returns vectors or a model, whichever an input holds. A model is cut to o.Limit words.
// The options named by forVectors make no sense for one.
func (s *session) openEither(f input, o vectors.Options, forVectors ...string) (*vectors.Reader, *model.Model, error) {
	if f.content == nil || f.content.Key == 0 { // only a model of Python's has a key
		if reader, err := s.open(f, o); !errors.Is(err, vectors.ErrSparse) {
			return reader, nil, cmp.Or(err, s.refuse("is for a model, and "+nameOf(f)+" holds vectors", "space"))
		}
	}
	space, err := s.loadModel(f)
	if err != nil {
		return nil, nil, err
	}
	first := *space.Model
	first.Words = first.Words[:min(len(first.Words), cmp.Or(o.Limit, math.MaxInt))]
	return nil, &first, s.refuse("is for vectors, and "+nameOf(f)+" is a model", forVectors...)
}

// loadModel reads a model. One of Python's is read only once, and keeps the solver of its sums.
func (s *session) loadModel(f input) (*search.Space, error) {
	return worker.Load(s.python, f.content, func() (*search.Space, error) {
		var m *model.Model
		var err error
		if f.content == nil {
			m, err = model.Load(f.path)
		} else {
			m, err = model.Read(f.content.Name, s.python.Open(f.content), f.content.Size)
		}
		if err != nil {
			return nil, err
		}
		return search.New(m), nil
	})
}

func needWords(f input, m *model.Model) error {
	if m != nil && len(m.Words) == 0 {
		return fmt.Errorf("%s is a basis with no words; give it to wordeq encode --basis", nameOf(f))
	}
	return nil
}
