package eval

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/sample"
)

func TestCaseIsFoldedAsUnicodeDoes(t *testing.T) {
	s := tiny("Straße caf\u00e9 οδός", 1, 2, 3)
	if rows, ok := s.find("STRASSE", "STRAẞE", "CAFE\u0301", "ΟΔΌΣ"); !ok || !slices.Equal(rows, []int32{0, 0, 1, 2}) {
		t.Errorf("got %v", rows)
	}
	if b, err := s.Table().Count(t.Context(), []string{"straße, strasse cafe\u0301"}); !slices.Equal(b.Data, []float32{2, 1}) || b.Unknown[0] != 1 {
		t.Errorf("got %+v, %v", b, err)
	}
}

func TestAShortListPrefersTheUsualSpelling(t *testing.T) {
	for _, words := range []string{"LOVE Love love PARIS Paris", "Paris PARIS love LOVE Love"} {
		s := tiny(words, 1, 2, 3, 4, 5)
		if rows, _ := s.find("Love", "paris"); s.words[rows[0]] != "love" || s.words[rows[1]] != "Paris" {
			t.Errorf("%s: got %v", words, rows)
		}
	}
}

// scoreAll gives every kind of figure, on sets that are drawn from the words.
func scoreAll(t *testing.T, s *Space, words []string, truth *Space) (figures []float64) {
	t.Helper()
	var analogies, pairs, texts strings.Builder
	var singulars []string
	for _, word := range words[:1500] {
		if isPlain(word) && slices.Contains(words[:1500], word+"s") {
			singulars = append(singulars, word)
		}
	}
	for i := 1; i < len(singulars); i++ {
		a, b := singulars[i-1], singulars[i]
		rows, _ := truth.find(a, b)
		fmt.Fprintln(&analogies, a, a+"s", b, b+"s")
		fmt.Fprintln(&pairs, a, b, truth.cosine(rows[0], rows[1]))
		fmt.Fprintf(&texts, "one\t%s %s\nmany\t%[1]ss %[2]ss\n", a, b)
	}
	for _, text := range []string{analogies.String(), pairs.String()} {
		got, err := score(t, s, text)
		check(t, err)
		figures = append(figures, got.Value(), float64(got.Covered)/float64(got.Total))
	}
	labelled, err := OpenTexts(t.Context(), write(t, texts.String()), TextOptions{})
	check(t, err)
	classifier, err := Train(t.Context(), s, labelled, TrainOptions{})
	check(t, err)
	got, _, err := classifier.Test(t.Context(), labelled)
	check(t, err)
	return append(figures, got.Value())
}

func TestAllOrdersOfAVocabularyScoreAlike(t *testing.T) {
	all, err := sample.Load(3000)
	check(t, err)
	for tongue, spell := range map[string]func(string) string{
		"English": strings.Clone, "another language": strings.NewReplacer("a", "ö", "A", "Ö", "e", "a", "E", "A", "t", "þ", "T", "Þ", "i", "ü", "I", "Ü", "o", "é", "O", "É").Replace,
	} {
		words := make([]string, len(all.Words))
		for i, word := range all.Words {
			words[i] = spell(word)
		}
		arranged := func(order []int) *Space {
			var list []string
			vectors := matrix.Dense{Cols: all.Vectors.Cols}
			for _, i := range order {
				list = append(list, words[i])
				vectors.Append(all.Vectors.Row(i))
			}
			s, err := Centred(list, vectors, 2500, nil)
			check(t, err)
			return s
		}
		random := rand.New(rand.NewPCG(1, 2))
		sorted := random.Perm(len(words))
		slices.Sort(sorted)
		truth := arranged(sorted)
		want := scoreAll(t, truth, words, truth)
		slices.SortFunc(sorted, func(i, j int) int { return strings.Compare(words[i], words[j]) })
		first := scoreAll(t, arranged(sorted), words, truth)
		for k := range want {
			if !(math.Abs(first[k]-want[k]) <= 0.02) {
				t.Errorf("%s: sorted words score %v, and frequent ones first %v", tongue, first, want)
			}
		}
		for range 3 {
			s := arranged(random.Perm(len(words)))
			if got := scoreAll(t, s, words, truth); !slices.Equal(got, first) || !slices.Equal(s.Restrict(50).words, arranged(sorted).words[:50]) {
				t.Errorf("%s: shuffled words score %v, and sorted ones %v", tongue, got, first)
			}
		}
	}
}
