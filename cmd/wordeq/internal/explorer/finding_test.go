package explorer_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"

	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

const firstItem = `$("#items tbody th").textContent`

// namedModel has a word for each name, which is its only term.
func namedModel(names ...string) *model.Model {
	m := &model.Model{
		Labels: names, Words: names, Error: make([]float32, len(names)), Scale: slices.Repeat([]float32{1}, len(names)),
		Atoms: matrix.Dense{Rows: len(names), Cols: 1, Data: slices.Repeat([]float32{1}, len(names))},
	}
	for j := range names {
		m.Codes.AppendRow([]int32{int32(j)}, []float32{1})
	}
	return m
}

// explainedModel has the atom ##ing in two rows of one name.
func explainedModel() *model.Model {
	m := bankModel()
	m.Meta = model.Meta{Chance: 0.17, Gains: []float64{0.03, 0.14}, Terms: 8, Training: model.Training{Method: string(model.Explained)}}
	m.Words, m.Error, m.Labels[4] = []string{"twin", "twin", "2"}, []float32{0.6, 0.3, 1}, "##ing"
	for range m.Words {
		m.Nearest.AppendRow([]int32{1, 5}, []float32{0.1, -0.2})
	}
	return m
}

func rescalingIsExplained(b tab) {
	m := bankModel()
	m.Scale[0] = 1.25
	b.Site = start(b.T, m, nil)
	b.Open("/dim?q=PLURAL-NOUN")
	b.Expect(`$("#rescaled").textContent.includes("banks has +0.400 here and +0.500 on its own page")`, true)
	b.Click("#rescaled a")
	b.Expect(`$$("#equation tr").find(e => e.textContent.includes("PLURAL-NOUN")).querySelector(".number").textContent`, "+0.500")
}

func fromAToZ(b tab) {
	names := []string{"tropical", "Élan", "42"}
	for _, initial := range "astz" {
		for i := range 26 * 10 {
			names = append(names, fmt.Sprintf("%c%c%d", initial, 'a'+i/10, i%10))
		}
	}
	b.Site = start(b.T, namedModel(names...), nil)
	b.Open("/dims?order=name")
	b.Expect(`$$("#letters a").map(e => e.text)`, strings.Fields("All Other A E S T Z"))
	b.Click(`#letters a[href*="letter=T"]`)
	b.Expect(`$$("#guides a").map(e => e.text)`, []string{"ta0", "tk0", "tt9"})
	b.Click(`#guides a[href*="page=2"]`)
	b.Expect(`$$("#items tbody th").some(e => e.textContent === "tropical")`, true)
}

func withFilters(b tab) {
	var names []string
	for i := range 150 {
		names = append(names, fmt.Sprint("cattle", i))
	}
	b.Site = start(b.T, namedModel(append(names, "PLURAL-NOUN", "cat")...), nil)
	b.Open("/dims")
	b.Run(`$("#filter").focus(); scrollTo(0, 1500)`)
	b.Type("#filter", "cat")
	b.Expect(`[`+firstItem+`, scrollY]`, []any{"cat", 0})
	b.Run(`$("#filter").value = ""`)
	b.Type("#filter", "plural noun")
	b.Expect(firstItem, "PLURAL-NOUN")

	b.Site = start(b.T, explainedModel(), nil)
	b.Open("/rows")
	b.Type("#filter", "snow")
	b.Expect(`$$("#items b a").map(e => e.search)`, []string{"?q=%230"})
}

func atTheEndOfAList(b tab) {
	for page, list := range map[string]string{"/dim?q=C0": "#highest", "/word?q=man": "#neighbours"} {
		b.Open(page)
		b.Click(list + " .more a")
		b.Expect(`[$$("`+list+` tbody tr").length, $("`+list+` .more").textContent.includes("stops at 200")]`, []any{200, true})
	}
}

func withCorrections(b tab) {
	b.Site = start(b.T, namedModel(strings.Fields("e mail email Paris France Italy New York king")...), nil)
	for typed, want := range map[string]string{"e-mail": "email", "paris - france + italy": "Paris - France + Italy", "New York": "New + York"} {
		b.Open("/word?q=" + url.QueryEscape(typed))
		b.Expect(`$("#phrase") !== null`, typed == "New York")
		b.Click("#suggestions a")
		b.Expect(heading, want)
	}
	b.Open("/word?q=king+-+king")
	b.Expect(`$("#cancels").textContent.startsWith("The words cancel")`, true)
}

func withTwoEnds(b tab) {
	m := &model.Model{Meta: model.Meta{Parents: []int32{-1, -1}}, Labels: []string{"both", "one"}, Words: []string{"hot", "cold"}}
	m.Codes.AppendRow([]int32{0, 1}, []float32{2, 1})
	m.Codes.AppendRow([]int32{0, 1}, []float32{-2, -0.1})
	b.Site = start(b.T, m, nil)
	const page = `[` + heading + `.trim(), $("section").id, $("#lowest h2").textContent.includes("noise")]`
	b.Open("/word?q=cold")
	b.Expect(`$$("#equation a").map(e => e.text)`, []string{"cold", "away from hot"})
	b.Click(`#equation a[title=both]`)
	b.Expect(page, []any{"cold ↔ hot", "lowest", false})
	b.Open("/compare?a=cold&b=hot")
	b.Expect(`$("a[title=both]").text`, "hot ↔ cold")
	b.Open("/dim?q=both")
	b.Expect(page, []any{"hot ↔ cold", "highest", false})
	b.Open("/dim?q=one")
	b.Expect(page, []any{"hot", "highest", true})
}

func onAnAtomsPage(b tab) {
	b.Site = start(b.T, explainedModel(), nil)
	b.Open("/dim?q=%23%23ing")
	b.Expect(`$("#piece").textContent.includes("continues a word")`, true)
	b.Expect(`$$("#highest th").map(e => e.textContent)`, []string{"twin explains 70%, chance 3%", "twin explains 40%, chance 17%"})
	b.Click("#highest a")
	b.Expect(`$$("#standing b").map(e => e.textContent)`, []string{"70%", "3%"})

	b.Open("/word?q=%230")
	b.Expect(`$$("#neighbours tbody tr:first-child a").slice(0, 2).map(e => e.search)`, []string{"?q=%231", "?a=%230&b=%231"}) // not by its name, which row 0 has too

	b.Open("/rows")
	b.Expect(`$$("#items small a").map(e => e.text)`, []string{"snow", "river"}) // only for the row with no term
	b.Click(`#items a[href$="%232"]`)
	b.Expect(`$$("#nearest tbody tr").map(e => e.textContent)`, []string{"snow−0.20", "river0.10"})
}

func withTopics(b tab) {
	m, _ := topicsFixture()
	topic := m.Labels[m.Meta.Axes]
	b.Site = start(b.T, m, nil)
	b.Open("/")
	b.Expect(`[$$(".facts span")[1].textContent, $$("#listed tbody th").every(e => e.textContent.includes("/"))]`, []any{"40 topics", true})
	b.Click(`nav a[href="/dims"]`)
	b.Type("#filter", strings.Split(topic, "/")[1])
	b.Expect(`[`+heading+`, `+firstItem+`]`, []string{"Topics", topic})
	b.Click("#items tbody a")
	b.Expect(`[$("h1").textContent, $("#highest h2").textContent]`, []any{topic + " topic", "Its words"})
	nearest := decode[struct{ Nearest []answer }](b.Site + "/dim.json?q=" + url.QueryEscape(topic)).Nearest[0].Label
	b.Click("#nearest a")
	b.Expect(`$("h1").textContent`, nearest+" topic")
}

func withAText(b tab) {
	// banks has no atom, so it is its equation. loan is its own atom, and so adds nothing to cash.
	const sources = `$$("#terms tr").map(e => [...e.querySelectorAll("a")].map(a => a.text).join(" ")).sort()`
	b.Site = start(b.T, bankModel(), nil)
	b.Open("/")
	b.Click(`nav a[href="/text"]`)
	b.Type("#text", "Banks loan/<b>")
	b.Expect(sources, []string{"cash banks", "loan loan banks", "river banks", "shore banks", "snow banks"})
	b.Expect(`[location.search, $("#unknown bdi").textContent, $("#equation .term a").text]`, []string{"?text=Banks+loan%2F%3Cb%3E", "b", "loan"})
	b.Follow(chromedp.Evaluate[chromedp.Void]("location.reload()"))
	b.Expect(`[$("#text").value, $$("#terms tr").length]`, []any{"Banks loan/<b>", 5})

	b.Run(`$("#text").value = "é".repeat(50000); $("#text").dispatchEvent(new Event("input", {bubbles: true}))`)
	b.Expect(`[$("#text").validationMessage.includes("too long"), $("#text").value.length]`, []any{true, 50000})

	b.Run(`window.fetch = () => Promise.reject(new TypeError()); $("#text").value = "kept"; $("#text").dispatchEvent(new Event("input", {bubbles: true}))`)
	b.Expect(`[$("#text").validationMessage.includes("did not answer"), $("#text").value]`, []any{true, "kept"})
}

func withSenses(b tab) {
	b.Site = start(b.T, bankModel(), nil)
	b.Open("/word?q=banks")
	b.Expect(`$$(".group a").map(e => e.text)`, []string{"loan", "river", "snow"}) // one term is a group too
}

func withAFoundForm(b tab) {
	m := bankModel()
	m.Labels[0], m.Meta.Chance = "SUFFIX:r→ndo", 0.75
	m.Grammar = &model.Grammar{Forms: []model.Form{{Rules: []model.Rule{{From: "r", To: "ndo"}}, Examples: []model.Pair{{Base: "loan", Word: "banks"}}}}}
	b.Site = start(b.T, m, nil)
	b.Open("/word?q=banks")
	b.Expect(`[$("#equation th small").textContent, $("#by-chance")]`, []any{`Changes the ending "r" to "ndo", as from loan to banks`, nil})
	b.Click(`#equation a[href*=SUFFIX]`)
	b.Expect(`$("#examples span").textContent`, "loan → banks")
	b.Click("#examples a")
	b.Expect(`[`+heading+`, $("#by-chance").textContent]`, []string{"loan", "no better than chance"})
}
