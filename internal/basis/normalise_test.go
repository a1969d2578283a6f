package basis_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/basis"
)

func scaled(row []float32, factor float32) []float32 {
	row = slices.Clone(row)
	for k := range row {
		row[k] *= factor
	}
	return row
}

func TestOutliersPlayNoPart(t *testing.T) {
	v := english(t, 1000)
	oneCell := slices.Clone(v.rows[7])
	oneCell[3] = -9999
	for name, rows := range map[string][][]float32{
		"scaled":     {scaled(v.rows[500], 1e4)},
		"missing":    {slices.Repeat([]float32{-9999}, 300)},
		"one cell":   {oneCell},
		"many sizes": {scaled(v.rows[1], 1e2), scaled(v.rows[2], 1e4), scaled(v.rows[3], 1e30)},
	} {
		bad := []string{"zebra", "yak", "walrus"}[:len(rows)]
		spoiled := vocabulary{slices.Insert(slices.Clone(v.words), 5, bad...), slices.Insert(slices.Clone(v.rows), 5, rows...)}
		for _, o := range []basis.Options{{Size: 20}, {Readable: true}} {
			want, _ := v.build(t, o)
			if got, notices := spoiled.build(t, o); !reflect.DeepEqual(got, want) || !strings.Contains(notices, `"zebra"`) {
				t.Errorf("%s: the bases differ, or the notices are %q", name, notices)
			}
			o.Words, o.Named = bad, spoiled.named()
			if _, _, err := spoiled.try(t, o); err == nil || !strings.Contains(err.Error(), "outliers") {
				t.Errorf("%s: as a listed word, got error %v", name, err)
			}
		}
		var notice string
		_, want, _ := basis.Bare(v.words, v.rows, nil)
		if _, got, err := basis.Bare(spoiled.words, spoiled.rows, func(text string) { notice = text }); err != nil || !reflect.DeepEqual(got, want) || notice == "" {
			t.Errorf("%s: the bare vectors differ, with notice %q and error %v", name, notice, err)
		}
	}
}

func TestFilledRowsPlayNoPartHoweverMany(t *testing.T) {
	v := english(t, 1000)
	want, _ := v.build(t, basis.Options{Readable: true})
	for _, c := range []struct {
		fill           float32
		cells, percent int
	}{{-9999, 300, 27}, {-9999, 300, 90}, {-1, 300, 27}, {0.5, 300, 60}, {3e38, 300, 50}, {-9999, 1, 27}, {999999, 40, 70}} {
		var spoiled vocabulary
		for i, word := range v.words {
			spoiled.words, spoiled.rows = append(spoiled.words, word), append(spoiled.rows, v.rows[i])
			for 100*(len(spoiled.words)-i-1) < c.percent*len(spoiled.words) {
				row := slices.Clone(v.rows[i])
				copy(row[i%(301-c.cells):], slices.Repeat([]float32{c.fill}, c.cells))
				spoiled.words, spoiled.rows = append(spoiled.words, fmt.Sprint("gap", len(spoiled.words))), append(spoiled.rows, row)
			}
		}
		if got, notices := spoiled.build(t, basis.Options{Readable: true}); !reflect.DeepEqual(got, want) || !strings.Contains(notices, `"gap1"`) {
			t.Errorf("%+v: the bases differ, or the notices are %q", c, notices)
		}
	}
}

// Most rows of a padded table are untrained, and nearly zero.
func TestManyLongRowsWithNoFillValueAreNoOutliers(t *testing.T) {
	v := english(t, 1000)
	for i := 400; i < 1000; i++ {
		v.rows[i] = scaled(v.rows[i], 1e-4)
	}
	if _, unit, err := basis.Bare(v.words, v.rows, func(text string) { t.Error(text) }); err != nil || unit.Rows != 1000 {
		t.Errorf("got %d rows and error %v", unit.Rows, err)
	}
}

// Counts, and the vectors that an SVD makes of them, have lengths that follow Zipf's law.
func TestLengthsThatVaryWidelyAreNoOutliers(t *testing.T) {
	v, sum := english(t, 1000), 0.0
	for i, row := range v.rows {
		v.rows[i] = scaled(row, 1/float32(i+1))
		sum += float64(v.rows[i][0])
	}
	b, _, err := basis.Bare(v.words, v.rows, func(text string) { t.Error(text) })
	if err != nil || math.Float32bits(b.Mean[0]) != math.Float32bits(float32(sum/1000)) {
		t.Errorf("got the mean %g and error %v", b.Mean[0], err)
	}
}
