package main

import (
	"fmt"
	"net"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/explorer"
	"github.com/wordeq/wordeq/model"
)

func serveCommand() *cli.Command {
	return &cli.Command{
		Name:      "serve",
		Usage:     "explore a model in a web browser",
		ArgsUsage: "MODEL.npz",
		Description: examples("It prints its address and runs until Ctrl-C. There is no login, so anyone who can reach\n"+
			"the address can read the model.",
			"wordeq serve en.npz",
			"wordeq serve en.npz --vectors wiki-news-300d-1M.vec",
			"wordeq serve en.npz --addr 0.0.0.0:9000 --host lab.example.org"),
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "addr", Value: "127.0.0.1:8080", Usage: "listen on `HOST:PORT`; port 0 takes a free one"},
			&cli.StringSliceFlag{Name: "host", Usage: "answer to this `NAME` too, besides localhost and IP addresses"},
			&cli.StringFlag{Name: "vectors", Usage: "add an α slider and raw cosines, with the vectors in `FILE` that the model was made from"},
		}, rawFlags()...),
		Action: withConsole(serve),
	}
}

func serve(c *cli.Context, ui *console) error {
	if c.NArg() != 1 {
		return usagef(c, "serve takes one model, not %d", c.NArg())
	}
	for _, flag := range rawFlags() {
		if name := flag.Names()[0]; c.IsSet(name) && !c.IsSet("vectors") {
			return usagef(c, "--%s has no effect without --vectors", name)
		}
	}
	addr := c.String("addr")
	if !strings.Contains(addr, ":") {
		addr = ":" + addr
	}
	host, port, err := net.SplitHostPort(addr)
	if _, portErr := net.LookupPort("tcp", port); err != nil || portErr != nil || port == "" {
		return usagef(c, "--addr takes HOST:PORT, such as 127.0.0.1:8080, not %q", c.String("addr"))
	}
	if host == "" { // to net.Listen it would mean every network
		host = "127.0.0.1"
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return fmt.Errorf("%w; choose another --addr", err)
	}
	defer func() { _ = listener.Close() }()

	m, err := loadWords(c.Args().First())
	if err != nil {
		return err
	}
	o := explorer.Options{
		Name: filepath.Base(c.Args().First()), Hosts: append(c.StringSlice("host"), host),
		HostAdvice: "; wordeq serve --host adds one", LiveAdvice: " from wordeq serve --vectors",
	}
	if c.IsSet("vectors") {
		if o.Live, err = openLive(c, ui, m); err != nil {
			return err
		}
		defer func() { _ = o.Live.Close() }()
	}
	handler := explorer.New(m, o)

	bound := *listener.Addr().(*net.TCPAddr)
	if !bound.IP.IsLoopback() {
		ui.notice("other machines can read the model at this address")
	}
	if bound.IP.IsUnspecified() {
		bound.IP = net.IPv4(127, 0, 0, 1)
	}
	url := "http://" + bound.String() + "/"
	if err := ui.result(map[string]any{"url": url, "words": len(m.Words)}, fmt.Sprintf("%s is at %s (Ctrl-C stops)", o.Name, url)); err != nil {
		return err
	}
	return explorer.Serve(c.Context, listener, handler)
}

func openLive(c *cli.Context, ui *console, m *model.Model) (*explorer.Live, error) {
	source, done, err := openRaw(c, c.String("vectors"), ui.notice)
	if err != nil {
		return nil, err
	}
	defer done()
	return explorer.NewLive(c.Context, m, source, func(share float64) { ui.progress("read", share) })
}
