package basis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/textfile"
)

// Axis is a direction of the user's own: the mean of some words, or of the steps within some pairs.
type Axis struct {
	Name string
	To   []string
	From []string // nil, or the other half of each pair
}

// ReadAxes reads lines such as "COLOUR: red green blue" and "GENDER: man:woman king:queen".
// Tabs, commas and semicolons also separate, and an axis may go on over several lines.
func ReadAxes(ctx context.Context, path string) ([]Axis, error) {
	return textfile.Read(ctx, path, func(text string) (axes []Axis, err error) {
		widths := map[string][]int{}
		for i, line := range textfile.Lines(text) {
			fields := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\u00a0,;|\"", r) })
			if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
				continue
			}
			name, items, err := cutAxisName(fields)
			k := slices.IndexFunc(axes, func(a Axis) bool { return a.Name == name })
			if k < 0 {
				k, axes = len(axes), append(axes, Axis{Name: name})
			}
			if err == nil {
				err = axes[k].add(items)
			}
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", i+1, err)
			}
			widths[name] = append(widths[name], len(items))
		}
		for _, a := range axes {
			if w := widths[a.Name]; a.From == nil && len(w) > 1 && slices.Min(w) == 2 && slices.Max(w) == 2 {
				return nil, fmt.Errorf("%s has two words a line; write pairs as %s:%s, or a list on one line", a.Name, a.To[0], a.To[1])
			}
		}
		if len(axes) == 0 {
			return nil, errors.New("the file has no axis")
		}
		return axes, nil
	})
}

// cutAxisName insists on a sign of a name, since a title would otherwise pass for a list of words.
func cutAxisName(fields []string) (name string, items []string, err error) {
	name, items = strings.TrimRight(fields[0], ":="), fields[1:]
	marked := name != fields[0] || name == strings.ToUpper(name) || strings.Contains(strings.Join(items, ""), ":")
	if len(items) > 0 && (items[0] == ":" || items[0] == "=") {
		items, marked = items[1:], true
	}
	if !marked || name == "" || strings.Contains(name, ":") || len(items) == 0 {
		return "", nil, errors.New(`a line is a name and then words or pairs, as in "GENDER: man:woman king:queen"; start a title or header with #`)
	}
	return strings.ToUpper(name), items, nil
}

func (a *Axis) add(items []string) error {
	for _, item := range items {
		from, to, isPair := strings.Cut(item, ":")
		switch {
		case isPair && (from == "" || to == ""):
			return fmt.Errorf("%q is half a pair; write one with no spaces, as in man:woman", item)
		case isPair:
			a.From, a.To = append(a.From, from), append(a.To, to)
		default:
			a.To = append(a.To, item)
		}
		if a.From != nil && len(a.From) != len(a.To) {
			return fmt.Errorf("%s mixes words and pairs", a.Name)
		}
	}
	return nil
}

// ownRecipes returns the recipes with the user's axes: in the place of their namesakes, or last.
func (b *Basis) ownRecipes(all []recipe, o Options) []recipe {
	all = slices.Clone(all)
	for _, a := range o.Axes {
		r := recipe{a.Name, func(v vocabulary) []float32 { return b.ownDirection(a, v.vectors.Stride, o) }}
		if k := slices.IndexFunc(all, func(other recipe) bool { return other.name == a.Name }); k >= 0 {
			all[k] = r
		} else {
			all = append(all, r)
		}
	}
	return all
}

func (b *Basis) ownDirection(a Axis, stride int, o Options) []float32 {
	sum, unit := make([]float32, stride), make([]float32, stride)
	var absent []string
	for i := range a.To {
		words := []string{a.To[i]}
		if i < len(a.From) {
			words = append(words, a.From[i])
		}
		if lacking := slices.DeleteFunc(slices.Clone(words), o.has); len(lacking) > 0 {
			absent = append(absent, lacking...)
			continue
		}
		for side, word := range words {
			b.centre(unit, o.Named[word])
			linear.AddDense(sum, float32(1-2*side), unit)
		}
	}
	if len(absent) > 0 {
		o.Notice(fmt.Sprintf("the axis %s goes without %d words that are not in the vectors: %.200s", a.Name, len(absent), strings.Join(absent, ", ")))
	}
	return sum
}
