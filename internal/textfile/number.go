package textfile

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Number takes a decimal comma too. To it, nan and infinity are words.
func Number(cell string) (float64, bool) {
	if cell == "" || cell[0] > '9' { // spares most words the error that ParseFloat would allocate
		return 0, false
	}
	if len(cell) < 16 && IsDigits(cell) { // exact, and several times as fast
		n, _ := strconv.ParseInt(cell, 10, 64)
		return float64(n), true
	}
	x, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return x, err == nil && math.Abs(x) <= math.MaxFloat64
}

var grouped = regexp.MustCompile(`^[1-9]\d{0,2}([,.' \x{a0}\x{202f}]\d{3})+$`)

// IsGrouped reports whether a cell is a whole number with marks between its thousands.
func IsGrouped(cell string) bool {
	return len(cell) > 4 && cell[0] <= '9' && !IsDigits(cell) && grouped.MatchString(cell)
}

// IsNumber reports whether a cell is a Number, or is grouped.
func IsNumber(cell string) bool {
	if IsDigits(cell) { // nearly all, and several times as fast
		return true
	}
	_, ok := Number(cell)
	return ok || IsGrouped(cell)
}

// IsDigits reports whether a cell has digits and nothing else.
func IsDigits(cell string) bool {
	for i := range len(cell) {
		if cell[i]-'0' > 9 {
			return false
		}
	}
	return cell != ""
}

func isText(cell string) bool { return cell != "" && !IsNumber(cell) }

// isWhole takes 2.0 and 2e+00 too, but no negative number.
func isWhole(cell string) bool {
	x, ok := Number(cell)
	return ok && x >= 0 && x == math.Trunc(x)
}

func isFraction(cell string) bool {
	x, ok := Number(Trim(cell))
	return ok && x != math.Trunc(x)
}

// CountsUp reports whether values are the whole numbers from 0 or from 1, in order.
func CountsUp[T float32 | float64](values []T) bool {
	for i, x := range values {
		if x != values[0]+T(i) {
			return false
		}
	}
	return len(values) > 0 && (values[0] == 0 || values[0] == 1)
}
