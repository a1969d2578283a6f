package explorer_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/wordeq/wordeq/internal/browsertest"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

type tab = browsertest.Tab

const heading = `$("h1").firstChild.textContent`

func TestInABrowser(t *testing.T) {
	site := startLive(t)
	browser := browsertest.Start(t)
	browser.Site = site
	for name, test := range map[string]func(tab){
		"keyboard": byKeyboard, "links": byLinks, "slow completions": withSlowCompletions, "awkward words": withAwkwardWords,
		"slider": bySlider, "slider and back": bySliderAndBack, "slider in place": withAGrowingEquation, "list": inTheList, "trees": withTrees,
		"screens": onEveryScreen, "phone": onAPhone, "history": func(b tab) { fieldsFollowTheAddress(b) }, "α in Compare": comparingAtAlpha,
		"plot": thePlotAgreesWithTheEquation, "rescaling": rescalingIsExplained, "A to Z": fromAToZ, "filters": withFilters,
		"long lists": atTheEndOfAList, "corrections": withCorrections, "ends": withTwoEnds, "atom": onAnAtomsPage, "topics": withTopics,
		"text": withAText, "senses": withSenses, "found form": withAFoundForm,
	} {
		t.Run(name, func(t *testing.T) { test(browser.NewTab(t)) })
	}
}

func TestInAWebKitBrowser(t *testing.T) {
	b := browsertest.StartWebKit(t)
	b.Site = startLive(t)
	fieldsFollowTheAddress(b)
	b.Open("/word?q=China&alpha=0.59")
	b.Expect(plotted+`.join() === `+listed+`.join() && $("#alpha").offsetHeight >= 44`, true)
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

// withSlowCompletions types on, and chooses, before the server has answered.
func withSlowCompletions(b tab) {
	const offered = `$$("#q-list li").map(e => e.textContent + (e.ariaSelected === "true" ? "*" : ""))`
	b.Open("/")
	b.Expect(`window.fetch = () => new Promise(resolve => window.answer = texts => resolve({json: () => texts})); true`, true)
	b.Do(chromedp.SendKeys(chromedp.CSS("#q"), "F"))
	b.Expect(`answer(["For", "Friday", "France"]); `+offered, []string{"For", "Friday", "France"})
	b.Do(chromedp.KeyEvent("ra" + kb.ArrowDown))
	b.Expect(offered, []string{"France*"})
	b.Expect(`answer(["Frank", "France"]); `+offered, []string{"Frank", "France*"})
}

func bySlider(b tab) {
	const lines = `$$("#path .named, #legend span").map(e => e.getAttribute("class") + e.textContent).join()`
	b.Open("/word?q=China&n=3")
	before := must(chromedp.Run(b.Ctx, chromedp.Evaluate[string](`const $$ = s => [...document.querySelectorAll(s)]; `+lines)))
	b.Do(chromedp.Focus(chromedp.CSS("#alpha")), chromedp.KeyEvent(strings.Repeat(kb.ArrowLeft, 14)))
	b.Expect(`[location.search, $("#shown").value, $("#json").search, document.activeElement.id]`,
		[]string{"?q=China&n=3&alpha=0.21", "α = 0.21", "?alpha=0.21&n=3&q=China", "alpha"})
	want := getJSON(b.Site + "/word.json?q=China&alpha=0.21")
	b.Expect(`[$$("#equation tr").length, $$("#neighbours tbody tr").length, $("#marker").getAttribute("x1")]`, []any{len(want.Terms), 3, "16.84%"})
	b.Follow(chromedp.Evaluate[chromedp.Void]("location.reload()"))
	b.Expect(`[$$("#equation tr").length, $("#alpha").value, $$("#path .named").length]`, []any{len(want.Terms), 0.21, 6})
	b.Expect(lines, before)

	cosine := fmt.Sprintf("%.2f", want.Nearest[0].Cosine)
	b.Expect(`$("#neighbours .number a").text`, cosine)
	b.Click("#neighbours .number a")
	b.Expect(`[$("#cosine b").textContent, $("#solved b").textContent]`, []string{cosine, "0.21"})
}

func bySliderAndBack(b tab) {
	const state = `[new URLSearchParams(location.search).get("alpha"), $("#alpha").value, $("#shown").value]`
	b.Open("/word?q=China")
	b.Do(chromedp.KeyEvent(kb.Tab + kb.Enter)) // the skip link
	b.Expect(`location.hash`, "#main")
	b.Do(chromedp.Focus(chromedp.CSS("#alpha")), chromedp.KeyEvent(kb.End))
	b.Expect(state, []any{1, 1, "α = 1"})
	b.Do(chromedp.Evaluate[chromedp.Void]("history.back()"))
	b.Expect(state, []any{nil, 0.35, "α = 0.35"})
	b.Do(chromedp.Evaluate[chromedp.Void]("history.forward()"))
	b.Expect(state, []any{1, 1, "α = 1"})
}

func withAGrowingEquation(b tab) {
	const place = `String($("#alpha").getBoundingClientRect().top + scrollY)`
	b.Site = startReadable(b.T)
	b.Open("/word?q=China")
	b.Expect(`window.place = `+place+`; true`, true)
	b.Do(chromedp.Focus(chromedp.CSS("#alpha")), chromedp.KeyEvent(kb.Home))
	b.Expect(`[$("#shown").value, $$("#equation .term").length > 20, window.place === `+place+`]`, []any{"α = 0.05", true, true})
}

func inTheList(b tab) {
	const labels, next = `$$("#items tbody th").map(e => e.textContent)`, `JSON.stringify($("[rel=next]").getBoundingClientRect())`
	b.Open("/dims?order=name")
	b.Expect(`sessionStorage.next = `+next+`; `+labels+`.length`, 100)
	b.Click("[rel=next]")
	b.Expect(`[sessionStorage.next === `+next+`, $("select").value, $("#pager span").textContent.slice(0, 6)]`, []any{true, "name", "Page 2"})
	b.Expect(`scrollTo(0, 1000); $(".tools").getBoundingClientRect().top`, 0)
	b.Do(chromedp.SendKeys(chromedp.CSS("#filter"), "t-t"))
	b.Expect(`[location.search, ...`+labels+`]`, []string{"?filter=t-t&order=name", "PAST-TENSE"})
}

func withAwkwardWords(b tab) {
	for _, word := range awkward {
		shown := spelling.Printable(word)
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

func onAPhone(b tab) {
	b.Do(chromedp.EmulateViewport(375, 640))
	b.Open("/compare?a=man&b=woman")
	b.Expect(`$$(".pair input").map(e => e.offsetWidth > 300)`, []bool{true, true})
	b.Expect(`$$(".two th").every(e => e.offsetWidth > 50 && e.scrollWidth <= e.offsetWidth)`, true)
	b.Open("/compare?a=government&b=international")
	b.Expect(`$$(".two th bdi").filter(e => e.getClientRects().length > 1 || e.closest("th").scrollWidth > e.closest("th").clientWidth).map(e => e.textContent)`, []string{})
	b.Open("/word?q=man")
	b.Expect(`$("#alpha").offsetHeight >= 44`, true)
	b.Expect(`$$("#neighbours thead th").map(e => e.checkVisibility() && e.textContent)`, []string{"Word", "Cosine", "In common"})
	b.Expect(`$$("main a, nav a").every(e => getComputedStyle(e).textDecorationLine === "underline")`, true)
}

func onEveryScreen(b tab) {
	b.Do(chromedp.EmulateViewport(320, 640))
	for _, page := range []string{"/", "/word?q=China", "/dim?q=C0", "/dims", "/text?text=international+government", "/compare?a=government&b=international"} {
		b.Open(page)
		b.Expect(`[location.pathname, document.documentElement.scrollWidth <= innerWidth]`, []any{must(url.Parse(page)).Path, true})
	}
	for _, scheme := range []string{"dark", "light"} {
		must(chromedp.Call(b.Ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}))
		b.Expect(`const style = getComputedStyle(document.body), red = c => parseInt(c.slice(4));
			const contrast = red(style.color) - red(style.backgroundColor); contrast > 150 ? "dark" : contrast < -150 && "light"`, scheme)
	}
}
