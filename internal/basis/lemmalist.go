package basis

import (
	"context"
	"regexp"
	"strings"

	"github.com/wordeq/wordeq/internal/affix"
	"github.com/wordeq/wordeq/internal/textfile"
)

// Lemma is a line of a dictionary of lemmas.
type Lemma = affix.Lemma

var lemmaList = textfile.Format{
	Row: "a form, its lemma and, if you like, a name for the step",
	Roles: map[string]*regexp.Regexp{
		"form":  textfile.Header(`(word |inflected |surface )?form|word|token|inflection|inflected`),
		"lemma": textfile.Header(`lemma|base( form)?|root|headword|lexeme`),
		"name":  textfile.Header(`name|step|label|tags?|feat(ure)?s?|msd`),
	},
	Names: 2,
}

// ReadLemmas reads a table of forms, their lemmas and perhaps names for the steps. Choices such as
// "lemma=1" give columns their roles. Notice, which may be nil, is told of lines that are passed over,
// and of a list that has its lemmas first, as UniMorph's do.
func ReadLemmas(ctx context.Context, path string, notice func(string), choices ...string) ([]Lemma, error) {
	format := lemmaList
	format.Notice = notice
	return textfile.Read(ctx, path, func(text string) ([]Lemma, error) { return textfile.Parse(text, format, choices, readLemmas) })
}

func readLemmas(t *textfile.Table) (lemmas []Lemma, err error) {
	roles := []string{"form", "lemma", "name"}
	lemmasFirst := t.Named("form") == nil && t.Named("lemma") == nil && hasLemmasFirst(t.Rows)
	if lemmasFirst {
		roles[0], roles[1] = roles[1], roles[0]
	}
	columns := map[string]int{"name": -1}
	for _, role := range roles {
		// With no header, a role takes the first column that is left. Only the names may be absent, or rare.
		found := t.Find(role, func(column int) bool { return t.Header.Cells == nil && (role == "name" || t.Text(column)) })
		if role == "name" && found == nil {
			continue
		}
		if columns[role], err = t.One(role, found[:min(len(found), 1)]); err != nil {
			return nil, err
		}
	}
	// In "Haus Häuser N;PL" the semicolon is no separator.
	if t.Separator != '\t' && t.Share(0, func(cell string) bool { return strings.ContainsAny(cell, " \t") }) > 0.5 {
		return nil, textfile.NoColumnError("no line is " + t.Row)
	}
	if t.Ragged = true; columns["name"] < 0 && t.Header.Cells == nil {
		columns["name"] = max(columns["form"], columns["lemma"]) + 1
	}
	err = t.Each(func(r textfile.Row) error {
		line := Lemma{Form: r.Cell(columns["form"]), Lemma: r.Cell(columns["lemma"])}
		if line.Form == "" || line.Lemma == "" {
			return textfile.ErrRow
		}
		if columns["name"] >= 0 {
			line.Name = r.Cell(columns["name"])
		}
		lemmas = append(lemmas, line)
		return nil
	})
	if err == nil && lemmasFirst && t.Notice != nil {
		t.Notice("the lemmas are taken from the first column, since its words repeat more than the second's")
	}
	return lemmas, err
}

// hasLemmasFirst reports whether the first column has clearly fewer different words than the second.
// A lemma has several forms, and a form seldom has several lemmas.
func hasLemmasFirst(rows []textfile.Row) bool {
	const clearly = 1.2
	first, second := map[string]bool{}, map[string]bool{}
	for _, r := range rows {
		first[r.Cell(0)], second[r.Cell(1)] = true, true
	}
	return clearly*float64(len(first)) < float64(len(second))
}
