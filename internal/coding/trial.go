package coding

import (
	"context"
	"math"
	"slices"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

const (
	// A trial solves the top words so many at a time, and in at most so many samples.
	trialRows, mostSamples = 512, 8
	// It only counts terms, for which a loose gap will do.
	trialTolerance = 1e-2

	// An α is fit if it leaves no more than this share of the words with no term.
	mostEmpty = 0.05
	// A smaller α is slow, and helps only rows that no atom suits.
	leastFittingAlpha = 0.05

	// A hub is a word atom that is in this share of the equations, and in so many times as many as the mean atom.
	hubShare, hubRatio = 0.015, 20
	// Once a basis has a component, this share of those limits holds. In such tables the words past the
	// top ones use hubs far more than a trial shows.
	laterHubs = 0.6
	// A sample rules hubs out if the most used atom is so many standard errors short of one, and shows one if it is so many over.
	clearlyUnder, clearlyOver = 1.5, 3
)

// try solves samples of the top words on a new basis that has forms. It always runs on the CPU, so that a basis does not
// depend on the backend. It takes the rows that the basis was built from. It sets the basis's DefaultAlpha if it needs one,
// and reports whether it has a hub, if one is sought.
func (t *Top) try(ctx context.Context, m *model.Model, rows []int32, seekHub bool) (hasHub bool, err error) {
	encoder, err := load(m, cpu.Backend{}, Problem{Params: lasso.Params{Tolerance: trialTolerance}})
	if err != nil {
		return false, err
	}
	t.tried = encoder // which holds nothing that needs closing
	batch, codes, err := t.solve(ctx, encoder, sampleOf(rows, 0))
	if err != nil {
		return false, err
	}
	if m.Meta.DefaultAlpha = encoder.fittingAlpha(batch, codes); m.Meta.DefaultAlpha > 0 {
		if encoder, err = encoder.At(m.Meta.DefaultAlpha); err == nil {
			_, codes, err = t.solve(ctx, encoder, sampleOf(rows, 0))
		}
	}
	if err != nil || !seekHub {
		return false, err
	}
	return t.hasHub(ctx, encoder, codes, rows)
}

// samples returns how many samples some rows make.
func samples(rows []int32) int { return (len(rows) + trialRows - 1) / trialRows }

// sampleOf returns one of those samples, which spans the rows.
func sampleOf(rows []int32, sample int) (some []int32) {
	for k := sample; k < len(rows); k += samples(rows) {
		some = append(some, rows[k])
	}
	return some
}

// solve returns the problem and the codes of some top words.
func (t *Top) solve(ctx context.Context, encoder *Encoder, rows []int32) (lasso.Batch, matrix.Sparse, error) {
	chunk := vectors.Chunk{Vectors: matrix.Dense{Cols: encoder.Width}}
	for _, row := range rows {
		chunk.Words = append(chunk.Words, t.Words[row])
		chunk.Vectors.Append(t.Vectors[row])
	}
	batch, err := encoder.NewPart(stream.BatchOfChunk(chunk)).Prepare(matrix.NewDense(len(chunk.Words), encoder.Width))
	if err != nil {
		return batch, matrix.Sparse{}, err
	}
	result, err := encoder.Coder.Solve(ctx, batch, encoder.Params)
	return batch, result.Codes, err
}

// fittingAlpha takes a sample's codes at DefaultAlpha. If many are empty, it returns an α that
// gives nearly all of them a term, and otherwise 0.
func (e *Encoder) fittingAlpha(batch lasso.Batch, codes matrix.Sparse) float64 {
	var empty []int
	for i := range codes.Rows() {
		if codes.Offset(i) == codes.Offset(i+1) && simd.Norm(batch.Signals.Row(i)) > 0 {
			empty = append(empty, i)
		}
	}
	if float64(len(empty)) <= mostEmpty*float64(codes.Rows()) {
		return 0
	}
	emptying := make([]float64, len(empty))
	for k, i := range empty {
		emptying[k] = e.Coder.EmptyingAlpha(batch.Signals.Row(i), batch.BarredAtoms(i), lasso.NonNegative)
	}
	slices.Sort(emptying)
	// Little lower than it must be: the words that need it are mostly fragments, and all others gain noise.
	const margin = 0.95
	hardest := min(emptying[int(mostEmpty/2*float64(codes.Rows()))], DefaultAlpha)
	return max(math.Floor(100*margin*hardest)/100, leastFittingAlpha)
}

// hasHub takes the codes of a first sample, and solves more until the answer is clear. Those come from
// the rarer half of the rows, since hubs serve rare words, and still rarer ones may follow the top words.
// An atom that stays just under the limit counts as a hub only where words fit so poorly that α was lowered.
func (t *Top) hasHub(ctx context.Context, encoder *Encoder, codes matrix.Sparse, rows []int32) (_ bool, err error) {
	rarer := rows[len(rows)/2:]
	uses, words, terms := make([]int, codes.Cols), 0, 0
	for sample := 0; err == nil; sample++ {
		for _, atom := range codes.Indices {
			uses[atom]++
		}
		words, terms = words+codes.Rows(), terms+len(codes.Indices)
		limit := max(hubShare*float64(words), hubRatio*float64(terms)/float64(len(uses)), 1)
		if encoder.model.Meta.Components > 0 {
			limit *= laterHubs
		}
		errors := (float64(slices.Max(uses)) - limit) / math.Sqrt(limit)
		switch {
		case words >= len(rows) || sample == samples(rarer):
			return errors > 0, nil
		case errors < -clearlyUnder:
			return false, nil
		case errors > clearlyOver || sample == mostSamples:
			return errors > 0 || encoder.model.Meta.DefaultAlpha > 0, nil
		}
		_, codes, err = t.solve(ctx, encoder, sampleOf(rarer, sample))
	}
	return false, err
}
