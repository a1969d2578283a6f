package explorer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

// view makes the value behind a page and its JSON twin.
type view func(ctx context.Context, query url.Values) (any, error)

// frame is what surrounds a view.
type frame struct {
	Name   string
	Forest bool
	Typed  string // the content of the search box
	Twin   string
	View   any
}

func (x *explorer) route(name string, v view) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, status := name, http.StatusOK
		value, err := x.inTurn(r, v)
		if err != nil {
			p := explain(err, r.URL)
			page, status, value = "error", p.status, p
			if p.instead != "" {
				w.Header().Set("Location", strings.Replace(r.URL.RequestURI(), name, p.instead, 1))
			}
		}
		var body bytes.Buffer
		if strings.HasSuffix(r.URL.Path, ".json") {
			w.Header().Set("Content-Type", "application/json")
			err = json.NewEncoder(&body).Encode(value)
		} else {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			err = pages().ExecuteTemplate(&body, page+".html", frame{x.Name, x.IsForest(), r.URL.Query().Get("q"), twin(name, r.URL), value})
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.WriteHeader(status)
		_, _ = w.Write(body.Bytes()) // the client may have left
	})
}

func twin(name string, page *url.URL) string {
	return (&url.URL{Path: name + ".json", RawQuery: page.Query().Encode()}).String()
}

func (x *explorer) inTurn(r *http.Request, v view) (any, error) {
	// A semicolon or a lone % typed in the address bar would otherwise drop the word in silence.
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, badRequest("the address is not percent-encoded: %v", err)
	}
	select {
	case x.turns <- struct{}{}:
		defer func() { <-x.turns }()
		return v(r.Context(), query)
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
}

// problem is an error as a page gives it.
type problem struct {
	status      int
	instead     string       // the view to go to
	Message     string       `json:"error"`
	Suggestions []model.Text `json:"suggestions,omitempty"`
	Links       []string     `json:"-"` // one a suggestion
}

func (p *problem) Error() string { return p.Message }

func (p *problem) Title() string { return http.StatusText(p.status) }

func badRequest(format string, args ...any) error {
	return &problem{status: http.StatusBadRequest, Message: fmt.Sprintf(format, args...)}
}

func explain(err error, page *url.URL) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	p := &problem{status: http.StatusNotFound}
	var unknown string
	var suggestions []string
	if e, ok := errors.AsType[*model.UnknownWordError](err); ok {
		unknown, suggestions = e.Word, e.Suggestions
	} else if e, ok := errors.AsType[*search.UnknownLabelError](err); ok {
		unknown, suggestions = e.Label, e.Suggestions
	} else if errors.Is(err, search.ErrLongSum) {
		p.status = http.StatusBadRequest
	} else {
		p.status = http.StatusInternalServerError
	}
	p.Message = strings.TrimSuffix(err.Error(), model.Try(suggestions))
	for _, word := range suggestions {
		query := page.Query()
		for _, key := range []string{"q", "a", "b"} {
			if query.Has(key) {
				query.Set(key, search.Replace(query.Get(key), unknown, word))
			}
		}
		p.Suggestions, p.Links = append(p.Suggestions, model.Text(word)), append(p.Links, "?"+query.Encode())
	}
	return p
}

// number reads an optional parameter.
func number[T int | float64](query url.Values, key string, otherwise, least, most T) (T, error) {
	if !query.Has(key) {
		return otherwise, nil
	}
	x, err := strconv.ParseFloat(query.Get(key), 64)
	if err != nil || !(float64(least) <= x && x <= float64(most)) || float64(T(x)) != x {
		return 0, badRequest("%s must be a number from %v to %v, not %.40q", key, least, most, query.Get(key))
	}
	return T(x), nil
}

// typed is a word as it is shown, which is also how it can be typed.
func typed(word string) string {
	if model.Printable(word) == word {
		return word
	}
	return model.Printable(model.Escape(word))
}

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"text":    func(word any) string { return typed(fmt.Sprint(word)) },
		"count":   func(n int) string { return message.NewPrinter(language.English).Sprint(n) },
		"percent": func(share float32) string { return fmt.Sprintf("%.0f%%", 100*share) },
		"weight":  func(w float32) string { return minus(fmt.Sprintf("%+.3f", w)) },
		"size":    func(w float32) string { return strconv.FormatFloat(math.Abs(float64(w)), 'g', 2, 64) },
		"cosine":  func(c float32) string { return minus(fmt.Sprintf("%.2f", c)) },
		"bar":     newBar,
		"meaning": meaning,
		"list":    func(values ...any) []any { return values },
	}).ParseFS(files, "pages/*.html"))
})

// meaning returns the first few terms that are no axes.
func meaning(few int, terms []model.Term) []model.Term {
	terms = slices.DeleteFunc(slices.Clone(terms), func(t model.Term) bool { return t.Axis })
	return terms[:min(few, len(terms))]
}

func minus(number string) string { return strings.Replace(number, "-", "−", 1) }
