package basis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/spelling"
)

const (
	// The mean of fewer words or pairs says more about their meaning than their grammar.
	fewestExamples = 10
	// An axis of which the earlier ones leave less than this share is their combination.
	leastNewShare = 1e-2
)

// recipe is a name, and a way to the direction: nil if the vocabulary has too few examples.
type recipe struct {
	name      string
	direction func(v vocabulary) []float32
}

var recipes = []recipe{
	{"C0", commonDirection},
	{capitalization, capitalMean},
	{"POS-NOUN", tagMean("NOUN")},
	{"POS-VERB", tagMean("VERB")},
	{"POS-ADJ", tagMean("ADJ")},
	{"POS-ADV", tagMean("ADV")},
	{"POS-PROPN", tagMean("PROPN")},
	{"POS-NUM", tagMean("NUM")},
	{"PLURAL-NOUN", pairMean(plurals)},
	{"PARTICIPLE", pairMean(participles)},
	{"PAST-TENSE", pairMean(pastTenses)},
}

// addAxes makes the grammar axes and the user's orthonormal, in order, and reports those left out.
func (b *Basis) addAxes(v vocabulary, grammar []recipe, o Options) error {
	recipes := b.ownRecipes(grammar, o)
	var unsupported, crowded []string
	for _, r := range recipes {
		if b.Meta.Axes >= v.vectors.Width/2 {
			crowded = append(crowded, r.name)
			continue
		}
		axis, earlier := r.direction(v), NewProjector(b.Mean, b.Atoms)
		if simd.Normalize(axis) == 0 || earlier.projectOut(axis) < leastNewShare {
			unsupported = append(unsupported, r.name)
			continue
		}
		earlier.projectOut(axis) // a second pass removes the first one's rounding
		b.Add(r.name, axis)
		b.Meta.Axes++
	}
	if len(unsupported) > 0 {
		o.Notice("axes left out, since too few words show them: " + strings.Join(unsupported, ", "))
	}
	if len(crowded) > 0 {
		o.Notice(fmt.Sprintf("axes left out, to keep half of the %d dimensions for words: %s", v.vectors.Width, strings.Join(crowded, ", ")))
	}
	for _, a := range o.Axes {
		if !slices.Contains(b.Labels, a.Name) {
			return fmt.Errorf("the axis %s cannot be made: its words are absent, or the other axes leave no room for it", a.Name)
		}
	}
	return nil
}

// sum returns Σ weights[i]·(vector rows[i]).
func (v vocabulary) sum(rows []int32, weights []float32) []float32 {
	total := make([]float32, v.vectors.Stride)
	simd.Combine(total, v.vectors.Data, rows, weights)
	return total
}

// classMean points to the mean of some words. All words together have no direction.
func (v vocabulary) classMean(member func(word string) bool) []float32 {
	rows := slices.DeleteFunc(simd.Sequence(len(v.words)), func(i int32) bool { return !member(v.words[i]) })
	if min(len(rows), len(v.words)-len(rows)) < fewestExamples {
		return nil
	}
	return v.sum(rows, slices.Repeat([]float32{1}, len(rows)))
}

func capitalMean(v vocabulary) []float32 {
	if !IsCased(v.words) {
		return nil
	}
	return v.classMean(spelling.IsCapitalised)
}

func tagMean(pos string) func(vocabulary) []float32 {
	return func(v vocabulary) []float32 {
		return v.classMean(func(word string) bool { return v.tags[word].pos == pos })
	}
}

// pairMean points from the base forms of a list to their inflections.
func pairMean(list string) func(vocabulary) []float32 {
	return func(v vocabulary) []float32 {
		var rows []int32
		for pair := range strings.FieldsSeq(list) {
			base, inflected, _ := strings.Cut(pair, ":")
			from, hasBase := v.rows[base]
			to, hasInflected := v.rows[inflected]
			if hasBase && hasInflected {
				rows = append(rows, from, to)
			}
		}
		if len(rows)/2 < fewestExamples {
			return nil
		}
		return v.sum(rows, slices.Repeat([]float32{-1, 1}, len(rows)/2))
	}
}
