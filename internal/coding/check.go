package coding

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/vectors"
)

const (
	// The rarest 100,000 of spaCy's English vectors are typically 3.4 times shorter than the top ones.
	mostLengthRatio = 4
	// One of them alone may be far shorter still, though never much longer: by up to this logarithm.
	shortOutlier = 2.5
	// In a model whose atoms are no words, so many of its words are compared with their codes.
	mostKnownRows = 3000
	// The sample has from this many rows to twice as many. Half of it is enough to judge their fit.
	sampleRows = 32
	// Rows must come this share of the way from a random direction's fit to a basis word's.
	leastFit = 0.15
	// If a basis word's best cosine beats a random direction's by less, the fit shows nothing.
	leastContrast = 0.08
	// A word of a fine-tuned copy usually keeps this cosine with its atom. In another embedding it has about 0.
	leastTunedCosine = 0.5
)

// ErrForeignBasis is the error for vectors of another embedding than their basis. Their equations
// would look fine and mean nothing.
var ErrForeignBasis = errors.New("the basis was built from other vectors")

// Trust says what to do about vectors that do not belong to the basis.
type Trust int

// The levels of trust.
const (
	Refuse      Trust = iota // they are an error
	Tolerate                 // they get a notice, unless they are close to the basis's own
	SameVectors              // there can be none, since the basis was just built from them
)

// basisCheck watches rows for any sign that they do not belong to the basis. The proof is that basis words
// reproduce their atoms or, since no word can reproduce a learned atom or a topic, that the model's codes fit
// their words. Where no such word comes, it judges a sample by its lengths and its fit.
type basisCheck struct {
	encoder  *Encoder
	trust    Trust
	notice   func(string)
	checkRow func(row int, raw []float32) error

	awaited map[string]int32 // the atom, or else the row, of each such word that has yet to come; a name's later rows need not match
	proven  bool

	sample       [][]float32 // every stride-th row that is not zero
	seen, stride int
}

func (e *Encoder) newCheck(trust Trust, notice func(string)) *basisCheck {
	m := e.model
	c := &basisCheck{encoder: e, trust: trust, notice: notice, checkRow: e.Checker(), stride: 1}
	switch {
	case m.Kind().HasWordAtoms() && (!e.numbered || m.Meta.Numbered): // a row's number is no word, and looking it up would be serial work
		c.awaited = maps.Clone(e.atomOf())
	case !e.numbered:
		c.awaited = spelling.Places(m.Words[:min(len(m.Words), mostKnownRows)])
	}
	return c
}

// needs returns a test of whether a word's vector is evidence, which any goroutine may call.
func (c *basisCheck) needs() func(word string) bool {
	awaited := maps.Clone(c.awaited)
	return func(word string) bool {
		_, needed := awaited[word]
		return needed
	}
}

// See looks at the numbers of a bounded count of rows, however many pass.
func (c *basisCheck) See(chunk vectors.Chunk) error {
	for i := 0; i < len(chunk.Words) && len(c.awaited) > 0; i++ {
		if err := c.prove(chunk.Words[i], chunk.Vectors.Row(i)); err != nil {
			return c.reject(err)
		}
	}
	for i := 0; i < len(chunk.Words) && !c.proven; i++ {
		c.seen++
		if c.seen%c.stride == 0 {
			c.keep(chunk.Vectors.Row(i))
		}
	}
	return nil
}

// reject takes the evidence against the vectors, which may be nil, and ends the check.
func (c *basisCheck) reject(evidence error) error {
	if evidence == nil {
		return nil
	}
	err := fmt.Errorf("%w: %w", ErrForeignBasis, evidence)
	if c.trust == Refuse {
		return err
	}
	c.notice(err.Error() + "; unless the two spaces are aligned, the equations mean nothing, however much they explain")
	c.awaited, c.proven = nil, true
	return nil
}

func (c *basisCheck) prove(word string, raw []float32) error {
	e := c.encoder
	own, awaited := c.awaited[word]
	if !awaited || simd.Norm(raw) == 0 {
		return nil
	}
	delete(c.awaited, word)
	if !e.model.Kind().HasWordAtoms() {
		c.proven = true
		if c.checkRow(int(own), raw) != nil {
			return fmt.Errorf("the stored code of %q does not fit its vector, as in another embedding", word)
		}
		return nil
	}
	switch cosine := e.cosine(e.Split(raw).Signal, own); {
	case cosine >= leastCosine, cosine >= leastTunedCosine && c.trust == Tolerate && !e.numbered:
		c.proven = true
	case e.numbered: // row 7 of one matrix need not be row 7 of another
	case cosine >= leastTunedCosine:
		return fmt.Errorf("%q is %.1f° from its own atom, as in a fine-tuned or rescaled copy", word, math.Acos(cosine)*180/math.Pi)
	default:
		return fmt.Errorf("%q has cosine %.2f with its own atom, as in another embedding or a rotated copy", word, cosine)
	}
	return nil
}

// keep adds a row to the sample, which it thins when full, so that it spans the whole input.
func (c *basisCheck) keep(raw []float32) {
	if simd.Norm(raw) == 0 {
		return
	}
	c.sample = append(c.sample, slices.Clone(raw))
	if len(c.sample) == 2*sampleRows {
		for i := range sampleRows {
			c.sample[i] = c.sample[2*i+1]
		}
		c.sample = c.sample[:sampleRows]
		c.stride *= 2
	}
}

// End judges the sample, unless there was proof.
func (c *basisCheck) End() error {
	if c.proven || len(c.sample) == 0 {
		return nil
	}
	return c.reject(c.judgeSample())
}

func (c *basisCheck) judgeSample() error {
	if err := c.compareLengths(); err != nil {
		return err
	}
	const unchecked = "no basis word is among the vectors, and %s, so only their lengths show that they belong to the basis"
	if len(c.sample) < sampleRows/2 {
		c.notice(fmt.Sprintf(unchecked, "they are too few to judge by their fit"))
		return nil
	}
	rows, random, words := c.bestCosines()
	switch {
	case words-random < leastContrast:
		c.notice(fmt.Sprintf(unchecked, "its atoms fit any direction about as well as a word"))
	case rows < random+leastFit*(words-random):
		return fmt.Errorf("these fit it no better than random directions do, as in another embedding (their nearest atom has cosine %.2f, against %.2f by chance and %.2f for a basis word)",
			rows, random, words)
	}
	return nil
}

func (c *basisCheck) compareLengths() error {
	logLengths, count := 0.0, float64(len(c.sample))
	for _, raw := range c.sample {
		logLengths += math.Log(simd.Norm(raw))
	}
	length, typical := math.Exp(logLengths/count), c.encoder.model.Meta.TypicalLength
	allowance := math.Exp(shortOutlier / math.Sqrt(float64(c.seen)))
	if max(length/typical, typical/length/allowance) > mostLengthRatio {
		return fmt.Errorf("those were about %.3g long and these are %.3g, as in another embedding or a rescaled copy", typical, length)
	}
	return nil
}

// bestCosines returns the median cosine with the nearest atom: of the sample, of random directions,
// and of basis words. The mean's direction is left out, as all rows would share what centring adds.
func (c *basisCheck) bestCosines() (rows, random, words float64) {
	e := c.encoder
	noise, atoms, own := linear.Gaussian(sampleRows, e.atoms.Cols, rand.NewPCG(1, 1)), make([][]float32, sampleRows), make([][]int32, sampleRows)
	directions := make([][]float32, sampleRows)
	for i := range sampleRows {
		j := e.forms + i*(e.atoms.Rows-e.forms)/sampleRows
		directions[i], atoms[i], own[i] = noise.Row(i), e.atoms.Row(j), []int32{int32(j)}
	}
	mean := slices.Clone(e.model.Mean)
	simd.Normalize(mean)
	space := &Space{e.model, e.axes, e.projector.Centred().Without(mean)}
	return e.medianCosine(space, c.sample, nil), e.medianCosine(space, directions, nil), e.medianCosine(space, atoms, own)
}

func (e *Encoder) medianCosine(space *Space, rows [][]float32, barred [][]int32) float64 {
	cosines := parallel.Map(len(rows), 1, func(i, _ int) float64 {
		signal := space.Split(rows[i]).Signal
		simd.Normalize(signal)
		return e.Coder.EmptyingAlpha(signal, lasso.Batch{Barred: barred}.BarredAtoms(i), lasso.L1) / 2
	})
	slices.Sort(cosines)
	return cosines[len(cosines)/2]
}
