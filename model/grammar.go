package model

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const grammarMember, linksMember = "grammar.json", "links.txt"

// Grammar says which forms each word may have. A word has only those that its spelling shows.
//
// Models from before format version 3 have none. Any of their words may use any form.
type Grammar struct {
	Forms []Form `json:"forms"` // one for each of the first Meta.Forms columns
	Links []Link `json:"-"`     // none if the English lexicon gives the lemmas
}

// Form is what a model knows of a form's column.
type Form struct {
	Rules    []Rule `json:"rules,omitempty"` // how it changes a spelling, for words that have no link
	Examples []Pair `json:"examples"`
}

// Rule is a change of spelling. It swaps the ending From for To, and adds a Prefix or an Infix.
// The accents of the stem may change too.
type Rule struct {
	Prefix string `json:"prefix,omitempty"`
	Infix  string `json:"infix,omitempty"` // anywhere in the stem
	From   string `json:"from,omitempty"`
	To     string `json:"to,omitempty"`
}

// Pair is a word and what it is a form of.
type Pair struct {
	Base string `json:"base"`
	Word string `json:"word"`
}

// Link is a way to derive a word. Of several links for one word, its vector chooses.
type Link struct {
	Word, Lemma string
	Forms       []int32 // the columns that lead from the lemma; none if only case or accents differ
}

// Label names a rule, as in SUFFIX:in, SUFFIX:r→ndo, DROP:r and PREFIX:ge,SUFFIX:en→t.
func (r Rule) Label() string {
	return r.join(",", "PREFIX:%s", "INFIX:%s", "SUFFIX:%s", "DROP:%s", "SUFFIX:%s→%s")
}

func (r Rule) describe() string {
	text := r.join(", and ", `adds "%s" at the start`, `adds "%s" inside`, `adds the ending "%s"`, `drops the ending "%s"`, `changes the ending "%s" to "%s"`)
	return strings.ToUpper(text[:1]) + text[1:]
}

// join formats each part that a rule has.
func (r Rule) join(separator, prefix, infix, add, drop, swap string) string {
	var parts []string
	if r.Prefix != "" {
		parts = append(parts, fmt.Sprintf(prefix, r.Prefix))
	}
	if r.Infix != "" {
		parts = append(parts, fmt.Sprintf(infix, r.Infix))
	}
	switch {
	case r.From != "" && r.To != "":
		parts = append(parts, fmt.Sprintf(swap, r.From, r.To))
	case r.From != "":
		parts = append(parts, fmt.Sprintf(drop, r.From))
	case r.To != "":
		parts = append(parts, fmt.Sprintf(add, r.To))
	}
	return strings.Join(parts, separator)
}

func (g *Grammar) check(forms int) error {
	if g == nil {
		return nil
	}
	if len(g.Forms) != forms {
		return fmt.Errorf("the grammar has %d forms, and the model %d", len(g.Forms), forms)
	}
	if slices.ContainsFunc(g.Forms, func(f Form) bool { return slices.Contains(f.Rules, Rule{}) }) {
		return errors.New("a rule of the grammar changes nothing")
	}
	for _, link := range g.Links {
		if slices.ContainsFunc(link.Forms, func(form int32) bool { return form < 0 || int(form) >= forms }) {
			return fmt.Errorf("the link of %.40q has forms %d, of %d", link.Word, link.Forms, forms)
		}
		if strings.Contains(link.Word+link.Lemma, "\t") {
			return fmt.Errorf("the link of %.40q holds a tab", link.Word)
		}
	}
	return nil
}

// linkLines gives each link a line: the word, the lemma and the forms, with tabs between them.
func linkLines(links []Link) []string {
	lines := make([]string, len(links))
	for i, link := range links {
		lines[i] = link.Word + "\t" + link.Lemma
		for _, form := range link.Forms {
			lines[i] += "\t" + strconv.Itoa(int(form))
		}
	}
	return lines
}

func parseLinks(lines []string) ([]Link, error) {
	var links []Link
	for i, line := range lines {
		cells := strings.Split(line, "\t")
		if len(cells) < 2 {
			return nil, fmt.Errorf("link %d has no lemma", i+1)
		}
		link := Link{Word: cells[0], Lemma: cells[1]}
		for _, cell := range cells[2:] {
			form, err := strconv.ParseInt(cell, 10, 32)
			if err != nil {
				return nil, fmt.Errorf("link %d: %w", i+1, err)
			}
			link.Forms = append(link.Forms, int32(form))
		}
		links = append(links, link)
	}
	return links, nil
}
