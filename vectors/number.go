package vectors

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// maxExactDigits keeps a number's digits, and the power of ten under them, exact in float64.
const maxExactDigits = 15

var powersOfTen = [maxExactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parseShortNumbers fills row from line[at:] for as long as it meets the commonest spelling: a
// space, perhaps a minus, one or two digits, a point and up to eight more. It returns how many
// it read, and where they end. It takes the decimals all at once, since a branch on each
// would be mispredicted for every number.
func parseShortNumbers(row []float32, line []byte, at int) (count, end int) {
	const window, ones = 14, 0x0101010101010101
	for ; count < len(row) && at+window <= len(line); count++ {
		text := (*[window]byte)(line[at:])
		var negative uint32
		if text[1] == '-' {
			negative = 1
		}
		whole, point := uint64(text[1+negative]-'0'), 2+negative
		if whole > 9 || !isSpace(text[0]) {
			break
		}
		if digit := text[point] - '0'; digit <= 9 {
			whole, point = 10*whole+uint64(digit), point+1
		}
		digits := binary.LittleEndian.Uint64(text[point+1:]) ^ '0'*ones
		// A byte over 9 gets its top bit set. A carry spoils only the bytes after it.
		others := (digits + (0x7f-9)*ones | digits) & (0x80 * ones)
		length := int(point) + 1 + bits.TrailingZeros64(others)/8
		if text[point] != '.' || !isSpace(text[length]) {
			break
		}
		// Zeros take the place of what follows, so there are always eight decimals.
		digits &= (others&-others)>>7 - 1
		digits = (digits*10 + digits>>8) & 0x00ff00ff00ff00ff
		digits = (digits*100 + digits>>16) & 0x0000ffff0000ffff
		digits = (digits*10000 + digits>>32) & 0xffffffff
		row[count], at = signed(float64(int64(whole*1e8+digits))/1e8, negative), at+length
	}
	return count, at
}

func signed(size float64, negative uint32) float32 {
	return math.Float32frombits(math.Float32bits(float32(size)) | negative<<31)
}

// parseNumber reads the field at line[start:] as float64 and rounds it, as NumPy does.
// Plain short decimals, which are nearly all, skip strconv and take a third of its time.
func parseNumber(line []byte, start int) (value float32, end int, ok bool) {
	if start == len(line) {
		return 0, start, false
	}
	var negative uint32
	if line[start] == '-' {
		negative = 1
	}
	end = start + int(negative)
	var digits uint64
	first := end
	for ; end < len(line) && line[end]-'0' <= 9; end++ {
		digits = 10*digits + uint64(line[end]-'0')
	}
	count, decimals := end-first, 0
	if end < len(line) && line[end] == '.' {
		end++
		for first = end; end < len(line) && line[end]-'0' <= 9; end++ {
			digits = 10*digits + uint64(line[end]-'0')
		}
		decimals = end - first
	}
	count += decimals
	if count > 0 && count <= maxExactDigits && (end == len(line) || isSpace(line[end])) {
		return signed(float64(int64(digits))/powersOfTen[decimals], negative), end, true
	}
	for end < len(line) && !isSpace(line[end]) {
		end++
	}
	wide, err := strconv.ParseFloat(string(line[start:end]), 64)
	value = float32(wide)
	return value, end, err == nil && isFinite(value)
}
