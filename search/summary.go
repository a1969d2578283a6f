package search

import (
	"slices"

	"github.com/wordeq/wordeq/model"
)

// Summary is a dimension in brief.
type Summary struct {
	Label   model.Text `json:"label"`
	Column  int        `json:"column"`
	Words   int        `json:"words"` // that use it
	Highest []Use      `json:"highest"`
	Lowest  []Use      `json:"lowest"`
}

const (
	nameWords = 3 // from one end of a dimension, to name it
	// An end is noise if its weights are under this share of the other end's. Most learned atoms have a
	// far end under a tenth, of unrelated words. Most nodes have one over a half, with a meaning of its own.
	noiseShare = 1.0 / 3
)

// WithoutNoise returns the summary with no words at an end that is much weaker than the other.
func (s Summary) WithoutNoise() Summary {
	strength := func(end []Use) (sum float32) {
		for _, use := range end[:min(len(end), nameWords)] {
			sum += max(use.Weight, -use.Weight)
		}
		return sum
	}
	if high, low := strength(s.Highest), strength(s.Lowest); low < noiseShare*high {
		s.Lowest = []Use{}
	} else if high < noiseShare*low {
		s.Highest = []Use{}
	}
	return s
}

// Summaries describes every column in one pass, with a few words, at least one, from each end.
func (s *Space) Summaries(few int) []Summary {
	all := make([]Summary, len(s.Labels))
	for j, label := range s.Labels {
		all[j] = Summary{Label: model.Text(label), Column: j, Highest: []Use{}, Lowest: []Use{}}
	}
	for row, word := range s.Words {
		columns, weights := s.Codes.Row(row)
		for k, column := range columns {
			all[column].Words++
			weight := s.trueWeight(row, int(column), weights[k])
			end, sign := &all[column].Highest, float32(1)
			if weight < 0 {
				end, sign = &all[column].Lowest, -1
			}
			place := len(*end)
			for place > 0 && sign*(*end)[place-1].Weight < sign*weight {
				place--
			}
			if place < few {
				*end = slices.Insert((*end)[:min(len(*end), few-1)], place, Use{model.Text(word), weight, row})
			}
		}
	}
	return all
}
