package wordeq

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/vectors"
)

const (
	// A copy of an embedding rounded to 8 bits stays above this cosine with its atoms.
	leastCosine = 0.999
	// The rarest 100,000 of spaCy's English vectors are typically 3.4 times shorter than the top ones.
	mostLengthRatio = 4
	// One of them alone may be far shorter still, though never much longer: by up to this logarithm.
	shortOutlier = 2.5
	trustAdvice  = "build a basis from these vectors, or pass --trust-basis if the spaces are aligned"
)

// kinship passes a source on, and stops it at any sign that it comes from another embedding than
// the basis. On such vectors the equations would look fine and mean nothing.
type kinship struct {
	vectors.Source
	encoder       *Encoder
	typicalLength float64

	reproduced map[int32]bool // atoms; a name's later rows need not match its first
	measured   int
	logLengths float64
}

func (k *kinship) Next(ctx context.Context) (vectors.Chunk, error) {
	chunk, err := k.Source.Next(ctx)
	if errors.Is(err, io.EOF) && len(k.reproduced) == 0 {
		return chunk, k.compareLengths()
	}
	for i := 0; i < len(chunk.Words) && err == nil; i++ {
		err = k.examine(chunk, i)
	}
	return chunk, err
}

// examine requires a basis word to reproduce its atom.
func (k *kinship) examine(chunk vectors.Chunk, i int) error {
	own, isAtom := k.encoder.atomOf[chunk.Words[i]]
	if isAtom = isAtom && !k.reproduced[own]; !isAtom && len(k.reproduced) > 0 {
		return nil
	}
	length := simd.Norm(chunk.Vectors.Row(i))
	if length == 0 {
		return nil
	}
	if k.measured, k.logLengths = k.measured+1, k.logLengths+math.Log(length); !isAtom {
		return nil
	}
	_, remainder := k.encoder.space.Split(chunk.Vectors.Slice(i, i+1))
	switch cosine := k.encoder.cosine(remainder.Data, own); {
	case cosine >= leastCosine:
		k.reproduced[own] = true
	case !k.encoder.numbered: // row 7 of one matrix need not be row 7 of another
		return fmt.Errorf("the basis is from another embedding, or a rotated or rescaled copy: %q has cosine %.3f with its own atom; %s",
			chunk.Words[i], cosine, trustAdvice)
	}
	return nil
}

// compareLengths is all that can be done if no basis word came by. It returns io.EOF if they agree.
func (k *kinship) compareLengths() error {
	length := math.Exp(k.logLengths / float64(k.measured))
	luck := math.Exp(shortOutlier / math.Sqrt(float64(k.measured)))
	if max(length/k.typicalLength, k.typicalLength/length/luck) > mostLengthRatio {
		return fmt.Errorf("the basis seems to be from another embedding: its vectors were about %.3g long and these are %.3g; %s",
			k.typicalLength, length, trustAdvice)
	}
	return io.EOF
}
