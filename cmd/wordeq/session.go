package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
)

// session is one run of a command, from the command line or from Python.
type session struct {
	console
	ctx     context.Context
	command command // with a copy of its request, which options point into
	options options
	backend lasso.Backend // nil for auto
	inputs  []string      // the files that the request reads
	opened  []io.Closer   // to be closed at the end
}

func newSession(c command) *session {
	defaults := reflect.ValueOf(c.request).Elem()
	fresh := reflect.New(defaults.Type())
	fresh.Elem().Set(defaults)
	c.request = fresh.Interface().(request)
	return &session{command: c, options: optionsOf(fresh.Elem(), "")}
}

// run checks the request, reads its small files, does its job, and adds advice to any error.
func (s *session) run(ctx context.Context) error {
	s.ctx, s.start = ctx, time.Now()
	defer s.close()
	for _, step := range []func(*session) error{(*session).checkOptions, (*session).chooseHardware, (*session).checkFiles, (*session).loadFiles, s.command.request.run} {
		if err := step(s); err != nil {
			return fmt.Errorf("%w%s", err, s.advice(err, ""))
		}
	}
	return nil
}

func (s *session) close() {
	s.clear()
	for _, closer := range slices.Backward(s.opened) {
		_ = closer.Close() // these were only read, or were committed before
	}
}

func (s *session) chooseHardware() (err error) {
	if threads := s.options.find("threads"); threads != nil {
		runtime.GOMAXPROCS(int(threads.value.Int())) // 0 changes nothing
	}
	if level := os.Getenv("WORDEQ_SIMD"); level != "" {
		if err := simd.Use(level); err != nil {
			return fmt.Errorf("WORDEQ_SIMD: %w", err)
		}
	}
	if r, solves := s.command.request.(interface {
		backend(*session) (lasso.Backend, error)
	}); solves {
		s.backend, err = r.backend(s)
	}
	return err
}

func (s *session) checkOptions() (err error) {
	for _, o := range s.options {
		switch use, needed := o.tag.Get("use"), o.tag.Get("needs"); {
		case o.given && o.check() != nil:
			err = cmp.Or(err, usagef("%s %v", s.flag(o.name), o.check()))
		case o.given && needed != "" && !s.given(needed):
			err = cmp.Or(err, s.refuse("has no effect without "+s.flag(needed), o.name))
		case o.given && !o.value.IsZero():
			err = cmp.Or(err, s.refuse("has no effect with "+s.flag(o.name), o.list("overrides")...))
		case o.given || use != "required" && use != "operand":
		case o.name != "output":
			return s.errTakes()
		case s.python == nil: // Python gets the result in memory
			err = cmp.Or(err, usagef("name the output with -o FILE"))
		}
	}
	return err
}

// errTakes is the error for a request that lacks something.
func (s *session) errTakes() error {
	return usagef("%s", strings.Replace(s.command.usage, " ", " takes ", 1))
}

// given reports whether the user set an option, if only to its default.
func (s *session) given(name string) bool {
	o := s.options.find(name)
	return o != nil && o.given
}

// refuse returns an error if the user set any of some options. The reason follows its name.
func (s *session) refuse(reason string, names ...string) error {
	if i := slices.IndexFunc(names, s.given); i >= 0 {
		return usagef("%s %s", s.flag(names[i]), reason)
	}
	return nil
}

// flag spells an option, perhaps with a value, as the user would: --alpha 0.2, or `alpha=0.2`.
func (s *session) flag(name string, value ...any) string {
	o, v := s.options.find(name), cmp.Or(value...)
	if o == nil || s.python == nil {
		switch v {
		case nil:
			return "--" + name
		case false:
			return "--" + name + "=false"
		}
		return fmt.Sprint("--", name, " ", v)
	}
	setting := fmt.Sprintf("=%#v", v)
	switch {
	case v == false:
		setting = "=False"
	case o.value.Kind() == reflect.Bool:
		setting = "=True"
	case v == nil:
		setting = ""
	}
	return "`" + o.pythonName() + setting + "`"
}
