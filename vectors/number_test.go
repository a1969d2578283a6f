package vectors

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// agreesWithStrconv reads fields as one row, so that each meets the fast path and its neighbours.
func agreesWithStrconv(t *testing.T, fields []string) {
	t.Helper()
	want, valid := make([]float32, len(fields)), true
	for i, field := range fields {
		wide, err := strconv.ParseFloat(field, 64)
		want[i] = float32(wide)
		valid = valid && err == nil && !math.IsNaN(wide) && !math.IsInf(float64(want[i]), 0)
	}
	got := make([]float32, len(fields))
	if _, ok := parsePlainRow(got, []byte("word "+strings.Join(fields, " "))); ok != valid {
		t.Fatalf("%q: accepted %v", fields, ok)
	}
	for i := range want {
		if valid && math.Float32bits(got[i]) != math.Float32bits(want[i]) {
			t.Fatalf("%q: got %g, want %g", fields[i], got[i], want[i])
		}
	}
}

func TestNumbersHaveStrconvsBits(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 1))
	for range 3000 {
		fields := make([]string, 50)
		for i := range fields {
			x := rng.NormFloat64() * math.Pow(10, float64(rng.IntN(8)-5))
			fields[i] = strconv.FormatFloat(x, "fffge"[rng.IntN(5)], rng.IntN(14)-1, 64)
		}
		agreesWithStrconv(t, fields)
	}
}

func TestEveryByteInEveryPlaceOfANumber(t *testing.T) {
	for _, number := range []string{"0.5", "-12.34567890", "1.234567891"} {
		for place := range len(number) {
			for b := range 256 {
				if field := number[:place] + string([]byte{byte(b)}) + number[place+1:]; !isSpace(byte(b)) {
					agreesWithStrconv(t, []string{field, "0.1234567", "-0.1234567"})
				}
			}
		}
	}
}

func FuzzNumbers(f *testing.F) {
	f.Add("0.5 -12.34567890 1e-5 -0.0 5. .5 99.99999999 123456789012345.6 0x1p-2 1.5")
	f.Add("1.2.3 --1 - . 1e 1_0 nan 3.5e38 0.1234567 0.1234567")
	f.Fuzz(func(t *testing.T, line string) {
		if fields := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' }); len(fields) > 0 {
			agreesWithStrconv(t, fields)
		}
	})
}
