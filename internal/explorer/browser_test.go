package explorer_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/wordeq/wordeq/internal/browsertest"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

type tab = browsertest.Tab

const heading = `$("h1").firstChild.textContent`

func TestInABrowser(t *testing.T) {
	site := startLive(t)
	browser := browsertest.Start(t)
	for name, test := range map[string]func(tab){
		"keyboard": byKeyboard, "links": byLinks, "slow completions": withSlowCompletions, "slider": bySlider, "awkward words": withAwkwardWords, "screens": onEveryScreen, "trees": withTrees,
	} {
		t.Run(name, func(t *testing.T) { test(tab{T: t, Ctx: browser.Ctx, Site: site}) })
	}
}

func byKeyboard(b tab) {
	b.Open("/")
	const search = "/" + kb.Backspace // chromedp types a key even if the page has taken it
	b.Do(chromedp.KeyEvent(search + "mond"))
	b.Expect(`$$("#q-list li").map(e => e.textContent)`, []string{"Monday"})
	b.Do(chromedp.KeyEvent(kb.ArrowDown))
	b.Follow(chromedp.KeyEvent(kb.Enter))
	b.Expect(heading, "Monday")

	b.Do(chromedp.KeyEvent(search + "years - year + mont"))
	b.Expect(`$$("#q-list li").map(e => e.textContent).sort()`, []string{"years - year + month", "years - year + months"})
	b.Do(chromedp.KeyEvent(kb.Escape))
	b.Expect(`$("#q-list").hidden`, true)
	b.Do(chromedp.KeyEvent("h"))
	b.Follow(chromedp.KeyEvent(kb.Enter))
	b.Expect(`[$("h1").textContent, $("#neighbours").textContent.includes("months")]`, []any{"years - year + month", true})
}

func byLinks(b tab) {
	m, _ := fixture()
	terms := must(m.Equation("China")).Terms
	meaning := slices.DeleteFunc(slices.Clone(terms), func(t model.Term) bool { return t.Axis })
	negative := slices.DeleteFunc(slices.Clone(terms), func(t model.Term) bool { return t.Weight > 0 })
	b.Open("/word?q=China")
	b.Expect(`$$("#equation section").map(e => e.querySelectorAll("a").length).pop()`, len(terms)-len(meaning))
	b.Expect(`$$("#equation a").length`, len(terms))
	b.Expect(`$$(".bar").filter(e => e.lastElementChild.getBBox().x < e.firstElementChild.getBBox().x - 1e-3).length`, len(negative))
	b.Click(`#equation a[href="/dim?q=` + meaning[0].Label + `"]`)
	b.Expect(heading+`.trim()`, meaning[0].Label)
	b.Expect(`$$("#histogram rect").length > 5 && $("#highest").textContent.includes("China")`, true)

	b.Open("/word?q=shcool+-+man")
	b.Click("main a")
	b.Expect(heading, "school - man")

	b.Open("/word?q=Monday")
	b.Click(`.facts a[href^="/compare"]`)
	b.Do(chromedp.SendKeys(chromedp.CSS("#b"), "Frid"))
	b.Expect(`$$("#b-list li").map(e => e.textContent)`, []string{"Friday"})
	b.Click("#b-list li")
	b.Expect(`$$("section:first-of-type thead a").map(e => e.textContent)`, []string{"Monday", "Friday"})
}

// withSlowCompletions types on while the server does not answer.
func withSlowCompletions(b tab) {
	const offered = `$$("#q-list li").map(e => e.textContent)`
	b.Open("/")
	b.Do(chromedp.SendKeys(chromedp.CSS("#q"), "F"))
	b.Expect(offered+`.length`, 8)
	b.Expect(`window.fetch = () => new Promise(() => {}); true`, true)
	b.Do(chromedp.KeyEvent("ra"))
	b.Expect(offered+`.filter(text => !/^fra/i.test(text))`, []string{})
}

func bySlider(b tab) {
	b.Open("/word?q=China")
	b.Do(chromedp.Focus(chromedp.CSS("#alpha")), chromedp.KeyEvent(strings.Repeat(kb.ArrowLeft, 15)))
	b.Expect(`[location.search, $("#shown").value, $("#twin").search, document.activeElement.id]`, []string{"?q=China&alpha=0.2", "α = 0.2", "?alpha=0.2&q=China", "alpha"})
	terms := len(getJSON(b.Site + "/word.json?q=China&alpha=0.2").Terms)
	b.Expect(`[$$("#equation tr").length, $$("#path .named").length]`, []int{terms, 6})
	b.Follow(chromedp.Evaluate[chromedp.Void]("location.reload()"))
	b.Expect(`[$$("#equation tr").length, $("#alpha").value]`, []any{terms, 0.2})
}

func withAwkwardWords(b tab) {
	for _, word := range awkward {
		shown := model.Printable(word)
		b.Open("/dim?q=" + url.QueryEscape(word))
		b.Click(".facts a")
		b.Expect(`[$("h1").textContent, $$("script, main b").length]`, []any{shown, 2})
		b.Do(chromedp.Focus(chromedp.CSS("#q")))
		b.Follow(chromedp.KeyEvent(kb.Enter)) // the box holds it as it can be typed
		b.Expect(`[location.pathname, $("h1").textContent]`, []string{"/word", shown})
	}
}

func withTrees(b tab) {
	b.Site = start(b.T, &model.Model{
		Meta:   model.Meta{Parents: []int32{-1, 0, 0, 1, -1}},
		Labels: []string{"root", "left", "right", "leaf", "lone"}, Words: []string{"oak", "elm"},
		Codes: matrix.Sparse{Cols: 5, Ends: []int64{3, 5}, Indices: []int32{0, 2, 4, 0, 1}, Data: []float32{1, -2, 3, 2, 1}},
	}, nil)
	const outline = `$$(".node").map(e => [...e.querySelectorAll("i")].map(i => i.className + ":").join("") + e.querySelector("a").text)`
	tree := []string{"root", "fork:left", "stem:end:leaf", "end:right"}
	b.Open("/dims")
	b.Expect(outline, append(tree, "lone"))
	b.Click(".down a")
	b.Expect(outline, []string{"oak", "elm, oak", "fork:elm", "stem:end:leaf", "end:oak"})
	b.Expect(`$$("#equation .number").map(e => e.textContent)`, []string{"+3.000", "+1.000", "", "", "−2.000"})
	b.Expect(`$$("#neighbours .chip").map(e => e.textContent)`, []string{"elm, oak"})
	b.Click(`a[href="/dim?q=left"]`)
	b.Expect(outline, tree)
	b.Expect(`[$("h1").firstChild.textContent.trim(), $("[aria-current] a").text, $("#parent a").text]`, []string{"elm", "left", "elm, oak"})
	b.Click("#parent a")
	b.Expect(`$("[aria-current] a").text`, "root")
}

func onEveryScreen(b tab) {
	defer b.Do(chromedp.ResetViewport())
	b.Do(chromedp.EmulateViewport(320, 640))
	for _, page := range []string{"/", "/word?q=China", "/dim?q=C0", "/dims", "/compare?a=government&b=international"} {
		b.Open(page)
		b.Expect(`[location.pathname, document.documentElement.scrollWidth <= innerWidth]`, []any{must(url.Parse(page)).Path, true})
	}
	for _, scheme := range []string{"dark", "light"} {
		must(chromedp.Call(b.Ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}))
		b.Expect(`const style = getComputedStyle(document.body), red = c => parseInt(c.slice(4));
			const contrast = red(style.color) - red(style.backgroundColor); contrast > 150 ? "dark" : contrast < -150 && "light"`, scheme)
	}
}
