package eval

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestQuestionsFollowThePaper(t *testing.T) {
	m, dense := randomCodes(rand.New(rand.NewPCG(5, 6)), 300, 40, 0.2)
	unfit := []string{"Paris", "a", "b2b", "well-made"}
	copy(m.Words, unfit)
	questions, err := Questions(t.Context(), Sparse(m), 100, 7, true)
	check(t, err)
	plain, err := Questions(t.Context(), Sparse(m), 100, 7, false)
	check(t, err)
	dimensions, places := map[string]bool{}, map[int]bool{}
	for i, q := range questions {
		column := slices.Index(m.Labels, q.Hint)
		for _, word := range q.Words {
			row, above, below := slices.Index(m.Words, word), 0, 0
			for other := len(unfit); other < len(m.Words); other++ {
				if gap := dense.Row(other)[column] - dense.Row(row)[column]; gap > 0 {
					above++
				} else if gap < 0 {
					below++
				}
			}
			if row < len(unfit) || word == q.Intruder && below >= 148 || word != q.Intruder && above >= 4 {
				t.Errorf("%+v: %s has %d words above it and %d below", q, word, above, below)
			}
		}
		dimensions[q.Dimension], places[slices.Index(q.Words, q.Intruder)], q.Hint = true, true, ""
		if !reflect.DeepEqual(q, plain[i]) {
			t.Errorf("without hints, %v became %v", q, plain[i])
		}
	}
	if len(questions) != 40 || len(dimensions) != 40 || len(places) != Choices {
		t.Errorf("%d questions have %d dimensions, and the intruder in %d places", len(questions), len(dimensions), len(places))
	}
	_, err = Questions(t.Context(), Sparse(m).Restrict(8), 1, 1, false)
	wantError(t, err, "no dimension")
}

var asked = []Question{
	{1, strings.Fields("ant bee true fly moth"), "true", "=sum", "=sum"},
	{2, strings.Fields("café tea milk ox beer"), "ox", "<b>", "<b>"},
}

func TestUsersTextStaysText(t *testing.T) {
	var key, page strings.Builder
	check(t, WriteQuestions(&key, asked))
	check(t, WriteForm(&page, asked))
	if !strings.Contains(key.String(), ",true,'=sum,'=sum\n") || strings.Contains(page.String(), "<b>") || !strings.Contains(page.String(), "&lt;b&gt;") {
		t.Errorf("got %s\n%s", &key, &page)
	}
	for _, text := range []string{key.String(), "Key\r\n" + strings.NewReplacer(",", ";", "\n", ";\r\n", "é", "\xe9").Replace(key.String())} {
		if again, err := ReadQuestions(t.Context(), write(t, text)); err != nil || !reflect.DeepEqual(again, asked) {
			t.Errorf("read %v, %v", again, err)
		}
	}
}

func TestAnswersAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		"question,answer\n1,true\n2,café\n",
		"Jo's answers\r\n\r\nNr;Wort\r\n1;TRUE\r\n2;caf\xe9\r\n",
		"question,answer\n1,true\n2,\nquestion,answer\n2,café",
		"answer,question\ntrue,1\ncafé,2",
		"7,1,true,12.5\n7,2,café,3",
		"1. true\n2. Café",
		"who\tquestion\tanswer\nJo\t1\ttrue\nAl\t1\t\nAl\t2\tcafé",
	} {
		answers, err := ReadAnswers(t.Context(), write(t, text), asked)
		if err != nil || len(answers) != 2 || Mark(asked, answers).Accuracy != 0.5 {
			t.Errorf("%q: got %v, %v", text, answers, err)
		}
	}
	for text, want := range map[string]string{
		"1,tea": "none of the words of question 1", "3,tea": "no question 3", "1,\n2,": "no question is answered", "1,ant\nbee\n2,ox": "line 2", "ant": "no line is",
		"question,answer\nx,ant\n2,ox": "line 2",
	} {
		_, err := ReadAnswers(t.Context(), write(t, text), asked)
		wantError(t, err, want)
	}
}

func TestTheIntervalIsWilsonsAndRepeatsDoNotNarrowIt(t *testing.T) {
	questions, answers := slices.Repeat(asked[:1], 10), []Answer{{0, "ant"}, {1, "ant"}}
	for i := 2; i < 10; i++ {
		answers = append(answers, Answer{i, "true"})
	}
	for _, people := range []int{1, 3} { // SciPy's binomtest(8, 10).proportion_ci(method="wilson")
		g := Mark(questions, slices.Repeat(answers, people))
		if g.Accuracy != 0.8 || !(math.Abs(g.Interval[0]-0.490162) < 1e-6 && math.Abs(g.Interval[1]-0.943318) < 1e-6) {
			t.Errorf("%d people: got %+v", people, g)
		}
	}
}

func TestTheProxyPicksTheOddWordAndUsesTheHint(t *testing.T) {
	judge := tiny("ant bee fly moth true insect logic", 1, 0, 1, 0, 1, 1, 0, 1, 0.1, 1, 1, 0, 0, 1)
	q := asked[0]
	for hint, want := range map[string]string{"": "moth", "logic": "ant", "insect": "moth"} {
		q.Hint = hint
		if got, err := Proxy(judge, []Question{asked[1], q}); err != nil || !slices.Equal(got, []Answer{{1, want}}) {
			t.Errorf("with the hint %q: got %v, %v", hint, got, err)
		}
	}
	_, err := Proxy(judge, asked[1:])
	wantError(t, err, "lacks a word of every question")
}
