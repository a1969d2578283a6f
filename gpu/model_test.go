//go:build cuda

package gpu_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/gpu"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/sample"
	"github.com/wordeq/wordeq/vectors"
)

// Whole models of real words must pass the float64 checker, which shares no code with wordeq.
func TestModelsPassTheChecker(t *testing.T) {
	python := os.Getenv("WORDEQ_PYTHON")
	if python == "" {
		t.Skip("WORDEQ_PYTHON names no Python with SciPy and snowballstemmer")
	}
	words, err := sample.Load(600)
	if err != nil {
		t.Fatal(err)
	}
	var text []byte
	for i, word := range words.Words {
		text = fmt.Appendln(text, word, strings.Trim(fmt.Sprint(words.Vectors.Row(i)), "[]"))
	}
	vectorsPath, modelPath := filepath.Join(t.TempDir(), "en.vec"), filepath.Join(t.TempDir(), "en.npz")
	if err := os.WriteFile(vectorsPath, text, 0o600); err != nil {
		t.Fatal(err)
	}
	for name, options := range map[string]wordeq.Options{
		"readable": {}, "its lasso": {NoRefit: true}, "a budget": {Params: lasso.Params{Terms: 3}},
	} {
		t.Run(name, func(t *testing.T) {
			options.Backend = gpu.Backend{}
			m, _, err := wordeq.Encode(t.Context(), vectors.InMemory(words), options)
			if err == nil {
				err = m.Save(t.Context(), modelPath)
			}
			if err != nil {
				t.Fatal(err)
			}
			check := exec.CommandContext(t.Context(), python, "../scripts/check_model.py", vectorsPath, modelPath)
			check.Env = append(os.Environ(), "OPENBLAS_NUM_THREADS=1")
			if output, err := check.CombinedOutput(); err != nil {
				t.Errorf("%v:\n%s", err, output)
			}
		})
	}
}
