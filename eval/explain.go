package eval

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/model"
)

// Rule is the log odds of a class as a sum over the dimensions of a text's vector.
type Rule struct {
	Class     string       `json:"class"`
	Against   string       `json:"against"` // the other class of two, or else "not" and this one
	Intercept float64      `json:"intercept"`
	Terms     []model.Term `json:"terms"` // the largest first
}

// Equation gives, for example, "ln P(positive)/P(negative) = -157 * dreadful + 150 * fabulous".
func (r Rule) Equation() model.Equation {
	return model.Equation{Word: "ln P(" + r.Class + ")/P(" + r.Against + ")", Terms: r.Terms}
}

// Rules returns the whole classifier: a rule for each class, or one for two.
func (c *Classifier) Rules() (rules []Rule) {
	columns := model.Model{Labels: c.table.Labels, Meta: model.Meta{Axes: c.table.Axes}}
	for _, l := range c.lines {
		terms := slices.DeleteFunc(columns.Terms(simd.Sequence(len(columns.Labels)), l.weights), func(t model.Term) bool { return t.Weight == 0 })
		rules = append(rules, Rule{c.Classes[l.class], c.against(l), l.intercept, terms})
	}
	return rules
}

func (c *Classifier) against(l *line) string {
	if len(c.Classes) == 2 {
		return c.Classes[1-l.class]
	}
	return "not " + c.Classes[l.class]
}

// Explanation is why a text gets its class. The intercept and the reasons add up to the log odds.
type Explanation struct {
	Class     string   `json:"class"`
	Against   string   `json:"against"`
	LogOdds   float64  `json:"log_odds"`
	Intercept float64  `json:"intercept"`
	Reasons   []Reason `json:"reasons"` // the largest first
}

// Reason is what one dimension adds to the log odds.
type Reason struct {
	Label model.Text   `json:"label"`
	Adds  float64      `json:"adds"`
	Words []model.Text `json:"words"` // those of the text that push that way, the hardest first
}

// Explain classifies one text.
func (c *Classifier) Explain(ctx context.Context, text string) (*Explanation, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	terms := c.table.Equation(text, c.weighting).Terms
	if len(terms) == 0 {
		return nil, errors.New("the text to explain: none of its words is known")
	}
	logOdds := func(l *line) float64 {
		sum := l.intercept
		for _, t := range terms {
			sum += float64(t.Weight) * float64(l.weights[t.Column])
		}
		return sum
	}
	l := slices.MaxFunc(c.lines, func(a, b *line) int { return cmp.Compare(logOdds(a), logOdds(b)) })
	if len(c.lines) == 1 && logOdds(l) <= 0 {
		l = &line{0, slices.Clone(l.weights), -l.intercept}
		linear.Scale(l.weights, -1)
	}
	e := &Explanation{Class: c.Classes[l.class], Against: c.against(l), LogOdds: logOdds(l), Intercept: l.intercept}
	for _, t := range terms {
		reason := Reason{Label: model.Text(t.Label), Adds: float64(t.Weight) * float64(l.weights[t.Column])}
		for _, share := range t.Words {
			if share.Weight/t.Weight > 0 {
				reason.Words = append(reason.Words, share.Word)
			}
		}
		if reason.Adds != 0 {
			e.Reasons = append(e.Reasons, reason)
		}
	}
	slices.SortStableFunc(e.Reasons, func(a, b Reason) int { return cmp.Compare(math.Abs(b.Adds), math.Abs(a.Adds)) })
	return e, nil
}
