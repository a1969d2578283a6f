// Package scripts_test runs check_model.py on small models, sound and spoiled.
package scripts_test

import (
	"fmt"
	"math"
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

// writeVectors saves some of the sample. Foreign words have one more letter, and a huge dimension.
func writeVectors(t *testing.T, foreign bool) (words vectors.Chunk, path string) {
	t.Helper()
	english, err := sample.Load(map[bool]int{false: 1000, true: 2500}[foreign])
	if err != nil {
		t.Fatal(err)
	}
	var text []byte
	for i, word := range english.Words {
		vector := slices.Clone(english.Vectors.Row(i))
		if foreign {
			word, vector[0] = word[:1]+"ж"+word[1:], float32(1000*math.Sin(float64(i)))
			word = strings.ToValidUTF8(word, fmt.Sprint(i))
		}
		words.Words, words.Vectors.Cols = append(words.Words, word), len(vector)
		words.Vectors.Append(vector)
		text = fmt.Appendln(text, word, strings.Trim(fmt.Sprint(vector), "[]"))
	}
	path = filepath.Join(t.TempDir(), "en.vec")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return words, path
}

func TestCheckModel(t *testing.T) {
	python := os.Getenv("WORDEQ_PYTHON")
	if python == "" {
		t.Skip("WORDEQ_PYTHON names no Python with SciPy and snowballstemmer")
	}
	gender := []basis.Axis{{Name: "GENDER", From: []string{"he", "man"}, To: []string{"she", "woman"}}}
	for name, c := range map[string]struct {
		options wordeq.Options
		foreign bool
		spoil   func(*model.Model)
		fails   []string
	}{
		"readable":                               {options: wordeq.Options{Axes: gender}},
		"its lasso":                              {options: wordeq.Options{Axes: gender, NoRefit: true}},
		"topics":                                 {options: wordeq.Options{Topics: true}},
		"found forms, new words and a component": {options: wordeq.Options{Top: 2000}, foreign: true},
		"a form on a word that lacks it": {
			spoil: func(m *model.Model) {
				columns, _ := m.Codes.Row(m.Index("years"))
				columns[0] = int32(slices.Index(m.Labels, "PAST-TENSE"))
			},
			fails: []string{"forms are those of the best derivation"},
		},
		"paper": {options: wordeq.Options{Paper: true, Size: 200}},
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
			words, vectorsPath := writeVectors(t, c.foreign)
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
			if (err != nil) != (c.fails != nil) || !strings.Contains(string(output), fmt.Sprint(len(m.Words), " words")) {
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
