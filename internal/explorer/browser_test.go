package explorer_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

// tab drives a browser, and fails the test at the first step that fails.
type tab struct {
	*testing.T
	ctx  context.Context
	site string
}

// openBrowser also fails the test for any request to another machine, and any error of a page.
func openBrowser(t *testing.T) context.Context {
	path := os.Getenv("WORDEQ_BROWSER")
	for _, name := range []string{"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"} {
		if path == "" {
			path, _ = exec.LookPath(name)
		}
	}
	if path == "" {
		t.Skip("no Chromium is on the PATH; install one, or name it in WORDEQ_BROWSER")
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), 2*time.Minute)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU)...)
	var faults sync.Map
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, "http://127.0.0.1:") {
				faults.Store("a request for "+e.Request.URL, nil)
			}
		case *runtime.EventExceptionThrown:
			faults.Store(fmt.Sprint(e.ExceptionDetails), nil)
		case *log.EventEntryAdded:
			if !strings.Contains(e.Entry.URL, "shcool") { // which is meant not to be found
				faults.Store(e.Entry.Text+" at "+e.Entry.URL, nil)
			}
		}
	}))
	t.Cleanup(func() {
		closeTab()
		closeBrowser()
		stop()
		for fault := range faults.Range {
			t.Error(fault)
		}
	})
	must(0, chromedp.Do(ctx))
	return ctx
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func (b tab) open(page string) { b.Helper(); b.do(chromedp.Navigate(b.site + page)) }

// follow takes a step that loads a page.
func (b tab) follow(step chromedp.Action[chromedp.Void]) {
	b.Helper()
	if _, err := chromedp.RunResponse(b.ctx, step); err != nil {
		b.Fatal(err)
	}
}

func (b tab) click(selector string) { b.Helper(); b.follow(chromedp.Click(chromedp.CSS(selector))) }

// expect waits for a script to give a value. In it, $ and $$ select one element and all.
func (b tab) expect(script string, want any) {
	b.Helper()
	script = "{const $ = s => document.querySelector(s), $$ = s => [...document.querySelectorAll(s)]; " + script + "}"
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		got, err := chromedp.Run(b.ctx, chromedp.Evaluate[any](script))
		if err == nil && fmt.Sprint(got) == fmt.Sprint(want) {
			return
		} else if time.Now().After(deadline) {
			b.Fatalf("%s gave %q and %v, want %q", script, got, err, want)
		}
	}
}

const heading = `$("h1").firstChild.textContent`

func TestInABrowser(t *testing.T) {
	site := startLive(t)
	ctx := openBrowser(t)
	for name, test := range map[string]func(tab){
		"keyboard": byKeyboard, "links": byLinks, "slider": bySlider, "awkward words": withAwkwardWords, "screens": onEveryScreen, "trees": withTrees,
	} {
		t.Run(name, func(t *testing.T) { test(tab{t, ctx, site}) })
	}
}

func byKeyboard(b tab) {
	b.open("/")
	const search = "/" + kb.Backspace // chromedp types a key even if the page has taken it
	b.do(chromedp.KeyEvent(search + "mond"))
	b.expect(`$$("#q-list li").map(e => e.textContent)`, []string{"Monday"})
	b.do(chromedp.KeyEvent(kb.ArrowDown))
	b.follow(chromedp.KeyEvent(kb.Enter))
	b.expect(heading, "Monday")

	b.do(chromedp.KeyEvent(search + "years - year + mont"))
	b.expect(`$$("#q-list li").map(e => e.textContent).sort()`, []string{"years - year + month", "years - year + months"})
	b.do(chromedp.KeyEvent(kb.Escape))
	b.expect(`$("#q-list").hidden`, true)
	b.do(chromedp.KeyEvent("h"))
	b.follow(chromedp.KeyEvent(kb.Enter))
	b.expect(`[$("h1").textContent, $("#neighbours").textContent.includes("months")]`, []any{"years - year + month", true})
}

func byLinks(b tab) {
	m, _ := fixture()
	terms := must(m.Equation("China")).Terms
	meaning := slices.DeleteFunc(slices.Clone(terms), func(t model.Term) bool { return t.Axis })
	negative := slices.DeleteFunc(slices.Clone(terms), func(t model.Term) bool { return t.Weight > 0 })
	b.open("/word?q=China")
	b.expect(`$$("#equation section").map(e => e.querySelectorAll("a").length)`, []int{len(meaning), len(terms) - len(meaning)})
	b.expect(`$$(".bar").filter(e => e.lastElementChild.getBBox().x < e.firstElementChild.getBBox().x - 1e-3).length`, len(negative))
	b.click("#equation a")
	b.expect(heading+`.trim()`, meaning[0].Label)
	b.expect(`$$("#histogram rect").length > 5 && $("#highest").textContent.includes("China")`, true)

	b.open("/word?q=shcool+-+man")
	b.click("main a")
	b.expect(heading, "school - man")

	b.open("/word?q=Monday")
	b.click(`.facts a[href^="/compare"]`)
	b.do(chromedp.SendKeys(chromedp.CSS("#b"), "Frid"))
	b.click("#b-list li")
	b.expect(`$$("section:first-of-type thead a").map(e => e.textContent)`, []string{"Monday", "Friday"})
}

func bySlider(b tab) {
	b.open("/word?q=China")
	b.do(chromedp.Focus(chromedp.CSS("#alpha")), chromedp.KeyEvent(strings.Repeat(kb.ArrowLeft, 15)))
	b.expect(`[location.search, $("#shown").value, $("#twin").search, document.activeElement.id]`, []string{"?q=China&alpha=0.2", "α = 0.2", "?alpha=0.2&q=China", "alpha"})
	terms := len(getJSON(b.site + "/word.json?q=China&alpha=0.2").Terms)
	b.expect(`[$$("#equation tr").length, $$("#path .named").length]`, []int{terms, 6})
	b.follow(chromedp.Evaluate[chromedp.Void]("location.reload()"))
	b.expect(`[$$("#equation tr").length, $("#alpha").value]`, []any{terms, 0.2})
}

func withAwkwardWords(b tab) {
	for _, word := range awkward {
		shown := model.Printable(word)
		b.open("/dim?q=" + url.QueryEscape(word))
		b.click(".facts a")
		b.expect(`[$("h1").textContent, $$("script, main b").length]`, []any{shown, 2})
		b.do(chromedp.Focus(chromedp.CSS("#q")))
		b.follow(chromedp.KeyEvent(kb.Enter)) // the box holds it as it can be typed
		b.expect(`[location.pathname, $("h1").textContent]`, []string{"/word", shown})
	}
}

func withTrees(b tab) {
	b.site = start(b.T, &model.Model{
		Meta:   model.Meta{Parents: []int32{-1, 0, 0, 1, -1}},
		Labels: []string{"root", "left", "right", "leaf", "lone"}, Words: []string{"oak", "elm"},
		Codes: matrix.Sparse{Cols: 5, Ends: []int64{3, 5}, Indices: []int32{0, 2, 4, 0, 1}, Data: []float32{1, -2, 3, 2, 1}},
	}, nil)
	const outline = `$$(".node").map(e => [...e.querySelectorAll("i")].map(i => i.className + ":").join("") + e.querySelector("a").text)`
	tree := []string{"root", "fork:left", "stem:end:leaf", "end:right"}
	b.open("/dims")
	b.expect(outline, append(tree, "lone"))
	b.click(".down a")
	b.expect(outline, append([]string{"lone"}, tree...))
	b.expect(`$$("#equation .number").map(e => e.textContent)`, []string{"+3.000", "+1.000", "", "", "−2.000"})
	b.click(`a[href="/dim?q=leaf"]`)
	b.expect(outline, tree)
}

func onEveryScreen(b tab) {
	defer b.do(chromedp.ResetViewport())
	b.do(chromedp.EmulateViewport(320, 640))
	for _, page := range []string{"/", "/word?q=China", "/dim?q=C0", "/dims", "/compare?a=government&b=international"} {
		b.open(page)
		b.expect(`[location.pathname, document.documentElement.scrollWidth <= innerWidth]`, []any{must(url.Parse(page)).Path, true})
	}
	for _, scheme := range []string{"dark", "light"} {
		must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}))
		b.expect(`const style = getComputedStyle(document.body), red = c => parseInt(c.slice(4));
			const contrast = red(style.color) - red(style.backgroundColor); contrast > 150 ? "dark" : contrast < -150 && "light"`, scheme)
	}
}
