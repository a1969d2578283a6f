package plots

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
)

var guideText = map[Guide]string{Fork: "├ ", End: "└ ", Stem: "│ ", Gap: "  "}

// Text returns a line for each node, safe for a terminal. With colour, each weight has a shaded box.
func (d *Trees) Text(colour bool) string {
	heads, widest := map[model.Text]string{}, 0
	for _, tree := range d.trees {
		for _, node := range tree {
			for _, guide := range node.Guides {
				heads[node.Label] += guideText[guide]
			}
			heads[node.Label] += spelling.Printable(string(node.Label))
			widest = max(widest, utf8.RuneCountInString(heads[node.Label]))
		}
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%*s", widest, "")
	for _, word := range d.words {
		fmt.Fprintf(&out, "  %6s ", word)
	}
	out.WriteString("  highest words | lowest words\n")
	for _, tree := range d.trees {
		for _, node := range tree {
			fmt.Fprintf(&out, "%-*s", widest, heads[node.Label])
			for i, word := range d.words {
				out.WriteString(" " + d.cell(d.weights[i][string(node.Label)], max(utf8.RuneCountInString(word), 6), colour))
			}
			out.WriteString("  " + strings.TrimSpace(name(node.Highest)+" | "+name(node.Lowest)) + "\n")
		}
	}
	return out.String()
}

func (d *Trees) cell(weight float32, width int, colour bool) string {
	text := fmt.Sprintf(" %+*.2f ", width, weight)
	if weight == 0 {
		return fmt.Sprintf(" %*s ", width, "·")
	} else if !colour {
		return text
	}
	// The 6 × 6 × 6 cube of colours, which more terminals have than 24 bits.
	step := func(level uint8) int { return max((int(level)-35)/40, 0) }
	fill, ink := d.shade(weight)
	return fmt.Sprintf("\x1b[48;5;%d;38;5;%dm%s\x1b[0m", 16+36*step(fill.R)+6*step(fill.G)+step(fill.B), 16+43*step(ink.R), text)
}
