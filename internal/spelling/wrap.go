package spelling

import (
	"strings"
	"unicode/utf8"
)

// Wrap joins parts into lines that are shorter than width, and indents all but the first. A width of
// 0 gives one line.
func Wrap(parts []string, width int) []string {
	if width == 0 {
		return []string{strings.Join(parts, " ")}
	}
	lines := []string{parts[0]}
	for _, part := range parts[1:] {
		if last := &lines[len(lines)-1]; utf8.RuneCountInString(*last+part) < width {
			*last += " " + part
		} else {
			lines = append(lines, "    "+strings.TrimSpace(part))
		}
	}
	return lines
}
