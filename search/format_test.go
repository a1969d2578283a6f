package search

import (
	"testing"

	"github.com/wordeq/wordeq/model"
)

var running = model.Equation{Word: "running", Explained: 0.81, Terms: []model.Term{
	{Label: "run", Weight: 0.77}, {Label: "PARTICIPLE", Weight: 0.5, Axis: true}, {Label: "walk", Weight: -0.21},
}}

func spaceOfMethod(method string) *Space {
	return New(&model.Model{Labels: []string{"PARTICIPLE"}, Meta: model.Meta{Axes: 1, Chance: 0.17, Training: model.Training{Method: method}}})
}

func TestEquationsAsText(t *testing.T) {
	for _, c := range []struct {
		method   string
		equation model.Equation
		most     int
		want     string
	}{
		{string(model.Readable), running, 0, "running = 0.77 * run + 0.5 * PARTICIPLE - 0.21 * walk  (explains 81%)"},
		{string(model.Readable), running, 3, "running = 0.77 * run + 0.5 * PARTICIPLE - 0.21 * walk  (explains 81%)"},
		{string(model.Readable), running, 2, "running = 0.77 * run + 0.5 * PARTICIPLE + ...  (explains 81%)"},
		{string(model.Readable), model.Equation{Word: "a - b", Terms: running.Terms[2:]}, 0, "a - b = -0.21 * walk"},
		{"", running, 0, "running = 0.77 * run - 0.21 * walk  (explains 81%)\n  grammar: 0.5 * PARTICIPLE"},
		{string(model.Readable), model.Equation{Word: "x", Terms: running.Terms[:1], Explained: 0.1, Chance: 0.17}, 0, "x = 0.77 * run  (explains 10%, no better than chance)"},
		{string(model.Explained), running, 1, "running = 0.77 * run + ...  (explains 81%, chance 17%)"},
		{string(model.Explained), model.Equation{Word: "7"}, 0, "7 = 0  (no better than chance)"},
	} {
		if got := spaceOfMethod(c.method).Text(c.equation, c.most, 0); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestWordsStayTextInLaTeX(t *testing.T) {
	odd := model.Equation{Word: `\input{x}`, Terms: []model.Term{{Label: "50%_$&#^~", Weight: -2e-5}, {Label: "--<\n", Weight: 157}}}
	const want = `\begin{align*}
\text{running} &= 0.77 \cdot \text{run} + 0.5 \cdot \text{PARTICIPLE} + \dots \quad \text{(explains 81\%)} \\
\text{\textbackslash{}input\{x\}} &= - 0.00002 \cdot \text{50\%\_\$\&\#\textasciicircum{}\textasciitilde{}} + 157 \cdot \text{-{}-{}\textless{}\textbackslash{}n}
\end{align*}`
	if got := spaceOfMethod("").LaTeX([]model.Equation{running, odd}, 2); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestWordsStayTextInASpreadsheet(t *testing.T) {
	got := CSV([]Answer{
		{Word: "=1+1", Explained: new(float32(0.5)), Terms: []model.Term{{Label: `@a,"b"`, Weight: -0.25, Axis: true}}},
		{Word: "-lrb-\n"},
	}, false)
	const want = `word,label,weight,axis,explained
'=1+1,"'@a,""b""",-0.25,true,0.5
'-lrb-\n,,,,`
	if got != want+"\n" {
		t.Errorf("got\n%s", got)
	}
}
