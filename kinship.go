package wordeq

import (
	"fmt"
	"math"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

const (
	// A copy of an embedding rounded to 8 bits stays above this cosine with its atoms.
	leastCosine = 0.999
	// Rare words are often a few times shorter or longer than frequent ones.
	mostLengthRatio = 4
	trustAdvice     = "build a basis from these vectors, or pass --trust-basis if the spaces are aligned"
)

// kinship is the evidence that a basis and some vectors come from one embedding.
// On any other, the equations would look fine and mean nothing.
type kinship struct {
	atomsSeen, vectors int
	logLengths         float64
}

// examine requires each basis word in a batch to reproduce its atom.
func (k *kinship) examine(chunk vectors.Chunk, batch lasso.Batch, atoms matrix.Dense) error {
	for i, own := range batch.Barred {
		length := simd.Norm(chunk.Vectors.Row(i))
		if length == 0 {
			continue
		}
		k.vectors, k.logLengths = k.vectors+1, k.logLengths+math.Log(length)
		if own == lasso.None {
			continue
		}
		k.atomsSeen++
		y := batch.Signals.Row(i)
		if cosine := simd.Dot(y, atoms.Row(int(own))) / simd.Norm(y); !(cosine >= leastCosine) {
			return fmt.Errorf("the basis is from another embedding, or a rotated or rescaled copy: %q has cosine %.3f with its own atom; %s",
				chunk.Words[i], cosine, trustAdvice)
		}
	}
	return nil
}

func (k *kinship) add(other kinship) {
	k.atomsSeen, k.vectors, k.logLengths = k.atomsSeen+other.atomsSeen, k.vectors+other.vectors, k.logLengths+other.logLengths
}

// verdict falls back on lengths if no basis word came by.
func (k *kinship) verdict(typicalLength float64) error {
	length := math.Exp(k.logLengths / float64(k.vectors))
	if k.atomsSeen == 0 && max(length/typicalLength, typicalLength/length) > mostLengthRatio {
		return fmt.Errorf("the basis seems to be from another embedding: its vectors were about %.3g long and these are %.3g; %s",
			typicalLength, length, trustAdvice)
	}
	return nil
}
