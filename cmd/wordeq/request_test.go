package main

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/cmd/wordeq/internal/worker"
	"github.com/wordeq/wordeq/forest"
	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
)

// The Python package's tests, which make test-python runs, cover the worker.

func TestFlagsAndPythonFillOneRequest(t *testing.T) {
	byFlags, byPython := newSession(sweepCommand), newSession(sweepCommand)
	app := &cli.App{Flags: byFlags.options.flags(), Action: func(line *cli.Context) error {
		byFlags.options.setOperands(line.Args().Slice())
		return nil
	}}
	line := "sweep --alphas 0.2,.4 --no-grammar --refit=false --eval a,b.txt --eval c --top 7 --tol 1e-3 --column word=1,word=2 -o x.csv a,b.vec"
	if err := app.Run(strings.Fields(line)); err != nil {
		t.Fatal(err)
	}
	var values map[string]json.RawMessage
	const text = `{"vectors": "a,b.vec", "alphas": [0.2, 0.4], "no_grammar": true, "refit": false, "eval": ["a,b.txt", "c"],
		"top": 7, "tol": 0.001, "column": "word=1,word=2", "output": "x.csv"}`
	if err := json.Unmarshal([]byte(text), &values); err != nil {
		t.Fatal(err)
	}
	if err := byPython.options.setFromPython(values); err != nil {
		t.Fatal(err)
	}
	r := byFlags.command.request.(*sweepRequest)
	if !reflect.DeepEqual(r, byPython.command.request) || !slices.Equal(r.Eval, paths{"a,b.txt", "c"}) || !byPython.given("refit") {
		t.Errorf("got %+v and %+v", r, byPython.command.request)
	}
	if defaults := sweepCommand.request.(*sweepRequest).Alphas; len(r.Alphas) != 2 || defaults[0] != 0.1 {
		t.Errorf("the request has %v, and the defaults are now %v", r.Alphas, defaults)
	}
}

func TestAnOptionIsSpelledAsItsUserWould(t *testing.T) {
	s := newSession(explainCommand)
	spell := func() string {
		return fmt.Sprintln(s.flag("terms", 3), s.flag("centre"), s.flag("centre", false), s.flag("backend", "cpu"), s.flag("atom-words"), s.flag("escape"))
	}
	if got := spell(); got != "--terms 3 --centre --centre=false --backend cpu --atom-words --escape\n" {
		t.Error(got)
	}
	s.python = &worker.Job{}
	if got := spell(); got != "`terms=3` `centre=True` `centre=False` `backend=\"cpu\"` `names` --escape\n" {
		t.Error(got)
	}
}

// A tag cannot refer to a constant.
func TestTagsAgreeWithTheLibrary(t *testing.T) {
	sweep, encode, trees := newSession(sweepCommand).options, newSession(encodeCommand).options, newSession(forestCommand).options
	for o, want := range map[*option][]string{
		encode.find("solver"): lasso.Forms, encode.find("select"): basis.Selections,
		sweep.find("space"): model.Spaces, trees.find("method"): forest.Methods,
	} {
		if !slices.Equal(o.list("choices"), want) {
			t.Errorf("--%s should offer %v", o.name, want)
		}
	}
	for o, want := range map[*option]string{
		encode.find("alpha"):    fmt.Sprint("default ", wordeq.DefaultAlpha, ")"),
		encode.find("tol"):      fmt.Sprint("default ", lasso.DefaultTolerance, ")"),
		encode.find("top"):      fmt.Sprint("default ", wordeq.DefaultTop, ")"),
		encode.find("size"):     fmt.Sprint(" ", basis.DefaultSize, " "),
		trees.find("min-count"): forest.Rare,
		trees.find("rounds"):    fmt.Sprintf("default %d, or %d ", forest.DefaultRounds[forest.Batch], forest.DefaultRounds[forest.Stochastic]),
	} {
		if !strings.Contains(o.tag.Get("help"), want) {
			t.Errorf("the help of --%s should hold %q", o.name, want)
		}
	}
}
