package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/wordeq/wordeq/model"
)

func showCommand() *cli.Command {
	return &cli.Command{
		Name:      "show",
		Usage:     "print the equations of words",
		ArgsUsage: "MODEL.npz WORD...",
		Description: examples("Terms in capitals are grammar axes. Weights are rescaled to rebuild a unit vector,\n"+
			"so judge a fit by the share that it explains. Put -- before a word that starts with -.",
			"wordeq show en.npz carbon Churchill",
			"wordeq show en.npz --json -- -lrb-"),
		Action: withConsole(show),
	}
}

func show(c *cli.Context, ui *console) error {
	if c.NArg() < 2 {
		return usagef(c, "show takes a model and at least one word")
	}
	m, err := loadWords(c.Args().First())
	if err != nil {
		return err
	}
	equations, unknown := lookUp(m, c.Args().Tail(), ui)
	var lines []string
	for _, e := range equations {
		lines = append(lines, wrap(append(e.Parts(), explained(e)))...)
	}
	return cmp.Or(ui.result(equationsJSON(equations), lines...), unknown)
}

// lookUp returns the equations that it finds. Of several unknown words, all but the last are notices.
func lookUp(m *model.Model, words []string, ui *console) (equations []model.Equation, unknown error) {
	for _, word := range words {
		e, err := m.Equation(word)
		if err != nil && model.Unescape(word) != word {
			e, err = m.Equation(model.Unescape(word)) // the way to type a word with invalid bytes
		}
		if err == nil {
			equations = append(equations, e)
			continue
		}
		if unknown != nil {
			ui.notice(unknown.Error())
		}
		unknown = err
	}
	return equations, unknown
}

func explained(e model.Equation) string { return fmt.Sprintf(" (explains %.0f%%)", 100*e.Explained) }

// wrap joins parts into one line for a pipe, or as many as a terminal needs.
func wrap(parts []string) []string {
	const widest = 100
	width := math.MaxInt
	if columns, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && columns > 0 {
		width = min(columns, widest)
	}
	lines := []string{parts[0]}
	for _, part := range parts[1:] {
		if last := &lines[len(lines)-1]; utf8.RuneCountInString(*last+part) < width {
			*last += " " + part
		} else {
			lines = append(lines, "    "+strings.TrimSpace(part))
		}
	}
	return lines
}

type equationJSON struct {
	Word      string     `json:"word"`
	Explained float32    `json:"explained"`
	Terms     []termJSON `json:"terms"`
}

type termJSON struct {
	Label  string  `json:"label"`
	Weight float32 `json:"weight"`
	Axis   bool    `json:"axis"`
}

// jsonText escapes a word with invalid UTF-8, which JSON cannot hold. Replacing it would merge words.
func jsonText(word string) string {
	if utf8.ValidString(word) {
		return word
	}
	return model.Escape(word)
}

func equationsJSON(equations []model.Equation) []equationJSON {
	list := make([]equationJSON, len(equations))
	for i, e := range equations {
		list[i] = equationJSON{jsonText(e.Word), float32(e.Explained), make([]termJSON, len(e.Terms))}
		for k, t := range e.Terms {
			list[i].Terms[k] = termJSON{jsonText(t.Label), t.Weight, t.Axis}
		}
	}
	return list
}
