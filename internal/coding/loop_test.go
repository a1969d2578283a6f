package coding_test

import (
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/internal/coding"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

type inMemory struct {
	matrix.Dense
	done int
}

func (m *inMemory) Shape() (rows, cols int) { return m.Dims() }

func (m *inMemory) Read(n int) (matrix.Dense, error) {
	from := m.done
	m.done = min(from+n, m.Rows)
	if from == m.done {
		return matrix.Dense{}, io.EOF
	}
	return m.Slice(from, m.done), nil
}

// On orthonormal atoms the lasso is a soft threshold, so each row's code is known.
func TestRowsComeOutInOrderAndAreCounted(t *testing.T) {
	const rows, width, alpha = 3000, 4, 2
	atoms, signals, rng := matrix.NewDense(width, width), matrix.NewDense(rows, width), rand.New(rand.NewPCG(12, 2))
	for j := range width {
		atoms.Row(j)[j] = 1
	}
	for k := range signals.Data {
		signals.Data[k] = float32(rng.IntN(13)-6) / 4.1
	}
	coder, err := lasso.NewCoder(cpu.Backend{}, atoms)
	if err != nil {
		t.Fatal(err)
	}
	job, ahead := coding.Job{Coder: coder, Params: lasso.Params{Alpha: alpha, Tolerance: 1e-6}}, &coding.Input{Signals: &inMemory{Dense: signals}}
	if head, err := ahead.Head(); err != nil || head.Rows == 0 {
		t.Fatalf("got %d rows and the error %v", head.Rows, err)
	}
	codes, tally, err := job.Codes(t.Context(), ahead, func(float64) {})
	if err != nil || codes.Rows() != rows {
		t.Fatalf("got %d rows and the error %v", codes.Rows(), err)
	}
	terms, empty := 0, 0
	for i := range rows {
		before := terms
		for j, y := range signals.Row(i) {
			want := math.Copysign(max(math.Abs(float64(y))-alpha/2, 0), float64(y))
			if !(math.Abs(codes.At(i, j)-want) < 1e-4) {
				t.Fatalf("row %d has %g, want %g", i, codes.At(i, j), want)
			}
			if want != 0 {
				terms++
			}
		}
		if terms == before {
			empty++
		}
	}
	if tally.Rows != rows || tally.Terms != terms || tally.Empty != empty || tally.Unconverged != 0 {
		t.Errorf("got %+v, want %d terms and %d empty", tally, terms, empty)
	}

	signals.Row(1000)[1] = float32(math.NaN())
	if _, _, err := job.Codes(t.Context(), &coding.Input{Signals: &inMemory{Dense: signals}}, func(float64) {}); err == nil || !strings.Contains(err.Error(), "row 1000") {
		t.Errorf("got the error %v", err)
	}
}
