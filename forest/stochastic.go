package forest

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/internal/dictionary"
	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// The matrix is cut into stripes × stripes blocks. Those on one diagonal share no row or
	// column, so up to this many cores work at once, and their number changes nothing.
	stripes = 16
	// A round draws this share of the number of nonzero entries. A small matrix has less to average
	// the noise over, and time to spare, so it gets up to mostDrawShare.
	drawShare, mostDrawShare, enoughDraws = 0.5, 8, 1e7
	// For this share of the run a step is the inverse of its curvature, and there is no prox, which
	// would stop new codes from growing. Then steps fall to nothing.
	warmUp = 0.4
	// About the first length of an atom. Short ones soon forget their start.
	firstLength = 0.5
	// The atoms' span holds about this share of ‖X‖.
	spanShare = 0.25
)

// stochasticTrainer is the slides' method: draw entries in proportion to their size, step their
// contexts' rows of D and their word's code, and apply the prox. A ridge τ‖D‖² takes the place of
// the unit ball.
//
// Such draws never meet a zero, and one code for all words fits them well. So of
// ‖X − AD‖² = ‖X‖² − 2 Σ x·(a·d) + ‖AD‖², they stand only for the middle term. The last, which holds
// the zeros, is taken exactly from each block's two Gram matrices.
type stochasticTrainer struct {
	Settings
	byStripe []matrix.Sparse // X's columns c that leave this remainder, renumbered c/stripes
	spacing  float32         // the sum of entries that one draw stands for
	energy   float64         // ‖X‖²
	ridge    float64         // τ, which near unit length pulls as hard as the penalty pushes
}

func newStochasticTrainer(x matrix.Sparse, s Settings) *stochasticTrainer {
	t := &stochasticTrainer{Settings: s, byStripe: make([]matrix.Sparse, stripes), energy: simd.Dot(x.Data, x.Data), ridge: s.Alpha * float64(x.Rows())}
	sum := 0.0
	for w := range x.Rows() {
		contexts, values := x.Row(w)
		for k, c := range contexts {
			t.byStripe[c%stripes].Add(c/stripes, values[k])
			sum += float64(values[k])
		}
		for i := range t.byStripe {
			t.byStripe[i].EndRow()
		}
	}
	entries := float64(len(x.Data))
	t.spacing = float32(sum / min(max(drawShare*entries, enoughDraws), mostDrawShare*entries))
	return t
}

func (t *stochasticTrainer) advance(ctx context.Context, s *state, round int) (float64, error) {
	words, width := t.byStripe[0].Rows(), len(t.Forest)
	if round == 1 {
		s.codes = matrix.NewDense(words, width)
		s.contexts = random(words, width, float32(firstLength*math.Sqrt(3/float64(words))), rand.NewPCG(t.Seed, 0))
	}
	codes, contexts, gains := deal(s.codes), deal(s.contexts), make([]float64, stripes)
	for diagonal := 0; diagonal < stripes && ctx.Err() == nil; diagonal++ {
		done := (round-1)*stripes + diagonal
		progress := float64(done) / float64(t.Rounds*stripes)
		parallel.Chunks(min(stripes, words), 1, func(i, _ int) {
			if j := (i + diagonal) % stripes; j < words {
				rng := rand.New(rand.NewPCG(t.Seed, uint64(1+done*stripes+i)))
				gains[i] += t.visit(codes[i], contexts[j], i, j, progress, rng)
			}
		})
	}
	s.codes, s.contexts = gather(codes, words), gather(contexts, words)
	penalties := dictionary.Penalty(t.params(), linear.Compress(s.codes)) + t.ridge*simd.Dot(s.contexts.Data, s.contexts.Data)
	return (t.energy - floats.Sum(gains) + penalties) / float64(words), nil
}

// visit steps the codes of stripe i and the contexts of stripe j, on their share of half the
// objective. It returns how much of ‖X‖² they explained in that block, as the draws estimate it.
func (t *stochasticTrainer) visit(codes, contexts matrix.Dense, i, j int, progress float64, rng *rand.Rand) (gain float64) {
	codeGram, contextGram := linear.Cross(codes, codes), linear.Cross(contexts, contexts)
	gain = -simd.Dot(codeGram.Data, contextGram.Data)
	for k := range codeGram.Rows {
		codeGram.Row(k)[k] += float32(t.ridge) / stripes
	}
	// A Gram matrix's norm bounds the curvature. While they are small, those of a trained model stand in.
	rate := min(1, (1-progress)/(1-warmUp))
	unit := math.Sqrt(float64(codes.Cols)) / stripes
	codeRate := float32(rate / max(simd.Norm(contextGram.Data), unit))
	contextRate := float32(rate / max(simd.Norm(codeGram.Data), t.energy*spanShare*spanShare/(stripes*stripes)/unit))
	codePush, contextPush := linear.Times(codes, contextGram), linear.Times(contexts, codeGram)

	// Codes are pulled toward the contexts as they were, else early words would drag later ones along.
	before, rows := simd.PadRows(contexts.Data, contexts.Cols), simd.PadRows(contexts.Data, contexts.Cols)
	space := simd.NewRows[float32](4, codes.Cols)
	code, pull, zero, scratch := space.Row(0), space.Row(1), space.Row(2), space.Row(3)
	var drawn []int32
	var weights []float32
	first, contextStep := []int32{0}, []float32{-contextRate * t.spacing}
	for w := range codes.Rows {
		drawn = t.draw(drawn[:0], i+w*stripes, j, rng)
		for len(weights) < len(drawn) {
			weights = append(weights, -t.spacing)
		}
		copy(code, codes.Row(w))
		simd.Subtract(pull, zero, before, drawn, weights)
		gain += 2 * simd.Dot(code, pull)
		for _, c := range drawn {
			simd.Subtract(rows.Row(int(c)), rows.Row(int(c)), space, first, contextStep)
		}
		for k, push := range codePush.Row(w) {
			code[k] += codeRate * (pull[k] - push)
		}
		if progress > warmUp {
			t.Forest.ProxIn(scratch, code, codeRate*float32(t.Alpha/2)/stripes)
		}
		copy(codes.Row(w), code)
	}
	for c := range contexts.Rows {
		for k, push := range contextPush.Row(c) {
			contexts.Row(c)[k] = rows.Row(c)[k] - contextRate*push
		}
	}
	return gain
}

// draw picks a word's contexts in a stripe. Evenly spaced draws from a random start are in
// proportion to size, and need no table.
func (t *stochasticTrainer) draw(drawn []int32, word, stripe int, rng *rand.Rand) []int32 {
	contexts, values := t.byStripe[stripe].Row(word)
	untilDraw := t.spacing * rng.Float32()
	for k, value := range values {
		for untilDraw -= value; untilDraw < 0; untilDraw += t.spacing {
			drawn = append(drawn, contexts[k])
		}
	}
	return drawn
}

// deal copies the rows of m into stripes, by their remainders.
func deal(m matrix.Dense) []matrix.Dense {
	hands := slices.Repeat([]matrix.Dense{{Cols: m.Cols}}, stripes)
	for i := range m.Rows {
		hands[i%stripes].Append(m.Row(i))
	}
	return hands
}

// gather undoes deal.
func gather(hands []matrix.Dense, rows int) matrix.Dense {
	m := matrix.NewDense(rows, hands[0].Cols)
	for i := range rows {
		copy(m.Row(i), hands[i%stripes].Row(i/stripes))
	}
	return m
}
