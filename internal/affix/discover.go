package affix

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/model"
)

const (
	// Rules are sought among so many of the most frequent words, since pairs grow faster than words.
	searchedWords = 50_000
	// A rule is judged by about this many of its pairs,
	judgedPairs = 300
	// of which so many, and this share, must be related: have a cosine over relatedCosine.
	leastPairs    = 15
	leastShare    = 0.5
	relatedCosine = 0.4
	// Its agreement is the median cosine of a related pair's step with the mean step of the others.
	leastAgreement = 0.35
	// Swaps of endings are far more numerous than plain additions, and more often agree by accident.
	leastSwapAgreement = 0.5
	// A longer ending is that of a derived word, such as modificación, however frequent it is.
	longestLemmaEnding = 3
	// A prefix or infix of up to so many letters may come with a swap of endings that are as short.
	longestCompoundPart = 2
	// A prefix leads from a real base only if that is the more frequent word in this share of its pairs.
	leastBaseFirst = 0.3

	chunkStems = 4096
)

// Words is a vocabulary, the most frequent word first, with its centred unit vectors. An empty word plays no part.
type Words struct {
	Words   []string
	Vectors simd.Rows[float32]
}

// pair is the rows of a base and of a word.
type pair struct{ base, word int32 }

// rule is a change of spelling, with the mean of the steps that it takes.
type rule struct {
	model.Rule
	step []float32
}

func (w Words) vector(row int32) []float32 { return w.Vectors.Row(int(row)) }

func (w Words) cosine(p pair) float64 { return simd.Dot(w.vector(p.base), w.vector(p.word)) }

// meanStep returns the mean of word − base.
func (w Words) meanStep(pairs []pair) []float32 {
	rows, weights, share := make([]int32, 0, 2*len(pairs)), make([]float32, 0, 2*len(pairs)), 1/float32(len(pairs))
	for _, p := range pairs {
		rows, weights = append(rows, p.base, p.word), append(weights, -share, share)
	}
	step := make([]float32, w.Vectors.Stride)
	simd.Combine(step, w.Vectors.Data, rows, weights)
	return step
}

// discover returns the rules that the vectors bear out, in the order of their labels.
func (w Words) discover() []rule {
	pairs := proposals(w.Words[:min(len(w.Words), searchedWords)])
	maps.DeleteFunc(pairs, func(_ model.Rule, pairs []pair) bool { return len(pairs) < leastPairs })
	proposed := slices.Collect(maps.Keys(pairs))
	rules := parallel.Map(len(proposed), 1, func(k, _ int) rule { return w.judge(proposed[k], pairs[proposed[k]]) })
	rules = slices.DeleteFunc(rules, func(r rule) bool { return r.step == nil })
	slices.SortFunc(rules, func(a, b rule) int { return cmp.Compare(a.Label(), b.Label()) })
	return rules
}

// ended is a word that has some stem.
type ended struct {
	row    int32
	ending int32 // its place in a list of all endings
}

type ending struct {
	text, first string // decomposed; first is its first letter, with any accent
	letters     int
	count       int
}

// proposals returns the pairs of words that each possible rule links. Its endings are decomposed.
// A swap of endings is listed in one direction only.
func proposals(words []string) map[model.Rule][]pair {
	groups, stems, endings := groupByStem(words)
	type key struct{ insertion, from, to int32 }
	type found struct {
		key
		pair
	}
	parts := make([][]found, (len(stems)+chunkStems-1)/chunkStems)
	inserted := make([][]model.Rule, len(parts)) // what each part's keys number from 1
	parallel.Chunks(len(stems), chunkStems, func(from, to int) {
		part := from / chunkStems
		for _, stem := range stems[from:to] {
			group, short := groups[stem], false
			for k, a := range group {
				short = short || endings[a.ending].letters <= longestCompoundPart
				for _, b := range group[k+1:] {
					if endings[a.ending].first != endings[b.ending].first { // or a longer stem shows the pair
						parts[part] = append(parts[part], found{key{0, a.ending, b.ending}, pair{a.row, b.row}})
					}
				}
			}
			if !short {
				continue
			}
			for r, shorter := range insertions(stem) {
				for _, a := range groups[shorter] {
					for _, b := range group {
						if combines(r, endings[a.ending], endings[b.ending]) {
							inserted[part] = append(inserted[part], r)
							parts[part] = append(parts[part], found{key{int32(len(inserted[part])), a.ending, b.ending}, pair{a.row, b.row}})
						}
					}
				}
			}
		}
	})

	swaps, pairs := map[key][]pair{}, map[model.Rule][]pair{}
	for part, all := range parts {
		for _, f := range all {
			if f.insertion == 0 {
				swaps[f.key] = append(swaps[f.key], f.pair)
				continue
			}
			r := inserted[part][f.insertion-1]
			r.From, r.To = endings[f.from].text, endings[f.to].text
			pairs[r] = append(pairs[r], f.pair)
		}
	}
	for k, swapped := range swaps {
		if len(swapped) >= leastPairs {
			pairs[model.Rule{From: endings[k.from].text, To: endings[k.to].text}] = swapped
		}
	}
	return pairs
}

// groupByStem lists the words of each stem, by rising ending, and leaves out the endings that are too rare for a rule.
func groupByStem(words []string) (groups map[string][]ended, stems []string, endings []ending) {
	groups = make(map[string][]ended, 3*len(words))
	places := make(map[string]int32, len(words))
	for _, word := range words {
		for _, text := range splitsOfSpelled(word) {
			place, known := places[text]
			if !known {
				place, places[text] = int32(len(endings)), int32(len(endings))
				endings = append(endings, ending{text: text})
			}
			endings[place].count++
		}
	}
	for k, e := range endings {
		if e.count >= leastPairs {
			endings[k].letters, endings[k].first = letters(e.text), firstLetter(e.text)
		}
	}
	for row, word := range words {
		for stem, text := range splitsOfSpelled(word) {
			if place := places[text]; endings[place].count >= leastPairs {
				group := groups[stem]
				if group == nil {
					stems = append(stems, stem)
				}
				at, _ := slices.BinarySearchFunc(group, place, func(e ended, place int32) int { return cmp.Compare(e.ending, place) })
				groups[stem] = slices.Insert(group, at, ended{int32(row), place})
			}
		}
	}
	return groups, stems, endings
}

func splitsOfSpelled(word string) func(yield func(stem, ending string) bool) {
	if !isSpelled(word) {
		word = ""
	}
	return splits(word, shortestStem)
}

func firstLetter(decomposed string) string {
	for at, r := range decomposed {
		if at > 0 && !isAccent(r) {
			return decomposed[:at]
		}
	}
	return decomposed
}

// combines reports whether a prefix or infix may go with these endings, as in machen and gemacht.
func combines(r model.Rule, from, to ending) bool {
	switch {
	case from.text == "" && to.text == "":
		return true
	case from.first == to.first || max(from.letters, to.letters) > longestCompoundPart:
		return false
	}
	// A prefix with an ending that is only added or dropped is two rules that each stand alone.
	return r.Prefix == "" || from.text != "" && to.text != "" && letters(r.Prefix) <= longestCompoundPart
}

// judge returns a proposed rule, turned so that it leads from the lemma. Its step is nil if the vectors do not bear it out.
func (w Words) judge(r model.Rule, pairs []pair) rule {
	var related []pair
	judged, baseFirst := 0, 0.0
	for k := 0; k < len(pairs); k += max(len(pairs)/judgedPairs, 1) {
		judged++
		if w.cosine(pairs[k]) > relatedCosine {
			related = append(related, pairs[k])
		}
	}
	if len(related) < leastPairs || float64(len(related)) < leastShare*float64(judged) {
		return rule{}
	}
	for _, p := range related {
		if p.base < p.word {
			baseFirst += 1 / float64(len(related))
		}
	}
	inserts := r.Prefix+r.Infix != ""
	from, to := letters(r.From), letters(r.To)
	least := leastAgreement
	if from > 0 && to > 0 || inserts && from+to > 0 {
		least = leastSwapAgreement
	}
	backwards := baseFirst < 0.5
	if max(from, to) > longestLemmaEnding {
		backwards = from > to
	}
	if backwards && !inserts {
		r.From, r.To, from = r.To, r.From, to
		for k, p := range related {
			related[k] = pair{p.word, p.base}
		}
	}
	step := w.meanStep(related)
	if from > longestLemmaEnding || inserts && baseFirst < leastBaseFirst || !(w.agreement(related, step) >= least) {
		return rule{}
	}
	return rule{composed(r), step}
}

// agreement returns the median cosine of a pair's step with the mean step of the other pairs.
func (w Words) agreement(pairs []pair, mean []float32) float64 {
	n, cosines := float64(len(pairs)), make([]float64, len(pairs))
	sumSquared := n * n * simd.Dot(mean, mean)
	for k, p := range pairs {
		squared := 2 - 2*w.cosine(p)
		alongSum := n * (simd.Dot(w.vector(p.word), mean) - simd.Dot(w.vector(p.base), mean))
		cosines[k] = (alongSum - squared) / math.Sqrt(squared*(sumSquared-2*alongSum+squared))
	}
	slices.Sort(cosines)
	return cosines[len(cosines)/2]
}
