package simd_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/simd/simdtest"
)

var tables = map[string]func(simd.Rows[float32], func(int) float64) simd.Table{"fine": simd.NewTable, "coarse": simd.NewCoarseTable}

// worstDoubt returns the largest error of any estimate, as a share of its doubt.
func worstDoubt(table simd.Table, rows, vectors simd.Rows[float32], divisor func(int) float64) (worst float64) {
	probes := make([]*simd.Probe, vectors.Count)
	for i := range probes {
		probes[i] = simd.NewProbe(rows.Count, rows.Width)
		table.Aim(probes[i], vectors.Row(i), simd.Norm(vectors.Row(i)))
	}
	table.Estimate(probes, true)
	for i, p := range probes {
		for j := range rows.Count {
			if miss := math.Abs(simd.Dot(vectors.Row(i), rows.Row(j))/divisor(j) - p.Unit*float64(p.Estimates[j])); miss != 0 {
				worst = max(worst, miss/p.Doubt)
			}
		}
		if top := slices.Max(p.Estimates); p.PeaksAmong(1) > 0 && top > 0 && (p.CountPeaks(top) != 0 || p.CountPeaks(top-1) == 0) {
			return math.Inf(1)
		}
	}
	return worst
}

func TestEstimatesAreWithinTheirDoubt(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(2, 2))
		for trial := range 60 {
			width := 1 + rng.IntN(90) + trial%4/3*300
			draw := func(count int) simd.Rows[float32] {
				rows := simd.View(make([]float32, count*width), width)
				for i := range count {
					length := math.Pow(10, 60*rng.Float64()-37)
					for k := range width { // higher powers give outliers
						rows.Row(i)[k] = float32(length * math.Pow(rng.NormFloat64(), float64(1+trial%5)))
					}
				}
				return rows
			}
			rows, vectors := draw(1+rng.IntN(300)), draw(1+rng.IntN(14))
			clear(vectors.Row(0)[:width*(trial%2)])
			divisor := func(j int) float64 { return simd.Norm(rows.Row(j)) * float64(1+j%3) }
			for name, newTable := range tables {
				if table := newTable(rows, divisor); table != nil {
					if worst := worstDoubt(table, rows, vectors, divisor); !(worst <= 1) {
						t.Fatalf("%s table, trial %d: an estimate is off by %g times its doubt", name, trial, worst)
					}
				}
			}
		}
	})
}

// coarseMiss returns the largest error among the products of some vectors with each other, as a share of its doubt.
func coarseMiss(t *testing.T, v simd.Rows[float32]) float64 {
	t.Helper()
	divisor := func(j int) float64 { return simd.Norm(v.Row(j)) }
	table := simd.NewCoarseTable(v, divisor)
	if table == nil {
		t.Skip("this level has no dot product of bytes")
	}
	return worstDoubt(table, v, v, divisor)
}

// The bound is reached when all the values of two parallel vectors round up by almost a half.
func TestCoarseDoubtCoversTheWorstRounding(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		if worst := coarseMiss(t, simd.View(simdtest.HardToRound(0.501), 400)); worst > 1 || worst < 0.95 {
			t.Errorf("the worst error is %.3f of the bound", worst)
		}
	})
}

// Sums are largest for parallel and opposite vectors, whether these are flat or have a few large values.
func TestCoarseSumsDoNotOverflow(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 3))
		for range 100 {
			width := 1 + rng.IntN(700)
			v := simd.View(make([]float32, 2*width), width)
			from := rng.IntN(width)
			end := min(width, from+1<<rng.IntN(10))
			for k := from; k < end; k++ {
				v.Row(0)[k] = 1 + rng.Float32()/20
				v.Row(1)[k] = -v.Row(0)[k]
			}
			if worst := coarseMiss(t, v); !(worst <= 1) {
				t.Fatalf("an estimate is off by %g times its doubt, for %v", worst, v.Row(0))
			}
		}
	})
}

func BenchmarkTables(b *testing.B) {
	const n, m, width = 48, 12_000, 300
	rng := rand.New(rand.NewPCG(1, 1))
	vectors, _ := unitRows(rng, n, width)
	rows, _ := unitRows(rng, m, width)
	for name, newTable := range tables {
		build := func() simd.Table { return newTable(rows, func(int) float64 { return 1 }) }
		table := build()
		if table == nil {
			continue
		}
		b.Run(name+"/build", func(b *testing.B) {
			for b.Loop() {
				build()
			}
		})
		b.Run(name+"/estimate", func(b *testing.B) {
			probes := make([]*simd.Probe, n)
			for i := range probes {
				probes[i] = simd.NewProbe(m, width)
				table.Aim(probes[i], vectors.Row(i)[:width], 1)
			}
			for b.Loop() {
				table.Estimate(probes, false)
			}
			b.ReportMetric(2*n*m*width*float64(b.N)/1e9/b.Elapsed().Seconds(), "Gop/s")
		})
	}
}

func TestHitsAreTheAllowedValuesOutsideARange(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(4, 4))
		for _, n := range []int{1, 33, 2048, 2049, 7000} {
			v, among, hits := make([]int16, simd.Pad(n)), simd.NewMarks(n), simd.NewHits(n)
			among.Fill(n)
			for i := range v {
				v[i] = int16(200 * rng.NormFloat64())
				among.Remove(rng.Int32N(int32(n)))
			}
			for _, bar := range []int16{0, 300, 600, 5000} {
				var want []int32
				for i, x := range v {
					if among.Has(int32(i)) && max(x, -x) > bar {
						want = append(want, int32(i))
					}
				}
				count := hits.Scan(among, v, -bar, bar)
				if got := hits.Append(nil); count != len(want) || !slices.Equal(got, want) {
					t.Fatalf("of %d values, over %d: counted %d and found %v, want %v", n, bar, count, got, want)
				}
			}
		}
	})
}
