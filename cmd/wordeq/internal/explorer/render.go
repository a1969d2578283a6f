package explorer

import (
	"bytes"
	"cmp"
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
type view func(ctx context.Context, query parameters) (any, error)

// parameters is the query of an address, with the numbers that several pages take.
type parameters struct {
	url.Values
	n, trees int
}

func (x *explorer) route(name string, v view) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, status := name, http.StatusOK
		value, err := x.runView(r, v)
		if err != nil {
			p, known := errors.AsType[*problem](err)
			if !known {
				p = &problem{status: http.StatusInternalServerError, Message: err.Error()}
			}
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
			err = x.pages.ExecuteTemplate(&body, page+".html", frame{name, status, r.URL.Query(), value})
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
	n, countErr := numberParameter(query, "n", defaultCount, 1, maxCount)
	trees, treesErr := numberParameter(query, "trees", defaultTrees, 1, maxTrees)
	if err := cmp.Or(countErr, treesErr); err != nil {
		return nil, err
	}
	select {
	case x.searches <- struct{}{}:
		defer func() { <-x.searches }()
		return v(r.Context(), parameters{query, n, trees})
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
	IsPhrase    bool         `json:"-"` // the unknown word is several words
}

func (p *problem) Error() string { return p.Message }

func (p *problem) Title() string { return http.StatusText(p.status) }

func badRequest(format string, args ...any) error {
	return &problem{status: http.StatusBadRequest, Message: fmt.Sprintf(format, args...)}
}

// notFound adds a link for each suggestion of a failed search. The link changes the parameter key.
func notFound(err error, query parameters, key string) error {
	p := &problem{status: http.StatusNotFound}
	var suggestions []string
	if e, ok := errors.AsType[*model.UnknownWordError](err); ok {
		suggestions, p.IsPhrase = e.Suggestions, len(strings.Fields(e.Word)) > 1
	} else if e, ok := errors.AsType[*search.UnknownLabelError](err); ok {
		suggestions = e.Suggestions
	} else if errors.Is(err, search.ErrLongSum) {
		return badRequest("%v", err)
	} else {
		return err
	}
	p.Message = strings.TrimSuffix(err.Error(), spelling.Try(suggestions))
	for _, text := range suggestions {
		p.Suggestions, p.Links = append(p.Suggestions, model.Text(text)), append(p.Links, frame{Query: query.Values}.With(key, text))
	}
	return p
}

// find returns the word or the sum that a parameter names.
func (x *explorer) find(query parameters, key string) (search.Query, error) {
	q, err := x.Find(query.Get(key))
	return q, notFound(err, query, key)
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
