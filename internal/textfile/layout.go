package textfile

import "strings"

// Cells returns the cells of a line that are not empty. Where spaces separate them, so do tabs
// and the no-break spaces of text that was copied from a page.
func Cells(line string, separator rune) []string {
	if isBlank(line) {
		return nil
	}
	if separator == ' ' {
		line = strings.ReplaceAll(strings.ReplaceAll(line, "\t", " "), "\u00a0", " ")
	}
	return cells(line, separator)
}

// Layout returns the separator and the shape of row that fit most of the first lines.
func Layout[Shape any](lines []string, shapes []Shape, fits func(shape Shape, cells []string) bool) (separator rune, shape Shape) {
	type layout struct {
		separator rune
		shape     Shape
	}
	var layouts []layout
	for _, shape := range shapes {
		for _, separator := range separators {
			layouts = append(layouts, layout{separator, shape})
		}
	}
	best, _ := likeliest(lines, layouts, func(l layout, line string) bool { return fits(l.shape, Cells(line, l.separator)) })
	return best.separator, best.shape
}
