package explorer_test

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// BenchmarkPages times whole requests over loopback, for words drawn at random from the model that
// WORDEQ_MODEL names. WORDEQ_VECTORS adds the pages with a slider.
func BenchmarkPages(b *testing.B) {
	if os.Getenv("WORDEQ_MODEL") == "" {
		b.Skip("WORDEQ_MODEL names no model")
	}
	m, random := must(model.Load(os.Getenv("WORDEQ_MODEL"))), rand.New(rand.NewPCG(1, 2))
	pick := func(list []string) string { return url.QueryEscape(list[random.IntN(len(list))]) }
	site := start(b, m, nil)
	type kind struct {
		name    string
		status  int
		address func() string
	}
	kinds := []kind{
		{"front", 200, func() string { return site + "/" }},
		{"word", 200, func() string { return site + "/word?q=" + pick(m.Words) }},
		{"sum", 200, func() string {
			return site + "/word?q=" + pick(m.Words) + "+-+" + pick(m.Words) + "+%2B+" + pick(m.Words)
		}},
		{"unknown", 404, func() string { return site + "/word?q=" + pick(m.Words) + "%C3%BE" }},
		{"dim", 200, func() string { return site + "/dim?q=" + pick(m.Labels) }},
		{"axis", 200, func() string { return site + "/dim?q=" + pick(m.Labels[:max(m.Meta.Axes, 1)]) }},
		{"dims", 200, func() string { return site + "/dims" }},
		{"filter", 200, func() string { return site + "/dims?order=name&filter=" + pick(m.Labels) }},
		{"compare", 200, func() string { return site + "/compare?a=" + pick(m.Words) + "&b=" + pick(m.Words) }},
		{"misspelled-sum", 404, func() string {
			return site + "/word?q=" + pick(m.Words) + "%C3%BE+-+" + pick(m.Words) + "%C3%BE+%2B+" + pick(m.Words) + "%C3%BE"
		}},
		{"letter", 200, func() string { return site + "/dims?order=name&letter=" + string(rune('A'+random.IntN(26))) }},
		{"complete", 200, func() string { return site + "/complete.json?q=" + pick(m.Words) }},
	}
	if m.Kind() == model.Explained {
		kinds = append(kinds, kind{"rows", 200, func() string { return site + "/rows?filter=" + pick(m.Labels) }})
	} else {
		kinds = append(kinds, kind{"text", 200, func() string {
			words := make([]string, 300)
			for i := range words {
				words[i] = pick(m.Words)
			}
			return site + "/text?text=" + strings.Join(words, "+")
		}})
	}
	if path := os.Getenv("WORDEQ_VECTORS"); path != "" {
		source := must(vectors.Open(b.Context(), path, vectors.Options{}))
		live := must(newLive(b, m, source))
		must(0, source.Close())
		liveSite := start(b, m, live)
		word := pick(m.Words)
		kinds = append(kinds,
			kind{"slider", 200, func() string { return liveSite + "/word?alpha=0.2&q=" + pick(m.Words) }},
			kind{"slider-moved", 200, func() string {
				return fmt.Sprintf("%s/word?q=%s&alpha=%.2f", liveSite, word, 0.05+0.95*random.Float64())
			}},
			kind{"compare-raw", 200, func() string { return liveSite + "/compare?a=" + pick(m.Words) + "&b=" + pick(m.Words) }})
	}
	run := func(b *testing.B, clients int, kinds ...kind) {
		addresses, times := make([]string, b.N), make([]time.Duration, b.N)
		for i := range addresses {
			addresses[i] = kinds[i%len(kinds)].address()
		}
		var taken atomic.Int64
		var running sync.WaitGroup
		for range clients {
			running.Go(func() {
				for i := int(taken.Add(1)) - 1; i < b.N; i = int(taken.Add(1)) - 1 {
					begun := time.Now()
					if status, _ := get(addresses[i]); status != kinds[i%len(kinds)].status {
						b.Errorf("%s gave %d", addresses[i], status)
					}
					times[i] = time.Since(begun)
				}
			})
		}
		running.Wait()
		slices.Sort(times)
		b.ReportMetric(times[b.N*95/100].Seconds()*1000, "p95-ms")
	}
	for _, k := range kinds {
		get(k.address()) // the first request builds what the page keeps, such as the table of features
		b.Run(k.name, func(b *testing.B) { run(b, 1, k) })
	}
	b.Run("all-by-50-clients", func(b *testing.B) { run(b, crowd, kinds...) })
}
