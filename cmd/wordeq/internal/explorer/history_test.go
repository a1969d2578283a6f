package explorer_test

import (
	"fmt"
	"strings"

	"github.com/chromedp/chromedp"

	"github.com/wordeq/wordeq/internal/browsertest"
)

// fieldsFollowTheAddress changes fields, leaves the page, and comes back to it in the back/forward cache.
func fieldsFollowTheAddress(b browsertest.Browser) {
	leaveAndReturn := func(leave string) {
		b.Run(`window.isOld = true; addEventListener("pageshow", () => setTimeout(() => window.isBack = true)); ` + leave)
		b.Expect(`!window.isOld && document.readyState`, "complete")
		b.Run(`window.isLeft = true`)
		b.Back()
		// A browser is free to drop a page from its cache, and then loads it again.
		b.Expect(`!window.isLeft && (window.isBack || !window.isOld) && document.readyState`, "complete")
	}
	set := func(selector, value string) {
		b.Run(fmt.Sprintf(`$(%q).value = %q; $(%[1]q).dispatchEvent(new Event("input", {bubbles: true}))`, selector, value))
	}

	b.Open("/compare?a=Paris&b=France")
	b.Run(`$("#b").value = ""`)
	b.Type("#b", "school")
	leaveAndReturn(`$(".pair button").click()`)
	b.Expect(`[$("#a").value, $("#b").value, $$("thead a")[1].text, $("#b-list").hidden]`, []any{"Paris", "France", "France", true})

	b.Open("/word?q=day")
	b.Type("#q", "s")
	leaveAndReturn(`$("#q").form.requestSubmit()`)
	b.Expect(`[$("#q").value, `+heading+`]`, []string{"day", "day"})

	const slider = `[location.search, $("#alpha").value, $("#shown").value]`
	b.Open("/word?q=China")
	set("#alpha", "0.6")
	b.Expect(slider, []any{"?q=China&alpha=0.6", 0.6, "α = 0.6"})
	leaveAndReturn(`$("#equation a").click()`)
	b.Expect(slider, []any{"?q=China&alpha=0.6", 0.6, "α = 0.6"})

	const list = `[location.search, $("#filter").value, $("select").value, $("#items tbody th").textContent]`
	b.Open("/dims")
	set("select", "name")
	b.Type("#filter", "past")
	b.Expect(list, []string{"?filter=past&order=name", "past", "name", "PAST-TENSE"})
	leaveAndReturn(`$("#items tbody a").click()`)
	b.Expect(list, []string{"?filter=past&order=name", "past", "name", "PAST-TENSE"})
}

func comparingAtAlpha(b tab) {
	const state = `[$("#cosine b").textContent, $("#solved b").textContent]`
	nearest := getJSON(b.Site + "/word.json?q=China&alpha=0.9").Nearest[0]
	want := []string{fmt.Sprintf("%.2f", nearest.Cosine), "0.9"}
	b.Open("/word?q=China&alpha=0.9")
	b.Click(`.facts a[href^="/compare"]`)
	b.Type("#b", nearest.Word)
	b.Do(chromedp.Blur(chromedp.CSS("#b")))
	b.Click(".pair button")
	b.Expect(state, want)
	b.Click(".pair button")
	b.Expect(state, want)

	b.Type("#a", " - man")
	b.Do(chromedp.Blur(chromedp.CSS("#a")))
	b.Click(".pair button")
	b.Expect(`$("#unsolved").textContent.startsWith("α is not used")`, true)

	b.Open("/compare?alpha=0.9&a=Chian&b=" + nearest.Word)
	b.Click("section a")
	b.Expect(state, want)
	b.Click("thead a")
	b.Expect(`[`+heading+`, $("#alpha").value]`, []any{"China", 0.9})
}

// plotted is the terms whose lines cross the plot's marker, and listed the word terms of the equation.
var (
	plotted = strings.Join(strings.Fields(`$$("#path g").filter(g => g.querySelector("path").getAttribute("d").split("M").slice(1).some(piece => {
		const xs = piece.split("L").map(parseFloat), marker = parseFloat($("#marker").getAttribute("x1"));
		return Math.min(...xs) <= marker && marker <= Math.max(...xs);
	})).map(g => g.firstChild.textContent).sort()`), " ")
	listed = `$$("#equation section").filter(e => e.querySelector("h2")?.textContent.startsWith("Meaning")).flatMap(e => [...e.querySelectorAll("a")]).map(a => a.text).sort()`
)

func thePlotAgreesWithTheEquation(b tab) {
	b.Site = startReadable(b.T)
	b.Open("/word?q=company")
	for _, alpha := range []string{"0.12", "0.27", "0.35", "0.43", "0.59", "0.71"} {
		b.Run(`$("#alpha").value = ` + alpha + `; $("#alpha").dispatchEvent(new Event("input", {bubbles: true}))`)
		b.Expect(`[$("#shown").value, `+listed+`.length > 0, `+plotted+`.join() === `+listed+`.join()]`, []any{"α = " + alpha, true, true})
	}
}
