package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/wordeq/wordeq/internal/parallel"
)

func TestChunksCoverEachIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 7, 8, 100} {
		visits := make([]int, n)
		parallel.Chunks(n, 8, func(from, to int) {
			for i := from; i < to; i++ {
				visits[i] += 1 + from%8
			}
		})
		if !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
			t.Errorf("got visits %v", visits)
		}
	}
}

// Each even item waits for the next, so that work always ends out of order.
func TestOrderedActsAsASerialLoop(t *testing.T) {
	const items = 10
	for _, firstBad := range []int{0, 4, items} {
		var finished [items]chan struct{}
		for i := range finished {
			finished[i] = make(chan struct{})
		}
		var emitted []int
		taken := 0
		err := parallel.Ordered(t.Context(), 3, func() (int, error) {
			if taken++; taken > items {
				return 0, io.EOF
			}
			return taken - 1, nil
		}, func(ctx context.Context, i int) (int, error) {
			defer close(finished[i])
			if i%2 == 0 {
				select {
				case <-finished[i+1]:
				case <-ctx.Done():
				}
			}
			if i >= firstBad {
				return 0, fmt.Errorf("item %d", i)
			}
			return i, nil
		}, func(i int) error {
			emitted = append(emitted, i)
			return nil
		})
		if len(emitted) != firstBad || !slices.IsSorted(emitted) {
			t.Errorf("emitted %v before item %d", emitted, firstBad)
		}
		if (firstBad < items || err != nil) && fmt.Sprint(err) != fmt.Sprint("item ", firstBad) {
			t.Errorf("got error %v, want that of item %d", err, firstBad)
		}
	}
}

func TestOrderedStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := parallel.Ordered(ctx, 2, func() (int, error) { return 0, nil },
		func(_ context.Context, i int) (int, error) { return i, nil },
		func(int) error { cancel(); return nil })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v", err)
	}
}
