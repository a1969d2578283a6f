package eval

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/internal/textfile"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

func score(t *testing.T, s *Space, text string) (Score, error) {
	t.Helper()
	set, err := Open(t.Context(), write(t, text))
	check(t, err)
	return set.Score(t.Context(), s, nil)
}

// One section has each question's best word by a plain search in float64, and one the second best.
func TestAnalogiesAgreeWithAPlainSearch(t *testing.T) {
	const words, width = 333, 45
	random := rand.New(rand.NewPCG(1, 2))
	m, dense := randomCodes(random, words, width, 0.2)
	unit := mat.NewDense(words, width, nil)
	for i := range words {
		for j, x := range dense.Row(i) {
			unit.Set(i, j, float64(x))
		}
		row := unit.RowView(i).(*mat.VecDense)
		row.ScaleVec(1/row.Norm(2), row)
	}
	lines := [2][]string{{": gram-best"}, {": second"}}
	for range 200 {
		order := random.Perm(words)
		var target, scores mat.VecDense
		target.SubVec(unit.RowView(order[1]), unit.RowView(order[0]))
		target.AddVec(&target, unit.RowView(order[2]))
		scores.MulVec(unit, &target)
		slices.SortFunc(order[3:], func(i, j int) int { return int(math.Copysign(1, scores.AtVec(j)-scores.AtVec(i))) })
		for k := range lines {
			lines[k] = append(lines[k], fmt.Sprint(m.Words[order[0]], " ", m.Words[order[1]], " ", m.Words[order[2]], " ", m.Words[order[3+k]]))
		}
	}
	for _, s := range []*Space{Sparse(m), Dense(m.Words, dense)} {
		got, err := score(t, s, strings.Join(slices.Concat(lines[0], lines[1], []string{"no such words here"}), "\n"))
		check(t, err)
		if *got.Grammatical != 1 || *got.Semantic != 0 || got.Value() != 0.5 || got.Covered != 400 || got.Sections[1].Total != 201 {
			t.Errorf("got %v and %v in %+v", *got.Grammatical, *got.Semantic, got)
		}
	}
}

func TestAnalogiesAndSpellings(t *testing.T) {
	for _, x := range []struct {
		name, words, question string
		rest                  []float32
		want                  float64
	}{
		{"another spelling of a given word is no rival", "w x y z X", "w x y z", []float32{0, 1, 1, -1, 1, 1}, 1},
		{"another word is", "w x y z v", "w x y z", []float32{0, 1, 1, -1, 1, 1}, 0},
		{"any spelling of the answer is right", "w x y z v Z", "W X Y z", []float32{1, 0, 0, 0, 1, 1, -1, 1, 1}, 1},
		{"a tie is wrong", "w x y z v", "w x y z", []float32{0, 1, 1, 0, 2, 2}, 0},
		{"a given word is never the answer", "w x y z", "w x y x", []float32{1, 0, 0}, 0},
		{"an empty code is no rival", "w x y z v", "w x y z", []float32{0, 1, 1, 0, 0, 0}, 1},
	} {
		got, err := score(t, tiny(x.words, append([]float32{1, 0, 0, 0, 1, 0, 0, 0, 1}, x.rest...)...), x.question)
		if err != nil || got.Value() != x.want || got.Semantic != nil {
			t.Errorf("%s: got %+v, %v", x.name, got, err)
		}
	}
}

func TestSpearmanSharesTheRanksOfTies(t *testing.T) {
	s := tiny("o p q r s", 1, 0, 0, 1, 1, 1, 3, 3, 5, 0)
	// The ranks are 1, 2.5, 2.5, 4 and 1.5, 1.5, 3, 4.
	got, err := score(t, s, "o p 1\no q 1\no r 2\no s 9\no absent 3")
	if err != nil || !(math.Abs(got.Value()-3.75/4.5) < 1e-12) || got.Covered != 4 || got.Total != 5 {
		t.Errorf("got %+v, %v", got, err)
	}
	_, err = score(t, s, "o q 1\no r 2")
	wantError(t, err, "differ in score and in cosine")
}

func TestNoCoveredItemIsAnError(t *testing.T) {
	s := tiny("o p q r", 1, 2, 3, 4).Restrict(3)
	for _, text := range []string{"o p q r", "o r 1\np r 2"} {
		_, err := score(t, s, text)
		wantError(t, err, "has all its words among the 3")
	}
}

func TestAnInterruptedScoreIsAnError(t *testing.T) {
	set, err := Open(t.Context(), write(t, "o p q r"))
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := set.Score(ctx, tiny("o p q r", 1, 2, 3, 4), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCentreAndRebuilt(t *testing.T) {
	vectors := matrix.Dense{Rows: 4, Cols: 2, Data: []float32{1, 1, 0, 0, 3, 1, 2, 5}}
	if _, err := Centred(strings.Fields("o p q r"), vectors, 3, nil); err != nil || !slices.Equal(vectors.Data, []float32{-1, 0, 0, 0, 1, 0, 0, 1}) {
		t.Errorf("centred to %v", vectors.Data)
	}
	m := &model.Model{Words: []string{"a"}, Atoms: matrix.Dense{Rows: 2, Cols: 2, Data: []float32{1, 2, 3, 4}}}
	m.Codes.AppendRow([]int32{0, 1}, []float32{2, -1})
	s, err := Rebuilt(m)
	check(t, err)
	if _, values := s.row(0); !slices.Equal(values, []float32{-1, 0}) {
		t.Errorf("rebuilt %v", values)
	}
	m.Meta.Parents = []int32{-1, 0}
	_, err = Rebuilt(m)
	wantError(t, err, "no rebuilt space")
}

func TestSetsAsPeopleSaveThem(t *testing.T) {
	pairs := []item{{words: []string{"CAFÉ", "TEA"}, score: 7.5}, {words: []string{"NAN", "CAT"}, score: 2}}
	analogies := []item{{words: strings.Fields("CAFÉ TEA 1 2")}, {words: strings.Fields("HE SHE HIS HER")}}
	for text, want := range map[string][]item{
		"café\ttea\t7.5\nnan\tcat\t2\n":                                               pairs,
		"\ufeffCafé  TEA\t7.5\r\n\r\nnan cat 2":                                       pairs,
		"caf\xe9,tea,7.5\rnan,cat,2.0\r":                                              pairs,
		"My pairs;;\n;;\nWord 1;Word 2;Mean\ncafé;tea;7,5\nnan;cat;2\n;;":             pairs,
		"Word1 Word2 Mean\ncafé tea 7.5\nnan cat 2":                                   pairs,
		"# Set 1\n# w 2\ncafé tea 7.5\n# more\nnan cat 2":                             pairs,
		",a,b,score\n0,\"café\",\"tea\",\"7,5\"\n1,nan,cat,2":                         pairs,
		"café\ttea\tN\t7.5\t1.1\nnan\tcat\tN\t2\t3":                                   pairs,
		"x,y,score,note\ncafé,tea,7.5,note\nnan,cat,2,more":                           pairs,
		"café\u00a0tea 7.5\nnan cat 2":                                                pairs,
		"word1,word2,id,score\ncafé,tea,1,7.5\nnan,cat,2,2":                           pairs,
		"Word 1\tWord 2\tSD\tHuman (mean)\ncafé\ttea\t1.1\t7.5\nnan\tcat\t3\t2":       pairs,
		"Word 1,Word 2,Human (mean),1,2\ncafé,tea,7.5,9,6\nnan,cat,2,1,1":             pairs,
		"id,score,word1,word2,relation\n7,7.5,café,tea,co\n9,2,nan,cat,none\n30,,,\n": pairs,
		"word1 word2 POS SimLex999 conc(w1)\ncafé tea N 7.5 4.1\nnan cat N 2 3.3":     pairs,
		"\"w1\" \"w2\" \"sim\"\n\"1\" \"café\" \"tea\" 7.5\n\"2\" \"nan\" \"cat\" 2":  pairs,
		"0,café,tea,7.5\n1,nan,cat,2\n2,,,\n":                                         pairs,
		"café,tea,7.5,1\nnan,cat,2,2":                                                 pairs,
		"café tea 7,5\nnan cat 2,0":                                                   pairs,
		"café\ttea\tV\t7.5\tSYNONYMS\nnan\tcat\tV\t2\tNONE":                           pairs,
		"w1,w2,score\ncafé,tea,7.5\nw1,w2,score\nnan,cat,2":                           pairs,
		"WORD1 WORD2 POS TYPE AVG_SCORE AVG_SCORE_0_10 STD SCORES..\ncafé tea N hyp-1 7.50 9.1 0.4 6 5 6\nnan cat N no-rel 2.00 3.3 1.1 1 2 3 2 2": pairs,
		"WORD1,WORD2,POS,AVG_SCORE,STD,SCORES\r\ncafé,tea,N,7.5,0.4,6,5\r\nnan,cat,N,2,1.1,1,2,3":                                                  pairs,
		"WORD1;WORD2;AVG_SCORE;SCORES;;\ncafé;tea;7,5;6;5;\nnan;cat;2;1;2;3":                                                                       pairs,
		"ID,Word 1,Word 2,PoS,Annotator 1,Annotator 2,Annotator 3\n1,café,tea,nouns,7,8,\n2,nan,cat,nouns,1,2,3":                                   pairs,
		"word1\tword2\trater_1\trater_2\tmean\ncafé\ttea\t1\t1\t7.5\nnan\tcat\t1\t1\t2":                                                            pairs,
		"id,type,a,b,c,d\n1,x,café,tea,1,2\n2,y,he,she,his,her\n30,,,":                                                                             analogies,
		"d,c,b,a\n2,1,tea,café\nher,his,she,he":                                                                                                    analogies,
		"1 café tea 1 2\n2 he she his her":                                                                                                         analogies,
		"394,café,tea,7.5\n17,nan,cat,2":                                                                                                           pairs,
		"7.5 café tea\n2 nan cat":                                                                                                                  pairs,
		"café tea 1 2\nhe she his her":                                                                                                             analogies,
		"a,b,c,d\ncafé,tea,1,2\nhe,she,his,her":                                                                                                    analogies,
		"A set of mine\nWord 1;Word 2;Word 3;Answer\ncafé;tea;1;2;\nhe;she;his;her;":                                                               analogies,
		"# A set of mine\n: all of them\ncaf\xe9 tea 1 2\r\nhe she his her\r\n":                                                                    analogies,
	} {
		set, err := Open(t.Context(), write(t, text))
		if err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		for i, it := range set.items {
			set.items[i] = item{words: strings.Fields(spelling.Fold(strings.Join(it.words, " "))), score: it.score}
		}
		if !reflect.DeepEqual(set.items, want) || (set.Kind == Analogy) != (len(want[0].words) == 4) {
			t.Errorf("%q: got the %s set %v", text, set.Kind, set.items)
		}
	}
	for text, want := range map[string]string{
		"a b 1\nc d 2\ne f\n":                         `line 3: "e f" is not two words and a score`,
		"a b 1\nc d 2\ne f nan\n":                     "line 3",
		"w x y z\np q r s\nt u v\nk l m n\nf g h i\n": "line 3",
		"w1,w2,score\na,b,n/a\nc,d,2":                 "line 2",
		"w1,w2,score\na,b,7,35\nc,d,2\n":              "line 2: found 4 columns, expected 3",
		"w x y z\np q r s\nt u v w x\nk l m n\n":      "line 3",
		"1,a,b\n2,c,d\n":                              "no line is",
		"a,b,7,35\nc,d,2,5\n":                         "decimal comma",
		"one\ntwo\nthree\nfour\nfive\n":               "four words of an analogy",
		": only a heading":                            "no line is",
	} {
		_, err := Open(t.Context(), write(t, text))
		wantError(t, err, want)
	}
}

func TestEitherOfTwoReadingsCanBeChosen(t *testing.T) {
	for text, want := range map[string][]string{
		"cat,dog,1,7.5\nsun,moon,2,3\n":       {"{[cat dog] 1 0}", "{[cat dog] 7.5 0}"},
		"cat dog 7.5 1.1\nsun moon 3 0.4\n":   {"{[cat dog] 7.5 0}", "{[cat dog] 1.1 0}"},
		"4.5;cat;dog;7\n2;sun;moon;3\n":       {"{[cat dog] 4.5 0}", "{[cat dog] 7 0}"},
		"pet,cat,dog,7.5\nsky,sun,moon,3\n":   {"{[pet cat] 7.5 0}", "{[cat dog] 7.5 0}"},
		"x,he,she,his,her\ny,a,an,one,ones\n": {"{[x he she his] 0 0}", "{[he she his her] 0 0}"},
		"w1,w2,Anna,Ben,Cy\ncat,dog,7,3,2\n":  {"{[cat dog] 7 0}", "{[cat dog] 3 0}", "{[cat dog] 4 0}"},
		"w1,w2,mean,rating\ncat,dog,7.5,3\n":  {"{[cat dog] 7.5 0}", "{[cat dog] 3 0}"},
	} {
		_, err := Open(t.Context(), write(t, text))
		e, ok := errors.AsType[*textfile.AmbiguousError](err)
		if !ok {
			t.Errorf("%q: got %v", text, err)
			continue
		}
		for i, reading := range e.Choices() {
			set, err := Open(t.Context(), write(t, text), strings.Split(reading, ",")...)
			if err != nil || fmt.Sprint(set.items[0]) != want[i] {
				t.Errorf("%q as %s: got %v, %v", text, reading, set, err)
			}
		}
	}
}

func TestAColumnOfTypesGivesSections(t *testing.T) {
	got, err := score(t, tiny("w x y z", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1), "type,a,b,c,d\nfamily,w,x,y,x\ngram-x,w,x,y,z\nFamily,w,y,x,y")
	if err != nil || len(got.Sections) != 2 || *got.Grammatical != 1 || *got.Semantic != 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}
