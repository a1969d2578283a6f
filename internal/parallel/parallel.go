// Package parallel spreads work over the cores that GOMAXPROCS allows.
package parallel

import (
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Workers returns how many goroutines can run at once.
func Workers() int { return runtime.GOMAXPROCS(0) }

// Chunks calls work on each piece [from, to) of [0, n). Pieces start at multiples of size
// however many cores there are, so sums taken piece by piece repeat exactly.
func Chunks(n, size int, work func(from, to int)) {
	var taken atomic.Int64
	drain := func() {
		for {
			from := int(taken.Add(int64(size))) - size
			if from >= n {
				return
			}
			work(from, min(from+size, n))
		}
	}
	var helpers sync.WaitGroup
	for range min(Workers(), (n+size-1)/size) - 1 {
		helpers.Go(drain)
	}
	drain()
	helpers.Wait()
}

// Map is Chunks, and returns what work gives for each piece, in order.
func Map[T any](n, size int, work func(from, to int) T) []T {
	results := make([]T, (n+size-1)/size)
	Chunks(n, size, func(from, to int) { results[from/size] = work(from, to) })
	return results
}

// Starts returns a next for Ordered, which gives the start of each piece that Chunks would cut.
func Starts(n, size int) func() (from int, err error) {
	from := -size
	return func() (int, error) {
		if from += size; from >= n {
			return 0, io.EOF
		}
		return from, nil
	}
}

// Ordered calls next until it returns io.EOF, runs work on up to workers items at once, and
// gives the results to emit in their first order. next and emit are never run twice at once.
// It returns the error that a serial loop would have met first.
func Ordered[In, Out any](ctx context.Context, workers int,
	next func() (In, error), work func(context.Context, In) (Out, error), emit func(Out) error,
) error {
	type outcome struct {
		out Out
		err error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Room beyond the workers keeps them busy while a slow item holds up the line.
	line := make(chan chan outcome, 2*workers)
	go func() {
		defer close(line)
		var running errgroup.Group
		running.SetLimit(workers)
		for ctx.Err() == nil {
			in, err := next()
			if errors.Is(err, io.EOF) {
				return
			}
			done := make(chan outcome, 1)
			line <- done
			if err != nil {
				done <- outcome{err: err}
				return
			}
			running.Go(func() error {
				out, err := work(ctx, in)
				done <- outcome{out, err}
				return nil
			})
		}
	}()

	var err error
	for done := range line {
		result := <-done
		if err != nil {
			continue
		}
		if err = result.err; err == nil {
			err = emit(result.out)
		}
		if err != nil {
			cancel()
		}
	}
	if err != nil {
		return err
	}
	return ctx.Err()
}
