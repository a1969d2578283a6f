package wordeq_test

import (
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/vectors"
)

func mustLearn(t *testing.T, words vectors.Chunk, o wordeq.Options) (e encoding) {
	t.Helper()
	var err error
	if e.Model, e.Report, err = (wordeq.Learner{Rounds: 4}).Encode(t.Context(), vectors.InMemory(words), o); err != nil {
		t.Fatal(err)
	}
	return e
}

func TestLearnedAtomsFitBetterThanWords(t *testing.T) {
	words := sampleWords(t, 1000)
	for _, penalty := range []lasso.Penalty{lasso.L1, lasso.NonNegative} {
		o := wordeq.Options{Params: lasso.Params{Penalty: penalty}, Size: 100, NoGrammar: true}
		learned, chosen := mustLearn(t, words, o), mustEncode(t, vectors.InMemory(words), o)
		if !(learned.MeanError < 0.8*chosen.MeanError) || learned.Unconverged > 0 {
			t.Errorf("learned atoms give %+v, and words %+v", learned.Report, chosen.Report)
		}
		if signed := slices.Min(learned.Codes.Data) < 0; signed != (penalty == lasso.L1) {
			t.Errorf("penalty %d: negative terms: %t", penalty, signed)
		}
	}
}

func TestALearnedModelRepeatsAndServesAsABasis(t *testing.T) {
	words := sampleWords(t, 600)
	learned := mustLearn(t, words, wordeq.Options{Size: 60})
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if again := mustLearn(t, words, wordeq.Options{Size: 60}); !reflect.DeepEqual(again.Model, learned.Model) {
		t.Error("one core gave another model")
	}
	o := wordeq.Options{Basis: learned.Model}
	if again := mustEncode(t, vectors.InMemory(words), o); !reflect.DeepEqual(again.Model, learned.Model) {
		t.Error("the basis gave another model")
	}
	rotated := scaled(words, 1)
	for i := range rotated.Words {
		slices.Reverse(rotated.Vectors.Row(i))
	}
	expectEncodeError(t, vectors.InMemory(rotated), o, "another embedding")
}
