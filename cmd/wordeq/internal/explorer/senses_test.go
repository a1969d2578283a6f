package explorer

import (
	"fmt"
	"testing"

	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

func TestTermsFallIntoSenses(t *testing.T) {
	m := &model.Model{
		Meta:   model.Meta{Axes: 1, Forms: 1, Training: model.Training{Method: string(model.Readable)}},
		Labels: []string{"PLURAL-NOUN", "river", "loan", "shore", "cash", "snow"}, Words: []string{"banks", "loan", "cash"}, Error: make([]float32, 3),
		Atoms: matrix.Dense{Rows: 6, Cols: 3, Data: []float32{1, 0, 0, 1, 0, 0, 0, 1, 0, 0.8, 0.1, -0.6, 0.1, 0.99, 0, 0, 0, 1}},
	}
	m.Codes.AppendRow([]int32{0, 1, 2, 3, 4, 5}, []float32{0.5, 0.2, 0.4, 0.2, 0.1, 0.3})
	m.Codes.AppendRow([]int32{1, 4, 5}, []float32{0.1, 0.9, 0.1})
	m.Codes.AppendRow([]int32{2}, []float32{1})
	s := search.New(m)
	if got := fmt.Sprint(senses(m, s.At(0)), senses(m, s.At(1))); got != "[[2 4] [1 3]] []" {
		t.Errorf("got %s", got)
	}
}
