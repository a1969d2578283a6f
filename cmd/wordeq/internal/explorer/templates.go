package explorer

import (
	"fmt"
	"html/template"
	"maps"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
)

// frame is what surrounds a view.
type frame struct {
	Page  string // the name of the view that was asked for
	Query url.Values
	View  any
}

// With returns the page's own address with one parameter changed. An empty value removes it.
func (f frame) With(key string, value any) string {
	query := maps.Clone(f.Query)
	query.Set(key, fmt.Sprint(value))
	if value == "" {
		query.Del(key)
	}
	return "?" + query.Encode()
}

// JSONAddress returns the address of the page's JSON.
func (f frame) JSONAddress() string {
	return (&url.URL{Path: "/" + f.Page + ".json", RawQuery: f.Query.Encode()}).String()
}

func (x *explorer) parsePages() *template.Template {
	noun := "word"
	if x.Kind() == model.Explained {
		noun = "row"
	}
	return template.Must(template.New("").Funcs(template.FuncMap{
		"model":    func() *model.Model { return x.Model },
		"is":       func(kind model.Kind) bool { return x.Kind() == kind },
		"file":     func() string { return displayed(x.Name) },
		"noun":     func() string { return noun },
		"numbered": x.hasNumberedLabels,
		"trees":    func() int { return len(x.trees) },
		"most":     func() int { return maxCount },
		"chance":   func(terms []model.Term) float32 { return float32(x.ChanceAt(len(terms))) },
		"column":   x.Column,
		"label":    func(column int) string { return x.Labels[column] },
		"name":     x.name,
		"fullName": x.fullName,
		"describe": x.describe,
		"term":     func(label model.Text) model.Term { return model.Term{Label: string(label), Weight: 1} },

		"text":      func(word any) string { return displayed(fmt.Sprint(word)) },
		"count":     func(n int) string { return message.NewPrinter(language.English).Sprint(n) },
		"percent":   func(share float32) string { return fmt.Sprintf("%.0f%%", 100*share) },
		"weight":    func(w any) string { return minus(fmt.Sprintf("%+.3f", w)) },
		"cosine":    func(c any) string { return minus(fmt.Sprintf("%.2f", c)) },
		"bar":       newBar,
		"wordTerms": wordTerms,
		"list":      func(values ...any) []any { return values },
	}).ParseFS(files, "pages/*.html"))
}

// displayed escapes what cannot be printed. The search box accepts the result.
func displayed(word string) string {
	if spelling.Printable(word) == word {
		return word
	}
	return spelling.Printable(spelling.Escape(word))
}

// wordTerms returns the first few terms, without forms and axes.
func wordTerms(few int, terms []model.Term) []model.Term {
	terms = slices.DeleteFunc(slices.Clone(terms), func(t model.Term) bool { return t.Axis })
	return terms[:min(few, len(terms))]
}

func minus(number string) string { return strings.Replace(number, "-", "−", 1) }
