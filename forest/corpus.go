// Package forest learns word codes whose dimensions form trees, from raw text, by the
// hierarchical sparse coding of Yogatama, Faruqui, Dyer and Smith. [Count] reads a corpus,
// [PMI] weighs the counts, and [Train] factorises them.
package forest

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"

	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/textfile"
	"github.com/wordeq/wordeq/internal/unpack"
	"github.com/wordeq/wordeq/model"
)

// maxWindow is the widest window. Counting takes time in proportion to it.
const maxWindow = 100

// DefaultCounting thins frequent words and weighs pairs by their distance, as skip-gram does.
// The paper's counts have Flat set and no Subsample.
var DefaultCounting = model.Counting{Window: 5, MinCount: 10, MaxWords: 200_000, Subsample: 1e-4}

// Observer hears how a job goes. Any field may be nil.
type Observer struct {
	Notice   func(text string)
	Progress func(stage string, share float64)  // the stages are read, count and train
	Round    func(round int, objective float64) // rounds count from 1; the objective is a word's mean
}

// CheckCounting returns an error if no corpus can be counted so.
func CheckCounting(how model.Counting) error {
	switch {
	case how.Window < 1 || how.Window > maxWindow:
		return fmt.Errorf("the window must be from 1 to %d words, not %d", maxWindow, how.Window)
	case how.MinCount < 1 || how.MaxWords < 1:
		return fmt.Errorf("the least count and the most words must be positive, not %d and %d", how.MinCount, how.MaxWords)
	case !(how.Subsample >= 0 && how.Subsample < 1):
		return fmt.Errorf("the subsampling share must be from 0 to under 1, not %g", how.Subsample)
	}
	return nil
}

// Count reads a corpus once, plain or compressed; the path - is standard input. Its tokens wait in
// a temporary file until the vocabulary is known, so memory grows only with distinct words and pairs.
func Count(ctx context.Context, path string, how model.Counting, o Observer) (*Counts, error) {
	if err := CheckCounting(how); err != nil {
		return nil, err
	}
	spool, err := files.NewScratch("")
	if err != nil {
		return nil, err
	}
	defer func() { _ = spool.Close() }()

	o.Notice = observe.Optional(o.Notice)
	c := &corpus{Counting: how, Observer: o, spool: spool, lexicon: lexicon{ids: map[string]int32{}}}
	if err := unpack.Read(ctx, path, func(file *unpack.File) error { return c.read(ctx, file) }); err != nil {
		return nil, err
	}
	counts := &Counts{Counting: how, Tokens: c.tokens}
	var mappings []mapping
	counts.Words, mappings = c.vocabulary()
	counts.Pairs, err = c.countPairs(ctx, mappings, len(counts.Words))
	runtime.GC() // else garbage could grow to twice the counts before the collector next ran
	return counts, err
}

// corpus is a text as the numbers of one lexicon.
type corpus struct {
	model.Counting
	Observer
	lexicon
	seen   []int64 // how often, for each word
	tokens int64
	spool  *files.Scratch // the tokens and line ends, as int32
	length int            // of the spool, in those
}

func (c *corpus) read(ctx context.Context, file *unpack.File) error {
	text, invalid := bufio.NewReaderSize(textfile.Decode(file), pieceSize), 0
	err := parallel.Ordered(ctx, parallel.Workers(),
		func() ([]byte, error) {
			observe.Stage(c.Progress, "read")(file.Share())
			return nextPiece(text)
		},
		func(_ context.Context, piece []byte) (*tokenised, error) { return tokenise(piece, c.Cased) },
		func(piece *tokenised) error {
			invalid += piece.invalid
			return c.add(piece)
		})
	if err == nil && c.tokens == 0 {
		return errors.New("the corpus has no words")
	}
	if err == nil && invalid > 0 {
		c.Notice(fmt.Sprintf("%s: bytes that are not UTF-8, and were read as Windows-1252: %d", file.Name, invalid))
	}
	return err
}

func (c *corpus) add(piece *tokenised) error {
	ids := make([]int32, len(piece.words))
	for i, word := range piece.words {
		ids[i] = c.id([]byte(word))
	}
	c.seen = append(c.seen, make([]int64, len(c.words)-len(c.seen))...)
	for i, token := range piece.tokens {
		if token != lineEnd {
			piece.tokens[i] = ids[token]
			c.seen[ids[token]]++
			c.tokens++
		}
	}
	c.length += len(piece.tokens)
	_, err := c.spool.Write(npy.Bytes(piece.tokens))
	return err
}

// In a small corpus every word is over the subsampling share, but one seen only so often has no tokens to spare.
const leastThinned = 100

// mapping says which row a word's tokens count for, and how many of them are kept.
type mapping struct {
	row  int32
	keep uint32 // the chance of each to stay, out of 2³² − 1
}

// vocabulary returns the words that get a row, the most frequent first, and each word's mapping.
func (c *corpus) vocabulary() (words []string, mappings []mapping) {
	rare := c.id([]byte(Rare))
	c.seen = append(c.seen, 0)[:len(c.words)]
	var kept []int32
	for id, seen := range c.seen {
		if seen >= int64(c.MinCount) && int32(id) != rare {
			kept = append(kept, int32(id))
		}
	}
	frequentFirst := func(a, b int32) int {
		return cmp.Or(cmp.Compare(c.seen[b], c.seen[a]), cmp.Compare(c.words[a], c.words[b]))
	}
	slices.SortFunc(kept, frequentFirst)
	if len(kept) > c.MaxWords {
		c.Notice(fmt.Sprintf("of %d words the %d most frequent are kept, and the rest become %s", len(kept), c.MaxWords, Rare))
		kept = kept[:c.MaxWords]
	}
	c.seen[rare] = c.tokens
	for _, id := range kept {
		c.seen[rare] -= c.seen[id]
	}
	if c.seen[rare] > 0 {
		kept = append(kept, rare)
		slices.SortFunc(kept, frequentFirst)
	}
	mappingOf := func(id int32, row int) mapping {
		chance := math.Sqrt(max(cmp.Or(c.Subsample, 1)*float64(c.tokens), leastThinned) / float64(max(c.seen[id], 1)))
		return mapping{int32(row), uint32(min(chance, 1) * math.MaxUint32)}
	}
	mappings = slices.Repeat([]mapping{mappingOf(rare, slices.Index(kept, rare))}, len(c.words))
	for row, id := range kept {
		words, mappings[id] = append(words, c.words[id]), mappingOf(id, row)
	}
	return words, mappings
}

// replay gives emit the tokens in order, a run at a time, with the share of them that has passed.
func (c *corpus) replay(emit func(tokens []int32, share float64) error) error {
	content, err := c.spool.Content()
	tokens := make([]int32, 1<<16)
	for done := 0; done < c.length && err == nil; done += len(tokens) {
		tokens = tokens[:min(len(tokens), c.length-done)]
		_, err = io.ReadFull(content, npy.Bytes(tokens))
		if err == nil {
			err = emit(tokens, float64(done)/float64(c.length))
		}
	}
	return err
}
