package explorer

import (
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

// frame is what surrounds a view.
type frame struct {
	Page   string // the name of the view that was asked for
	Status int
	Query  url.Values
	View   any
}

// With returns the page's own address with some parameters changed, given as keys and values in turn.
// An empty value removes its parameter.
func (f frame) With(changes ...any) string {
	query := maps.Clone(f.Query)
	for change := range slices.Chunk(changes, 2) {
		key, value := fmt.Sprint(change[0]), fmt.Sprint(change[1])
		if query.Set(key, value); value == "" {
			query.Del(key)
		}
	}
	return "?" + query.Encode()
}

// JSONAddress returns the address of the page's JSON.
func (f frame) JSONAddress() string {
	return (&url.URL{Path: "/" + f.Page + ".json", RawQuery: f.Query.Encode()}).String()
}

var dimsTitles = map[model.Kind]string{model.Forest: "Trees", model.Explained: "Atoms", model.Topics: "Topics"}

func (x *explorer) parsePages() *template.Template {
	noun := "word"
	if x.Kind() == model.Explained {
		noun = "row"
	}
	return template.Must(template.New("").Funcs(template.FuncMap{
		"model":     func() *model.Model { return x.Model },
		"is":        func(kind model.Kind) bool { return x.Kind() == kind },
		"file":      func() string { return displayed(x.Options.Name) },
		"hasForms":  x.Kind().HasForms,
		"dimsTitle": func() string { return cmp.Or(dimsTitles[x.Kind()], "Dimensions") },
		"subtract":  func(a, b int) int { return a - b },
		"wrapped":   wrapped,
		"noun":      func() string { return noun },
		"numbered":  func() bool { return x.IsNumbered(x.Meta.Axes) },
		"trees":     func() int { return len(x.trees) },
		"most":      func() int { return maxCount },
		"oneIn":     func() string { return fmt.Sprintf("%.0f", 1/(1-x.ChanceQuantile())) }, // one random direction in so many beats chance
		"column":    x.Column,
		"label":     func(column int) string { return x.Labels[column] },
		"name":      x.name,
		"link":      x.dimLink,
		"answer":    func(row int) search.Answer { return x.Answer(x.At(row), 0) },
		"isPiece":   func(token any) bool { return spelling.IsFragment(fmt.Sprint(token)) },
		"first":     first,
		"maxQuery":  func() int { return maxQuery },
		"hasPieces": sync.OnceValue(func() bool { return slices.ContainsFunc(x.Labels, spelling.IsFragment) }),
		"describe":  x.describe,
		"term":      func(label model.Text) model.Term { return model.Term{Label: string(label), Weight: 1} },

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

// wrapped escapes a name for a page, and lets a line break after each slash, as between a topic's words.
func wrapped(name string) template.HTML {
	return template.HTML(strings.ReplaceAll(template.HTMLEscapeString(name), "/", "/<wbr>"))
}

// first returns up to n items of any slice.
func first(n int, slice any) any {
	items := reflect.ValueOf(slice)
	return items.Slice(0, min(n, items.Len())).Interface()
}

// wordTerms returns the first few terms, without forms and axes.
func wordTerms(few int, terms []model.Term) []model.Term {
	terms = slices.DeleteFunc(slices.Clone(terms), func(t model.Term) bool { return t.Axis })
	return terms[:min(few, len(terms))]
}

func minus(number string) string { return strings.Replace(number, "-", "−", 1) }
