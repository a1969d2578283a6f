// Package scripts_test runs check_model.py on small models, sound and spoiled.
package scripts_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/sample"
	"github.com/wordeq/wordeq/vectors"
)

// scaleTerm multiplies a term of a word's code, and leaves its column where it is.
func scaleTerm(word, label string, factor float32) func(*model.Model) {
	return func(m *model.Model) {
		columns, weights := m.Codes.Row(m.Index(word))
		weights[slices.Index(columns, int32(slices.Index(m.Labels, label)))] *= factor
	}
}

func TestCheckModel(t *testing.T) {
	python := os.Getenv("WORDEQ_PYTHON")
	if python == "" {
		t.Skip("WORDEQ_PYTHON names no Python with SciPy and snowballstemmer")
	}
	words, err := sample.Load(1000)
	if err != nil {
		t.Fatal(err)
	}
	var text []byte
	for i, word := range words.Words {
		text = fmt.Appendln(text, word, strings.Trim(fmt.Sprint(words.Vectors.Row(i)), "[]"))
	}
	vectorsPath := filepath.Join(t.TempDir(), "en.vec")
	if err := os.WriteFile(vectorsPath, text, 0o600); err != nil {
		t.Fatal(err)
	}

	gender := []basis.Axis{{Name: "GENDER", From: []string{"he", "man"}, To: []string{"she", "woman"}}}
	for name, c := range map[string]struct {
		options wordeq.Options
		spoil   func(*model.Model)
		fails   []string
	}{
		"readable":  {options: wordeq.Options{Axes: gender}},
		"its lasso": {options: wordeq.Options{Axes: gender, NoRefit: true}},
		"paper":     {options: wordeq.Options{Paper: true, Size: 200}},
		"a lasso stopped early": {
			options: wordeq.Options{NoRefit: true, Params: lasso.Params{Tolerance: 0.02}},
			spoil:   func(m *model.Model) { m.Meta.Tolerance = lasso.DefaultTolerance },
			fails:   []string{"every objective is optimal"},
		},
		"no bars on irregular forms": {
			options: wordeq.Options{NoGrammar: true},
			spoil:   func(m *model.Model) { m.Meta.Lexicon = "english" },
			fails:   []string{"no word uses a barred atom"},
		},
		"a wrong weight and a low floor": {
			options: wordeq.Options{Params: lasso.Params{Floor: 0.05}},
			spoil: func(m *model.Model) {
				m.Meta.Floor = basis.Floor(wordeq.DefaultAlpha)
				scaleTerm("years", "year", 1.01)(m)
			},
			fails: []string{"weights are least squares", "no term is under the floor", "terms are the lasso's, pruned"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m, _, err := wordeq.Encode(t.Context(), vectors.InMemory(words), c.options)
			if err != nil {
				t.Fatal(err)
			}
			if c.spoil != nil {
				c.spoil(m)
			}
			modelPath := filepath.Join(t.TempDir(), "en.npz")
			if err := m.Save(t.Context(), modelPath); err != nil {
				t.Fatal(err)
			}
			check := exec.CommandContext(t.Context(), python, "check_model.py", vectorsPath, modelPath)
			check.Env = append(os.Environ(), "OPENBLAS_NUM_THREADS=1")
			output, err := check.CombinedOutput()
			if (err != nil) != (c.fails != nil) || !strings.Contains(string(output), "1000 words") {
				t.Errorf("got %v and\n%s", err, output)
			}
			for _, claim := range c.fails {
				if !strings.Contains(string(output), "FAIL "+claim) {
					t.Errorf("%q holds:\n%s", claim, output)
				}
			}
		})
	}
}
