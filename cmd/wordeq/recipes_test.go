package main

import (
	"encoding/json"
	"errors"
	"flag"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/sample"
	"github.com/wordeq/wordeq/vectors"
)

var updateRecipes = flag.Bool("update-recipes", false, "write what the recipes print into their page")

var recipeBlock = regexp.MustCompile("(?s)```(sh|python|text)\n(.*?)```")

// TestRecipes runs each section of docs/recipes.md. What it prints, and what the page shows, must
// both bear out the text. Their last digits and weakest terms may differ between processors.
//
// WORDEQ_MODELS names a folder with gpt2 and all-MiniLM-L6-v2. The second needs tokenizer.json and
// onnx/model.onnx from Xenova/all-MiniLM-L6-v2, and WORDEQ_PYTHON then needs onnxruntime and tokenizers<1.
// Three recipes also need SmolLM2 there, gpt2-lens-7.npy, or WORDEQ_TORCH, a Python with transformers.
func TestRecipes(t *testing.T) {
	const path = "../../docs/recipes.md"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	sections := strings.Split(strings.ReplaceAll(string(page), "\r\n", "\n"), "\n## ")
	recipes := []struct {
		name   string
		inputs []string // each is linked into the recipe's folder
		facts  []string
		more   func(t *testing.T, printed string)
	}{
		{"neurons", []string{"$WORDEQ_MODELS/gpt2"}, []string{
			`(?m)^2467 = [\d.]+ \* than `, `(?m)^0 = 0  \(no better than chance\)  nearest: `, `(?m)^4 = [\d.]+ \* can `,
		}, nil},
		{"gated", []string{"$WORDEQ_MODELS/SmolLM2"}, []string{`(?m)^\d = -[\d.]+ \* `, `\n1?\d\d\n\z`}, nil},
		{"state", []string{"$WORDEQ_MODELS/SmolLM2", "$WORDEQ_TORCH"}, []string{`(?m)^3 = [\d.]+ \* Paris `}, nil},
		{"lens", []string{"$WORDEQ_MODELS/gpt2", "$WORDEQ_MODELS/gpt2-lens-7.npy", "$WORDEQ_PYTHON"}, []string{`(?m)^6 = .* aback .*\n\z`}, nil},
		{"sentences", []string{"$WORDEQ_MODELS/all-MiniLM-L6-v2/onnx", "$WORDEQ_PYTHON"}, []string{
			`(?m)^0\.\d+  #0 The central bank.*\n .*inflation `, `cosine, of which\n 0\.\d+  banks\n`,
		}, nil},
		{"gender", []string{"$WORDEQ_DATA/vectors/en-30k.vec.gz", "$WORDEQ_DATA/analogy/questions-words.txt"}, []string{
			` 0\.[23]\d+  nurse`, `-0\.[12]\d+  engineer`, `positive in 0 and negative in 0 of 9 words`,
		}, checkAnalogies},
		{"reviews", []string{"$WORDEQ_DATA/vectors/en-30k.vec.gz", "$WORDEQ_DATA/classification/sst2/stsa.binary.dev", "$WORDEQ_MODELS/all-MiniLM-L6-v2/onnx", "$WORDEQ_PYTHON"}, []string{
			`(?m)^positive: 444 texts, .* findings`, `north: 436 texts, .*\n.*\n.*\n.*toilets were filthy`, `south: 436 texts, nothing beats chance`,
			`north: 436 rows, .*\n.*\n.*\n.*toilets were filthy`,
		}, nil},
	}
	if len(sections) != 1+len(recipes) {
		t.Fatalf("the page has %d recipes", len(sections)-1)
	}
	for i, r := range recipes {
		t.Run(r.name, func(t *testing.T) {
			folder := linkInputs(t, r.inputs)
			fresh := runRecipe(t, folder, sections[1+i])
			if *updateRecipes {
				sections[1+i] = fresh
			}
			for _, fact := range r.facts {
				for _, text := range []string{outputsOf(fresh), outputsOf(sections[1+i])} {
					if !regexp.MustCompile(fact).MatchString(text) {
						t.Errorf("no %s in\n%s", fact, text)
					}
				}
			}
			if r.more != nil {
				r.more(t, fresh)
			}
		})
	}
	if *updateRecipes {
		if err := os.WriteFile(path, []byte(strings.Join(sections, "\n## ")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func linkInputs(t *testing.T, inputs []string) (folder string) {
	folder = t.TempDir()
	for _, input := range inputs {
		path := os.ExpandEnv(input)
		if _, err := os.Stat(path); err != nil {
			t.Skipf("there is no %s", input)
		}
		if err := os.Symlink(path, filepath.Join(folder, strings.Replace(filepath.Base(path), "en-30k", "en", 1))); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// runRecipe returns the section with each block of text replaced by what the block before it prints.
func runRecipe(t *testing.T, folder, section string) string {
	standIns, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PYTHONPATH", standIns)
	var printed string
	return recipeBlock.ReplaceAllStringFunc(section, func(block string) string {
		switch parts := recipeBlock.FindStringSubmatch(block); parts[1] {
		case "sh":
			printed = runIn(t, folder, "sh", "-ec", "hf() { :; }\n"+parts[2]) // the model is already there
		case "python":
			python := os.Getenv("WORDEQ_PYTHON")
			if strings.Contains(block, "import torch") {
				python = os.Getenv("WORDEQ_TORCH")
			}
			printed = runIn(t, folder, python, "-Bc", parts[2])
		default:
			return "```text\n" + printed + "```"
		}
		return block
	})
}

func runIn(t *testing.T, folder, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Stderr = folder, &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", args, err, &stderr)
	}
	return string(stdout)
}

func outputsOf(section string) (text string) {
	for _, parts := range recipeBlock.FindAllStringSubmatch(section, -1) {
		if parts[1] == "text" {
			text += parts[2]
		}
	}
	return text
}

// checkAnalogies requires the edit to cost under 0.01.
func checkAnalogies(t *testing.T, printed string) {
	var accuracies []float64
	for _, row := range regexp.MustCompile(`analogies.txt +\d+ of \d+ +(\S+)`).FindAllStringSubmatch(printed, -1) {
		accuracy, _ := strconv.ParseFloat(row[1], 64)
		accuracies = append(accuracies, accuracy)
	}
	if len(accuracies) != 2 || accuracies[0] < 0.7 || accuracies[1] <= accuracies[0]-0.01 {
		t.Errorf("analogy before and after the edit: %v", accuracies)
	}
}

// earlierRecipes were in the manual, so users' scripts hold them.
const earlierRecipes = `
wordeq encode gpt2/model.safetensors --words gpt2/vocab.json --alpha 0.25 -o gpt2.npz
wordeq show gpt2.npz hurricane universities Einstein walked

wordeq basis words.npy --words words.txt --no-grammar --top 12000 --size 12000 -o basis.npz
wordeq encode sentences.npy --words sentences.txt --basis basis.npz --nonneg -o sentences.npz
tr '\n' '\0' < sentences.txt | xargs -0 wordeq show sentences.npz

wordeq convert en.npz -o rebuilt.bin --space rebuilt
wordeq convert en.npz -o sparse.vec --limit 5000
`

// TestEarlierRecipes puts the built-in sample in the place of both models, so that it always runs.
func TestEarlierRecipes(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh")
	}
	folder := t.TempDir()
	all, err := sample.Load(math.MaxInt32)
	if err = errors.Join(err, os.Mkdir(filepath.Join(folder, "gpt2"), 0o700)); err != nil {
		t.Fatal(err)
	}
	const width = 100
	none := vectors.Chunk{Vectors: matrix.Dense{Cols: width}}
	tokens, words, sentences := none, none, none
	add := func(to *vectors.Chunk, name string, row int) {
		to.Words = append(to.Words, name)
		to.Vectors.Append(all.Vectors.Row(row)[:width])
	}
	vocabulary, plain := map[string]int{}, regexp.MustCompile(`^\w+$`)
	for row, word := range all.Words {
		add(&words, word, row)
		if row < 1000 && plain.MatchString(word) || slices.Contains([]string{"hurricane", "universities", "Einstein", "walked"}, word) {
			vocabulary["Ġ"+word] = len(tokens.Words)
			add(&tokens, word, row)
		}
	}
	add(&sentences, "A storm flooded the coast overnight.", slices.Index(all.Words, "storm"))
	add(&sentences, "She plays the violin in an orchestra.", slices.Index(all.Words, "violin"))
	text, err := json.Marshal(vocabulary)
	err = errors.Join(err, os.WriteFile(filepath.Join(folder, "gpt2", "vocab.json"), text, 0o600))
	for name, chunk := range map[string]vectors.Chunk{"gpt2/model.safetensors": tokens, "words.npy": words, "sentences.npy": sentences} {
		target, targetErr := vectors.NewTarget(filepath.Join(folder, name), false)
		target.WordsPath = strings.TrimSuffix(target.Path, ".npy") + ".txt"
		_, writeErr := target.Write(t.Context(), vectors.InMemory(chunk), vectors.WriteOptions{})
		err = errors.Join(err, targetErr, writeErr)
	}
	if err != nil {
		t.Fatal(err)
	}
	printed := runIn(t, folder, "sh", "-ec", "wordeq encode words.npy --words words.txt --limit 300 -o en.npz"+earlierRecipes)
	for _, want := range []string{`\nwalked = \S+ \* `, `overnight\. = \S+ \* storm`, `rebuilt.bin: 300 words of 100 `, `sparse.vec: 300 words`} {
		if !regexp.MustCompile(want).MatchString(printed) {
			t.Errorf("no %s in\n%s", want, printed)
		}
	}
}
