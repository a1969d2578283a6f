package search_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

func TestACatalogFindsTheRowsThatTheModelDoes(t *testing.T) {
	for _, method := range []model.Kind{model.Readable, model.Explained} {
		m := unitModel("twin", "twin", "caf\xe9", `a\nb`, "0").Model
		m.Meta.Method, m.Scale = string(method), make([]float32, len(m.Words))
		c := search.NewCatalog(m)
		for _, word := range []string{"twin", "caf\xe9", `caf\xe9`, `a\nb`, "0", "#1", "3", "Twin", ""} {
			if got, want := c.Index(word), m.Index(word); got != want {
				t.Errorf("%q is row %d, want %d", word, got, want)
			}
		}
	}
}

func TestFiltersPutTheBestMatchFirst(t *testing.T) {
	m := unitModel("education", "a cat sat", "Cat", "cat", "dog", "PLURAL-NOUN", "scat cat", "cattle").Model
	c, all := search.NewCatalog(m), simd.Sequence(len(m.Labels))
	for text, want := range map[string][]int32{
		"cat": {3, 2, 1, 6, 7, 0}, "Cat ": {2, 3, 1, 6, 7, 0}, "plural noun": {5}, "l_N": {5}, "bird": nil, "": all,
	} {
		if got := c.FilterColumns(all, text); !slices.Equal(got, want) {
			t.Errorf("%q keeps %v, want %v", text, got, want)
		}
	}
	m.Words = strings.Fields("first second third fourth dog sixth cat eighth")
	if got := search.NewCatalog(m).FilterRows(all, "cat"); !slices.Equal(got, []int32{6, 2, 3, 1, 7, 0}) {
		t.Errorf("by their names and terms, the rows are %v", got)
	}
}

func TestANameLeavesOutAnEndThatIsNoise(t *testing.T) {
	m := &model.Model{Meta: model.Meta{Parents: []int32{-1, -1, -1, -1}}, Labels: []string{"both", "high", "low", "unused"}, Words: []string{"hot", "cold"}}
	m.Codes.AppendRow([]int32{0, 1, 2}, []float32{1, 1, 0.1})
	m.Codes.AppendRow([]int32{0, 1, 2}, []float32{-0.5, -0.1, -1})
	c := search.NewCatalog(m)
	for column, want := range [][3]string{
		{"hot", "cold", "hot ↔ cold"}, {"hot", "away from hot", "hot"}, {"away from cold", "cold", "cold"}, {"unused", "unused", "unused"},
	} {
		if got := [3]string{c.Name(column, 1), c.Name(column, -1), c.Name(column, 0)}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATopicIsFoundByAWordOfItsNameAndKnowsItsNeighbours(t *testing.T) {
	m := unitModel("PLURAL-NOUN", "guitar/bass/drum", "fish/salmon/trout", "piano/violin/cello").Model
	m.Meta.Method, m.Meta.Axes, m.Meta.Forms, m.Scale = string(model.Topics), 1, 1, make([]float32, 4)
	m.Atoms = matrix.Dense{Rows: 4, Cols: 2, Data: []float32{1, 0, 1, 0, 0.6, 0.8, 0.8, -0.6}}
	s := search.New(m)
	d, err := s.Dimension("bass", 1)
	if got := fmt.Sprint(d.Label, d.Nearest); err != nil || got != "guitar/bass/drum[{piano/violin/cello 0.8} {fish/salmon/trout 0.6}]" {
		t.Errorf("got %s and %v", got, err)
	}
	if _, err := s.Dimension("salmen", 1); err == nil || !strings.HasSuffix(err.Error(), "try salmon") {
		t.Errorf("got %v", err)
	}
}
