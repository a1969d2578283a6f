// Package top keeps the best few items of a stream.
package top

import (
	"cmp"
	"slices"
)

// List keeps the N items with the highest scores, in the memory of twice as many. Ties go to the earlier.
type List[T any] struct {
	N int // must be positive

	entries []entry[T]
	full    bool
}

type entry[T any] struct {
	score float64
	item  T
}

// Add calls item only if the score may be among the highest.
func (l *List[T]) Add(score float64, item func() T) {
	if l.full && score <= l.entries[l.N-1].score {
		return
	}
	l.entries = append(l.entries, entry[T]{score, item()})
	if len(l.entries)/2 >= l.N {
		l.cut()
	}
}

func (l *List[T]) cut() {
	slices.SortStableFunc(l.entries, func(a, b entry[T]) int { return cmp.Compare(b.score, a.score) })
	if len(l.entries) >= l.N {
		l.entries, l.full = l.entries[:l.N], true
	}
}

// Items returns the items, the best first.
func (l *List[T]) Items() []T {
	l.cut()
	items := make([]T, len(l.entries))
	for i, e := range l.entries {
		items[i] = e.item
	}
	return items
}
