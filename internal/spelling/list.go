package spelling

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Places returns the first place of each word in a list.
func Places(words []string) map[string]int32 {
	places := make(map[string]int32, len(words))
	for place, word := range slices.Backward(words) {
		places[word] = int32(place)
	}
	return places
}

// Join formats up to n items of a list, and puts a separator between them.
func Join[T any](items []T, n int, format, separator string) string {
	texts := make([]string, min(len(items), n))
	for i := range texts {
		texts[i] = fmt.Sprintf(format, items[i])
	}
	return strings.Join(texts, separator)
}

// Few formats the first items of a list for a message, and says how many more there are.
func Few[T any](items []T, format string) string {
	const most = 10
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", Join(items, most, format, ", "), len(items)-most)
	}
	return Join(items, most, format, ", ")
}

// AreRowNumbers reports whether names are 0, 1, 2 and so on, as those of a bare matrix are.
func AreRowNumbers(names []string) bool {
	for row, name := range names {
		if name != strconv.Itoa(row) {
			return false
		}
	}
	return true
}
