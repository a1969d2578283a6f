package browsertest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Step is something that a user does, such as chromedp.Click.
type Step = chromedp.Action[chromedp.Void]

// Tab drives a browser, and fails its test at the first step that fails.
type Tab struct {
	*testing.T
	Ctx  context.Context // for calls of chromedp
	Site string          // what Open puts before a page
}

var onThisMachine = regexp.MustCompile(`^(http://127\.0\.0\.1:|file:|blob:|data:)`)

// Start runs Chromium until the test ends, or skips the test if there is none.
// A request to another machine fails the test, and so does an error in a page.
func Start(t *testing.T) Tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findChromium(t)), chromedp.DisableGPU,
		chromedp.Flag("enable-bfcache", true)) // the back/forward cache, which only the headless shell has off
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), 9*time.Minute)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	t.Cleanup(closeBrowser)
	return Tab{T: t, Ctx: ctx}.NewTab(t)
}

// NewTab opens another tab, until a test ends. With a tab of its own, a subtest is not disturbed by
// the timers and requests that the last one's page left behind.
func (b Tab) NewTab(t *testing.T) Tab {
	var faults, documents sync.Map
	ctx, closeTab := chromedp.NewContext(b.Ctx, chromedp.WithListener(func(event any) {
		if t.Context().Err() != nil { // the test is over, and its servers are stopping
			return
		}
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if !onThisMachine.MatchString(e.Request.URL) {
				faults.Store("a request for "+e.Request.URL, nil)
			}
			if e.Type == network.ResourceTypeDocument {
				documents.Store(e.Request.URL, nil)
			}
		case *runtime.EventExceptionThrown:
			faults.Store(fmt.Sprint(e.ExceptionDetails), nil)
		case *log.EventEntryAdded:
			_, isDocument := documents.Load(e.Entry.URL)
			if !isDocument || e.Entry.Source != "network" { // a test may open a page that is not found
				faults.Store(e.Entry.Text+" at "+e.Entry.URL, nil)
			}
		}
	}))
	t.Cleanup(func() {
		closeTab()
		for fault := range faults.Range {
			t.Error(fault)
		}
	})
	if err := chromedp.Do(ctx); err != nil { // the tab lives as long as the context of its first call
		t.Fatal(err)
	}
	return Tab{t, ctx, b.Site}
}

func findChromium(t *testing.T) string {
	if path := os.Getenv("WORDEQ_BROWSER"); path != "" {
		return path
	}
	for _, name := range []string{"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("no Chromium is on the PATH; install one, or name it in WORDEQ_BROWSER")
	return ""
}

// Do takes steps that stay on the page.
func (b Tab) Do(steps ...Step) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.Ctx, stepTimeout)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

// Open loads a page of the site.
func (b Tab) Open(page string) {
	b.Helper()
	b.Do(chromedp.Navigate(b.Site + page))
}

// Follow takes a step that loads a page, and waits for that. It tries again if the step fails, since a
// live form may replace an element between its being found and clicked.
func (b Tab) Follow(step Step) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.Ctx, stepTimeout)
	defer cancel()
	eventually(b.T, func() error {
		_, err := chromedp.RunResponse(ctx, step)
		return err
	})
}

// Click follows the first link or button that a CSS selector finds.
func (b Tab) Click(selector string) {
	b.Helper()
	b.Follow(chromedp.Click(chromedp.CSS(selector)))
}

// Back starts to go back a page.
func (b Tab) Back() {
	b.Helper()
	b.Run("history.back()")
}

// Type types text at the end of the first field that a CSS selector finds.
func (b Tab) Type(selector, text string) {
	b.Helper()
	b.Do(chromedp.SendKeys(chromedp.CSS(selector), kb.End+text))
}

// Run runs a script once.
func (b Tab) Run(script string) {
	b.Helper()
	b.Do(chromedp.Evaluate[chromedp.Void]("{" + helpers + script + "}"))
}

// Expect waits for a script to give a value that prints as want does.
func (b Tab) Expect(script string, want any) {
	b.Helper()
	expect(b.T, script, want, func() (any, error) { return chromedp.Run(b.Ctx, chromedp.Evaluate[any]("{"+helpers+script+"}")) })
}
