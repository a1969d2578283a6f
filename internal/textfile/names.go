package textfile

import "slices"

// ParseNames returns the names of a matrix's rows, in the order of the rows. Pass them through FitNames.
func ParseNames(text string, _ ...string) ([]string, error) { return Names(Lines(text)), nil }

// FitNames drops blank lines, unless the rows need them as names.
func FitNames(names []string, rows int) []string {
	if len(names) == rows || !slices.Contains(names, "") {
		return names
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
}
