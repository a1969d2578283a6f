// Package explorer serves a model as web pages. The server renders each page from one value, which it
// also serves as JSON. The browser's script only adds completion, and forms that update the page as they change.
package explorer

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/plots"
	"github.com/wordeq/wordeq/features"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

//go:embed pages static
var files embed.FS

const (
	maxQuery       = 1 << 18 // bytes: the longest word of a vector file, percent-encoded, and more
	requestTimeout = 30 * time.Second
	gracePeriod    = 3 * time.Second

	// A page can load nothing from elsewhere, and no text in it can run as a script.
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// Options are the settings of an explorer.
type Options struct {
	Name  string   // of the model, for the pages to show
	Hosts []string // names that the server answers to, besides localhost and IP addresses
	Live  *Live    // solves words again; may be nil
}

type explorer struct {
	Options
	*search.Catalog
	pages    *template.Template
	searches chan struct{}  // limits how many run at once, so that memory does not grow with the clients
	trees    [][]plots.Node // of a forest

	frontPage               func() indexView
	columnOrders, rowOrders []order // the first is the default
	textEncoder             func() (func(text string) features.Equation, error)
	initials                func() []string // of the columns' names
	lastPath                atomic.Pointer[path]
}

// New returns the handler of all pages.
func New(m *model.Model, o Options) http.Handler {
	x := &explorer{Options: o, Catalog: search.NewCatalog(m), searches: make(chan struct{}, parallel.Workers())}
	x.trees = plots.Outlines(x.Meta.Parents, x.Columns)
	x.pages = x.parsePages()
	x.frontPage = sync.OnceValue(x.newFrontPage)
	x.textEncoder = sync.OnceValues(x.newTextEncoder)
	x.initials = sync.OnceValue(x.columnInitials)
	x.columnOrders = []order{
		{"use", "Most used first", sync.OnceValue(x.columnsByUse)},
		{byName, "A to Z", sync.OnceValue(x.columnsByName)},
	}
	x.rowOrders = []order{
		{"explained", "Best explained first", sync.OnceValue(x.rowsByFit)},
		{"number", "By number", sync.OnceValue(func() []int32 { return simd.Sequence(len(m.Words)) })},
	}
	views := map[string]view{"word": x.word, "dim": x.dim, "dims": x.dims, "compare": x.compare}
	if m.Kind() == model.Explained {
		views["rows"] = x.rows
	} else {
		views["text"] = x.text
	}
	mux := http.NewServeMux()
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	mux.Handle("GET /{$}", x.route("index", x.index))
	mux.Handle("GET /index.json", x.route("index", x.index))
	mux.Handle("GET /complete.json", x.route("complete", x.complete))
	for name, v := range views {
		mux.Handle("GET /"+name, x.route(name, v))
		mux.Handle("GET /"+name+".json", x.route(name, v))
	}
	mux.Handle("GET /", x.route("error", func(context.Context, parameters) (any, error) {
		return nil, &problem{status: http.StatusNotFound, Message: "there is no such page"}
	}))
	return x.guard(mux)
}

func (x *explorer) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		switch host := (&url.URL{Host: r.Host}).Hostname(); {
		case !x.answersTo(host):
			http.Error(w, fmt.Sprintf("this server does not answer to the name %q; wordeq serve --host adds one", host), http.StatusForbidden)
		case len(r.URL.RawQuery) > maxQuery:
			http.Error(w, fmt.Sprintf("the query is over %d bytes", maxQuery), http.StatusRequestURITooLong)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// answersTo checks the Host header against DNS rebinding, by which another site could read the model.
// An IP address cannot be rebound.
func (x *explorer) answersTo(host string) bool {
	_, err := netip.ParseAddr(host)
	is := func(name string) bool { return name != "" && strings.EqualFold(name, strings.TrimSuffix(host, ".")) }
	return err == nil || is("localhost") || slices.ContainsFunc(x.Hosts, is)
}

// Serve answers on a listener until ctx ends, and then lets the requests under way finish.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:     http.TimeoutHandler(handler, requestTimeout, "The server is too busy."),
		ReadTimeout: requestTimeout / 3, WriteTimeout: 2 * requestTimeout, IdleTimeout: 2 * requestTimeout, MaxHeaderBytes: 2 * maxQuery,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), gracePeriod)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close() // browsers open connections that they never use
}
