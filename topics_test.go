package wordeq_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
	"github.com/wordeq/wordeq/vectors"
)

// planted returns words in tight groups around random directions. A word's name starts with its group's letter.
func planted(groups, size int) vectors.Chunk {
	const width = 64
	random, centres := rand.New(rand.NewPCG(3, 4)), matrix.NewDense(groups, width)
	for k := range centres.Data {
		centres.Data[k] = float32(random.NormFloat64())
	}
	words := vectors.Chunk{Vectors: matrix.NewDense(groups*size, width)}
	for i := range groups * size {
		words.Words = append(words.Words, fmt.Sprintf("%c%d", 'a'+i%groups, i))
		for k, x := range centres.Row(i % groups) {
			words.Vectors.Row(i)[k] = x + 0.3*float32(random.NormFloat64())
		}
	}
	return words
}

func TestTopicsFindPlantedGroupsFromAnySeed(t *testing.T) {
	for seed := range uint64(10) {
		m := mustEncode(t, vectors.InMemory(planted(20, 15)), wordeq.Options{Topics: true, Size: 20, Seed: seed, NoGrammar: true})
		for row, word := range m.Model.Words {
			name := strings.Split(m.EquationAt(row).Terms[0].Label, "/")
			if len(name) != 3 || slices.ContainsFunc(name, func(other string) bool { return other[0] != word[0] }) {
				t.Fatalf("seed %d: %v", seed, m.EquationAt(row))
			}
		}
	}
}

func TestTheSeedAloneDecidesTheTopics(t *testing.T) {
	words := sampleWords(t, 3000)
	build := func(seed uint64, cores int) *model.Model {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		b, _, err := wordeq.BuildBasis(t.Context(), vectors.InMemory(words), wordeq.Options{Topics: true, Seed: seed})
		must(t, err)
		return b
	}
	first := build(7, 1)
	if !reflect.DeepEqual(first, build(7, 3)) || slices.Equal(first.Labels, build(8, 1).Labels) {
		t.Error("one seed gave two sets of topics, or two seeds gave one")
	}
	again := mustEncode(t, vectors.InMemory(words), wordeq.Options{Basis: first})
	if again.Kind() != model.Topics || again.Meta.Forms == 0 || again.Unconverged > 0 {
		t.Errorf("on the basis, got a %s model with %d forms and %+v", again.Kind(), again.Meta.Forms, again.Report)
	}
}

func TestTopicsOfOddVocabularies(t *testing.T) {
	paths := planted(4, 12)
	for i, word := range paths.Words {
		paths.Words[i] = "docs/" + word
	}
	m := mustEncode(t, vectors.InMemory(paths), wordeq.Options{Topics: true})
	for column := m.Meta.Axes; column < len(m.Labels); column++ {
		if len(m.LabelWords(column)) != 3 {
			t.Errorf("the label %q is not three words", m.Labels[column])
		}
	}
	expectEncodeError(t, vectors.InMemory(paths), wordeq.Options{Topics: true, Size: 17}, "at most 16")
	mustEncode(t, vectors.InMemory(paths), wordeq.Options{Topics: true, Size: 16})
	mustEncode(t, vectors.InMemory(planted(2, 1)), wordeq.Options{Topics: true})
}

func TestTopicsOfEnglish(t *testing.T) {
	m := mustEncode(t, realVectors(t), wordeq.Options{Topics: true})
	users := make([]int, len(m.Labels))
	for _, column := range m.Codes.Indices {
		users[column]++
	}
	names := slices.Compact(slices.Sorted(slices.Values(m.Labels[m.Meta.Axes:])))
	if fewest := slices.Min(users[m.Meta.Axes:]); len(names) != 1024 || fewest < 10 || m.MeanTerms > 7 || m.MeanError > 0.38 {
		t.Errorf("got %d names, a topic with %d users, and %+v", len(names), fewest, m.Report)
	}
}

func TestATopicGoesByAnyWordOfItsName(t *testing.T) {
	m := mustEncode(t, vectors.InMemory(sampleWords(t, 1000)), wordeq.Options{Topics: true}).Model
	space := search.New(m)
	for column := m.Meta.Axes; column < len(m.Labels); column++ {
		for _, name := range append(m.LabelWords(column), m.Labels[column]) {
			if got := space.FindLabel(name); got != column {
				t.Errorf("%q found column %d, not that of %s", name, got, m.Labels[column])
			}
		}
	}
}
