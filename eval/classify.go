package eval

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/features"
	"github.com/wordeq/wordeq/internal/mem"
	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
)

const (
	// One text in so many of each class is held out, to choose the penalty.
	holdOutEvery = 5
	// Penalties fall by √10 from a hundredth of the texts' total variance, so that the length of
	// the vectors does not matter.
	strongestPenalty = 1e-2
	penaltySteps     = 13
)

// TrainOptions adjust Train. The zero value pools by the mean, silently.
type TrainOptions struct {
	Sum      bool // a text is the sum of its words' vectors, as in the paper
	TFIDF    bool // or else it is weighted as [features.TFIDF] says, with the IDF of the training texts
	Progress func(share float64)
}

// Classifier is a logistic regression for each class against the rest, or one for two classes.
type Classifier struct {
	Classes []string
	Penalty float64 // λ in (mean log loss) + λ‖weights‖²/2
	Trials  []Trial

	table     *features.Table
	weighting features.Weighting
	lines     []*line
}

// Trial is how a penalty did on the held-out part of the training texts.
type Trial struct {
	Penalty  float64 `json:"penalty"`
	Loss     float64 `json:"loss"`
	Accuracy float64 `json:"accuracy"`
}

// Train is [TrainOn] for the vectors of a space.
func Train(ctx context.Context, s *Space, t *Texts, o TrainOptions) (*Classifier, error) {
	return TrainOn(ctx, s.Table(), t, o)
}

// TrainOn fits a classifier. It weakens the penalty for as long as that lowers the log loss on a
// held-out fifth of the texts, and then fits all of them with the best.
func TrainOn(ctx context.Context, table *features.Table, t *Texts, o TrainOptions) (*Classifier, error) {
	kept, held := t.split()
	if len(held) == 0 {
		return nil, fmt.Errorf("%s: no class has %d texts, so none can be held out to choose the penalty", t.Name, holdOutEvery)
	}
	b, err := t.count(ctx, table)
	if err != nil {
		return nil, err
	}
	c := &Classifier{Classes: t.Classes, table: table}
	if o.Sum {
		c.weighting.Pool = features.Sum
	} else if o.TFIDF {
		c.weighting = features.Weighting{Pool: features.TFIDF, IDF: b.IDF()}
	}
	table.Weigh(b, c.weighting)
	r := regression{x: newInputs(table, b.Sparse), classes: t.classes}
	if r.moments, err = newMoments(ctx, table, b.Sparse, r.x); err != nil {
		return nil, err
	}
	spread := floats.Sum(r.variance)
	if !(spread > 1e-10*floats.Dot(r.mean, r.mean)) {
		return nil, fmt.Errorf("%s: all its texts have the same vector", t.Name)
	}
	for class := range c.Classes {
		if class > 0 || len(c.Classes) > 2 {
			c.lines = append(c.lines, &line{class: class, weights: make([]float32, simd.Pad(len(table.Labels)))})
		}
	}
	r.x.arrange(kept)
	least, guesses := math.Inf(1), c.lines
	for step := range penaltySteps {
		observe.Optional(o.Progress)(float64(step) / penaltySteps)
		penalty := spread * strongestPenalty * math.Pow(10, -float64(step)/2)
		lines, err := r.fitAll(ctx, guesses, objective{kept, penalty, trialTolerance})
		if err != nil {
			return nil, err
		}
		trial := Trial{Penalty: penalty}
		trial.Loss, trial.Accuracy = r.judge(lines, held)
		c.Trials = append(c.Trials, trial)
		if trial.Loss >= least {
			break
		}
		guesses = onward(c.lines, lines)
		c.lines, c.Penalty, least = lines, penalty, trial.Loss
	}
	all := simd.Sequence(len(t.texts))
	r.x.arrange(all)
	c.lines, err = r.fitAll(ctx, c.lines, objective{all, c.Penalty, finalTolerance})
	return c, err
}

func (t *Texts) count(ctx context.Context, table *features.Table) (features.Bags, error) {
	b, err := table.Count(ctx, t.texts)
	if err == nil && len(b.Data) == 0 {
		err = fmt.Errorf("%s: none of its words is known", t.Name)
	}
	return b, err
}

// onward guesses the lines of the next penalty, which go on as the last step went.
func onward(before, now []*line) (next []*line) {
	for k, l := range now {
		guess := &line{l.class, slices.Clone(l.weights), 2*l.intercept - before[k].intercept}
		for j, w := range before[k].weights {
			guess.weights[j] += l.weights[j] - w
		}
		next = append(next, guess)
	}
	return next
}

// split holds out the same texts on every run.
func (t *Texts) split() (kept, held []int32) {
	seen := make([]int, len(t.Classes))
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(t.classes)) {
		seen[t.classes[i]]++
		if seen[t.classes[i]]%holdOutEvery == 0 {
			held = append(held, int32(i))
		} else {
			kept = append(kept, int32(i))
		}
	}
	slices.Sort(kept) // for the memory's sake
	return kept, held
}

// fitAll returns new lines, each fitted from where the old one lies.
func (r regression) fitAll(ctx context.Context, from []*line, o objective) ([]*line, error) {
	lines, scaling := make([]*line, len(from)), r.scaling(o.penalty)
	return lines, cmp.Or(parallel.Map(len(from), 1, func(k, _ int) error {
		lines[k] = &line{from[k].class, slices.Clone(from[k].weights), from[k].intercept}
		return r.fit(ctx, lines[k], o, scaling)
	})...)
}

// judge returns the mean log loss and the accuracy on some texts.
func (r regression) judge(lines []*line, texts []int32) (loss, accuracy float64) {
	// Class 0 of two has no line, and wins where the other's log odds are not above 0.
	logOdds, best, winners := make([]float32, len(texts)), make([]float32, len(texts)), make([]int, len(texts))
	for _, l := range lines {
		inner := r.x.inward(l.weights)
		r.x.texts.dots(logOdds, inner.Data, texts)
		mem.Put(inner)
		slopes := slices.Clone(logOdds)
		for k := 0; k < len(texts); k += cachedTexts {
			part, _ := r.logLosses(slopes[k:], l, texts[k:min(k+cachedTexts, len(texts))])
			loss += part
		}
		for k := range texts {
			logOdds[k] += float32(l.intercept)
			if l.class == 0 || logOdds[k] > best[k] {
				best[k], winners[k] = logOdds[k], l.class
			}
		}
	}
	for k, i := range texts {
		if winners[k] == r.classes[i] {
			accuracy++
		}
	}
	return loss / float64(len(texts)), accuracy / float64(len(texts))
}

// Test returns the accuracy on all the texts, of which those with a known word are covered, and
// the share of their words that are known.
func (c *Classifier) Test(ctx context.Context, t *Texts) (score Score, known float64, err error) {
	if !slices.Equal(t.Classes, c.Classes) {
		return score, 0, fmt.Errorf("%s was read without the classes of the training texts", t.Name)
	}
	b, err := t.count(ctx, c.table)
	if err != nil {
		return score, 0, err
	}
	covered, known := b.Coverage()
	c.table.Weigh(b, c.weighting)
	_, accuracy := regression{x: newInputs(c.table, b.Sparse), classes: t.classes}.judge(c.lines, simd.Sequence(len(t.texts)))
	return Score{Set: t.Name, Covered: covered, Total: len(t.texts), Accuracy: &accuracy}, known, nil
}
