package explorer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

// view makes the value behind a page and its JSON.
type view func(ctx context.Context, query url.Values) (any, error)

func (x *explorer) route(name string, v view) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, status := name, http.StatusOK
		value, err := x.runView(r, v)
		if err != nil {
			p := asProblem(err, r.URL)
			page, status, value = "error", p.status, p
			if p.redirect != "" {
				w.Header().Set("Location", strings.Replace(r.URL.RequestURI(), name, p.redirect, 1))
			}
		}
		var body bytes.Buffer
		if strings.HasSuffix(r.URL.Path, ".json") {
			w.Header().Set("Content-Type", "application/json")
			err = json.NewEncoder(&body).Encode(value)
		} else {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			err = x.pages.ExecuteTemplate(&body, page+".html", frame{name, r.URL.Query(), value})
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.WriteHeader(status)
		_, _ = w.Write(body.Bytes()) // the client may have left
	})
}

// runView waits until a search may run.
func (x *explorer) runView(r *http.Request, v view) (any, error) {
	// A semicolon or a lone % typed in the address bar would otherwise drop the word in silence.
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, badRequest("the address is not percent-encoded: %v", err)
	}
	select {
	case x.searches <- struct{}{}:
		defer func() { <-x.searches }()
		return v(r.Context(), query)
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
}

// problem is an error as a page gives it.
type problem struct {
	status      int
	redirect    string       // the view to go to instead
	Message     string       `json:"error"`
	Suggestions []model.Text `json:"suggestions,omitempty"`
	Links       []string     `json:"-"` // one a suggestion
}

func (p *problem) Error() string { return p.Message }

func (p *problem) Title() string { return http.StatusText(p.status) }

func badRequest(format string, args ...any) error {
	return &problem{status: http.StatusBadRequest, Message: fmt.Sprintf(format, args...)}
}

func asProblem(err error, page *url.URL) *problem {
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
	p.Message = strings.TrimSuffix(err.Error(), spelling.Try(suggestions))
	for _, word := range suggestions {
		query := page.Query()
		for _, key := range []string{"q", "a", "b"} {
			if query.Has(key) {
				query.Set(key, search.ReplaceOperand(query.Get(key), unknown, word))
			}
		}
		p.Suggestions, p.Links = append(p.Suggestions, model.Text(word)), append(p.Links, "?"+query.Encode())
	}
	return p
}

// numberParameter reads an optional parameter, and checks its range.
func numberParameter[T int | float64](query url.Values, key string, otherwise, least, most T) (T, error) {
	if !query.Has(key) {
		return otherwise, nil
	}
	x, err := strconv.ParseFloat(query.Get(key), 64)
	if err != nil || !(float64(least) <= x && x <= float64(most)) || float64(T(x)) != x {
		return 0, badRequest("%s must be a number from %v to %v, not %.40q", key, least, most, query.Get(key))
	}
	return T(x), nil
}
