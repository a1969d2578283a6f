package basis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/simd"
)

// Names returns the words whose vectors Build needs in Named.
func (o Options) Names() []string {
	names := slices.Clone(o.Words)
	for _, a := range o.Axes {
		names = slices.Concat(names, a.To, a.From)
	}
	return names
}

func (o Options) has(word string) bool { return simd.Norm(o.Named[word]) > 0 }

// addListed makes an atom of each of o.Words, in order, less the axes of a space.
func (b *Basis) addListed(space *Projector, o Options) error {
	if absent := slices.DeleteFunc(slices.Clone(o.Words), o.has); len(absent) > 0 {
		return fmt.Errorf("%d of the %d basis words are not in the vectors, or are outliers or zero: %.200s", len(absent), len(o.Words), strings.Join(absent, ", "))
	}
	atom, seen := make([]float32, space.axes.Stride), map[string]bool{}
	for _, word := range o.Words {
		b.centre(atom, o.Named[word])
		switch {
		case seen[word]:
			return fmt.Errorf("the basis word %q is listed twice", word)
		case !space.toAtom(atom):
			return fmt.Errorf("the axes leave nothing of the basis word %q", word)
		}
		seen[word] = true
		b.Add(word, atom)
	}
	return nil
}
