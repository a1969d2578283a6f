package main

import (
	"cmp"
	"fmt"
	"net"
	"path/filepath"
	"strings"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/explorer"
	"github.com/wordeq/wordeq/internal/observe"
)

var serveCommand = command{
	usage:   "serve MODEL.npz",
	summary: "explore a model in a web browser",
	about: `It prints its address and runs until Ctrl-C. There is no login, so anyone who can reach
the address can read the model.`,
	examples: `
wordeq serve en.npz
wordeq serve en.npz --vectors wiki-news-300d-1M.vec
wordeq serve en.npz --addr 0.0.0.0:9000 --host lab.example.org`,
	request: &serveRequest{Addr: "127.0.0.1:8080"},
}

type serveRequest struct {
	Model      modelFile `use:"operand"`
	Addr       string    `as:"ADDRESS" help:"listen on ADDRESS; port 0 takes a free one"`
	Host       []string  `as:"NAME" help:"answer to this NAME too, besides localhost and IP addresses"`
	Vectors    input     `help:"add an α slider and raw cosines, with the vectors in FILE that the model was made from"`
	rawOptions `needs:"vectors"`
}

func (r *serveRequest) run(s *session) error {
	addr := r.Addr
	if !strings.Contains(addr, ":") {
		addr = ":" + addr
	}
	host, port, err := net.SplitHostPort(addr)
	if _, portErr := net.LookupPort("tcp", port); err != nil || portErr != nil || port == "" {
		return usagef("--addr takes HOST:PORT, such as 127.0.0.1:8080, not %q", r.Addr)
	}
	host = cmp.Or(host, "127.0.0.1") // to net.Listen, no host would mean every network
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return fmt.Errorf("%w; choose another --addr", err)
	}
	s.opened = append(s.opened, listener)

	o := explorer.Options{Name: filepath.Base(r.Model.path), Hosts: append(r.Host, host)}
	if s.given("vectors") {
		raw, err := r.openRaw(s, r.Vectors, r.reading(s), r.Model.Model)
		if err == nil {
			o.Live, err = explorer.NewLive(s.ctx, r.Model.Model, raw, observe.Stage(s.progress, "read"))
		}
		if err != nil {
			return err
		}
		s.opened = append(s.opened, o.Live)
	}
	handler := explorer.New(r.Model.Model, o)

	bound := *listener.Addr().(*net.TCPAddr)
	if !bound.IP.IsLoopback() {
		s.notice("other machines can read the model at this address")
	}
	if bound.IP.IsUnspecified() {
		bound.IP = net.IPv4(127, 0, 0, 1)
	}
	url := "http://" + bound.String() + "/"
	if err := s.result(map[string]any{"url": url, "words": len(r.Model.Words)}, fmt.Sprintf("%s is at %s (Ctrl-C stops)", o.Name, url)); err != nil {
		return err
	}
	return explorer.Serve(s.ctx, listener, handler)
}
