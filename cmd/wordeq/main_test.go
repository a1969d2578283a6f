package main

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/wordeq/wordeq/internal/backends"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/sample"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"wordeq": main}) }

// TestScripts runs the program as users do, by the scripts in testdata.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"fails": fails, "within": within, "sample": writeSample, "matrix": writeMatrix, "codes": checkCodes, "labels": checkLabels,
	}, Condition: func(name string) (bool, error) {
		_, err := backends.Named("cuda", nil)
		return map[string]bool{"cuda": err == nil, "emulated": os.Getenv("EMULATED") != ""}[name], nil
	}, Setup: func(env *testscript.Env) error {
		env.Setenv("LD_LIBRARY_PATH", os.Getenv("LD_LIBRARY_PATH")) // where the CUDA build finds its driver
		fixtures, err := filepath.Abs("../../vectors/testdata")
		env.Setenv("FIXTURES", fixtures)
		return err
	}})
}

// fails STATUS TEXT ARGS... requires wordeq ARGS to exit so, after one line that holds TEXT.
func fails(ts *testscript.TestScript, _ bool, args []string) {
	exit, ok := errors.AsType[*exec.ExitError](ts.Exec("wordeq", args[2:]...))
	message := ts.ReadFile("stderr")
	if !ok || strconv.Itoa(exit.ExitCode()) != args[0] || strings.Count(message, "\n") != 1 || !strings.Contains(message, args[1]) {
		ts.Fatalf("got %v and %q", exit, message)
	}
}

// within PART WHOLE requires one file, which is not empty, to be a part of another.
func within(ts *testscript.TestScript, _ bool, args []string) {
	if part, whole := ts.ReadFile(args[0]), ts.ReadFile(args[1]); part == "" || !strings.Contains(whole, part) {
		ts.Fatalf("%q is not in %q", part, whole)
	}
}

// sample FILE WORDS COLUMNS writes the start of the embedded sample as word2vec text.
func writeSample(ts *testscript.TestScript, _ bool, args []string) {
	var rows, columns int
	_, err := fmt.Sscan(args[1]+" "+args[2], &rows, &columns)
	ts.Check(err)
	words, err := sample.Load(rows)
	ts.Check(err)
	text := fmt.Appendln(nil, rows, columns)
	for i, word := range words.Words {
		text = fmt.Appendln(text, word, strings.Trim(fmt.Sprint(words.Vectors.Row(i)[:columns]), "[]"))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), text, 0o600))
}

// matrix FILE JSON writes a .npy file of float64.
func writeMatrix(ts *testscript.TestScript, _ bool, args []string) {
	var rows [][]float64
	var values []float64
	ts.Check(json.Unmarshal([]byte(args[1]), &rows))
	for _, row := range rows {
		values = append(values, row...)
	}
	header := npy.HeaderOf[float64](len(rows), len(rows[0]))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), append(header.Bytes(), npy.Bytes(values)...), 0o600))
}

// labels FILE LABEL... compares a model's columns.
func checkLabels(ts *testscript.TestScript, _ bool, args []string) {
	m, err := model.Load(ts.MkAbs(args[0]))
	if ts.Check(err); !slices.Equal(m.Labels, args[1:]) {
		ts.Fatalf("got labels %q", m.Labels)
	}
}

// codes FILE JSON compares the CSR matrix of an .npz file with a dense one, to 1 part in 1,000.
func checkCodes(ts *testscript.TestScript, _ bool, args []string) {
	var want [][]float64
	ts.Check(json.Unmarshal([]byte(args[1]), &want))
	archive, err := zip.OpenReader(ts.MkAbs(args[0]))
	ts.Check(err)
	defer func() { ts.Check(archive.Close()) }()
	read := func(name string) []float64 {
		member, err := archive.Open(name + ".npy")
		ts.Check(err)
		header, err := npy.ReadHeader(member)
		ts.Check(err)
		values, err := npy.ReadValues[float64](member, header, header.Len())
		ts.Check(err)
		return values
	}
	shape, starts, columns, data := read("shape"), read("indptr"), read("indices"), read("data")
	if int(shape[0]) != len(want) || int(shape[1]) != len(want[0]) {
		ts.Fatalf("got shape %v", shape)
	}
	for i, row := range want {
		got := make([]float64, len(row))
		for k := int(starts[i]); k < int(starts[i+1]); k++ {
			got[int(columns[k])] = data[k]
		}
		for j, x := range row {
			if !(math.Abs(got[j]-x) <= 1e-3*math.Abs(x)) {
				ts.Fatalf("row %d is %v, want %v", i, got, row)
			}
		}
	}
}
