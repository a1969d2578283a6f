package eval

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/wordeq/wordeq/internal/browsertest"
)

func TestTheFormInABrowser(t *testing.T) {
	var questions []Question
	for i := range 12 {
		q := asked[i%2]
		q.Number = i + 1
		questions = append(questions, q)
	}
	folder := t.TempDir()
	for name, list := range map[string][]Question{"form.html": questions, "other.html": questions[:2]} {
		var page strings.Builder
		check(t, WriteForm(&page, list))
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(page.String()), 0o600))
	}
	server := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer server.Close()
	b := browsertest.Start(t)
	b.Site = "file://" + filepath.ToSlash(folder)
	_, err := chromedp.Call(b.Ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	check(t, err)
	click := func(selector string) { b.Do(chromedp.Click(chromedp.CSS(selector))) }
	reply := func(yes string) {
		b.Expect(`window.prompts = []; window.confirm = text => { prompts.push(text); return `+yes+` }; true`, true)
	}
	const state = `[$("#count").textContent, ...$$(":checked").map(e => e.name + e.value)]`

	b.Do(chromedp.EmulateViewport(360, 500))
	b.Open("/form.html")
	b.Expect(`$("p").textContent.includes("the odd one out")`, true)
	for range questions {
		b.Do(chromedp.KeyEvent(kb.Tab))
		b.Expect(`const box = document.activeElement.closest("fieldset").getBoundingClientRect();
			box.top >= 0 && box.bottom <= $("footer").getBoundingClientRect().top`, true)
	}

	b.Do(chromedp.EmulateViewport(900, 700))
	// From disk the storage may fail, so a reload must not need it. From a server it outlasts the page.
	for _, site := range [][2]string{{b.Site, "localStorage.clear();"}, {server.URL, ""}} {
		b.Site = site[0]
		b.Open("/form.html")
		click(`[name="1"][value=true]`)
		b.Do(chromedp.KeyEvent(kb.Tab + " "))
		b.Expect(state, []string{"2", "1true", "2café"})
		b.Follow(chromedp.Evaluate[chromedp.Void](site[1] + "location.reload()"))
		b.Expect(state, []string{"2", "1true", "2café"})
	}
	b.Open("/other.html")
	b.Expect(state, []string{"0"})
	b.Open("/form.html")
	b.Expect(state, []string{"2", "1true", "2café"})

	reply("false")
	b.Do(chromedp.Focus(chromedp.CSS(":checked")), chromedp.KeyEvent(kb.Enter))
	b.Expect(`[prompts, document.activeElement.name, $("#status").textContent.startsWith("Saved")]`,
		[]any{[]string{"Questions with no answer: 10 of 12. Save anyway?"}, 3, false})
	click("[type=reset]")
	b.Expect(state, []string{"2", "1true", "2café"})

	reply("true")
	click("button")
	b.Expect(`$("#status").textContent.startsWith("Saved as answers.csv")`, true)
	var answers []Answer
	for deadline := time.Now().Add(20 * time.Second); len(answers) == 0 && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		answers, err = ReadAnswers(t.Context(), filepath.Join(folder, "answers.csv"), questions)
	}
	if !slices.Equal(answers, []Answer{{0, "true"}, {1, "café"}}) {
		t.Errorf("saved %v, %v", answers, err)
	}

	click("[type=reset]")
	b.Open("/form.html")
	b.Expect(state, []string{"0"})

	b.Open("/other.html")
	reply("false")
	b.Do(chromedp.KeyEvent(kb.Tab + " " + kb.Tab + " " + kb.Enter))
	b.Expect(`[prompts.length, $("#status").textContent.startsWith("Saved")]`, []any{0, true})

	inTwoTabs(b)
}

func inTwoTabs(first browsertest.Tab) {
	const answered = `$$(":checked").map(e => e.name).join(" ")`
	answer := func(b browsertest.Tab, from, to int) {
		b.Run(fmt.Sprintf(`$$("fieldset").slice(%d, %d).forEach(e => e.querySelector("input").click())`, from-1, to))
	}
	reload := func(b browsertest.Tab) { b.Follow(chromedp.Evaluate[chromedp.Void]("location.reload()")) }
	first.Open("/form.html")
	answer(first, 1, 3)
	first.Run(`window.onstorage = null`) // as if the browser had put the tab to sleep

	second := first.NewTab(first.T)
	second.Open("/form.html")
	second.Expect(answered, "1 2 3")
	answer(second, 4, 10)
	reload(first)
	first.Expect(answered, "1 2 3 4 5 6 7 8 9 10")
	answer(first, 12, 12)
	second.Expect(answered, "1 2 3 4 5 6 7 8 9 10 12")

	// What one tab clears, the other does not bring back from its history.
	first.Run(`window.onstorage = null`)
	second.Run(`window.confirm = () => true; $("[type=reset]").click()`)
	reload(first)
	first.Expect(answered, "")
}
