package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// TestThePythonPage runs the blocks of docs/python.md, and compares what they print with wordeq.
func TestThePythonPage(t *testing.T) {
	python := os.Getenv("WORDEQ_PYTHON")
	if python == "" {
		t.Skip("WORDEQ_PYTHON names no Python with SciPy and scikit-learn")
	}
	page, err := os.ReadFile("../../docs/python.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := map[string]string{}
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\r?\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		blocks[block[1]] += block[2]
	}
	t.Chdir(t.TempDir())
	run := func(args ...string) string {
		output, err := exec.CommandContext(t.Context(), args[0], args[1:]...).CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", args[0], err, output)
		}
		return string(output)
	}
	run(strings.Fields(blocks["sh"])...)
	got := run(python, "-W", "error::UserWarning", "-c", blocks["python"])

	equation := strings.Fields(run("wordeq", "show", "en.npz", "hurricane"))
	var nearest []string
	for line := range strings.Lines(run("wordeq", "similar", "en.npz", "hurricane", "-n", "3")) {
		nearest = append(nearest, strings.Fields(line)[1])
	}
	for _, want := range []string{
		"hurricane = +" + equation[2] + " " + equation[4] + " ", "nearest: " + strings.Join(nearest, " "), "topics: health music",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the page prints\n%s\nwithout %q", got, want)
		}
	}
	t.Log(got)
}
