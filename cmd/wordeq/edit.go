package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/model"
)

func editCommand() *cli.Command {
	return &cli.Command{
		Name:      "edit",
		Usage:     "scale or remove terms of raw vectors, and keep the rest of each",
		ArgsUsage: "VECTORS --model MODEL.npz --scale LABEL=0 -o OUT",
		Description: examples("VECTORS are those that the model was made from. A vector that uses none of the labels stays\n"+
			"as it is, and none is renormalised. The ending of OUT gives its format, as for convert.",
			"wordeq edit en.vec --model en.npz --scale GENDER=0 -o neutral.vec",
			"wordeq edit sentences.npy --model sentences.npz --scale storm=2 --scale flood=0.5 -o edited.npy"),
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "model", Usage: "take the terms from the model in `FILE`"},
			&cli.GenericFlag{Name: "scale", Value: scales{}, Usage: "multiply a term by a factor, as `LABEL=FACTOR`; it may be repeated"},
			outputFlag("the vectors"),
		}, rawFlags(), targetFlags(), []cli.Flag{threadsFlag()}),
		Action: withConsole(edit),
	}
}

// scales is a flag's value. A list of strings would not do, since that splits a label at its commas.
type scales map[string]float64

func (scales) String() string { return "" }

// Set cuts at the last sign, since a label may have one too.
func (s scales) Set(text string) error {
	i := strings.LastIndex(text, "=")
	factor, err := strconv.ParseFloat(strings.TrimSpace(text[i+1:]), 64)
	if i < 1 || err != nil {
		return errors.New("write a label, = and a number, as in GENDER=0")
	}
	if earlier, repeated := s[text[:i]]; repeated && earlier != factor {
		return fmt.Errorf("that label already has the factor %g", earlier)
	}
	s[text[:i]] = factor
	return nil
}

// check refuses to edit a word where an axis may have been meant.
func (s scales) check(m *model.Model) error {
	for _, label := range slices.Sorted(maps.Keys(s)) {
		axis := ownAxisLike(m, label)
		if _, both := s[axis]; axis != "" && !both {
			return fmt.Errorf("%q is a word, and an axis too; write %s for the axis, or also scale %[2]s by 1 for the word", label, axis)
		}
	}
	return nil
}

func edit(c *cli.Context, ui *console) error {
	factors, _ := c.Generic("scale").(scales)
	if c.NArg() != 1 || !c.IsSet("model") || len(factors) == 0 {
		return usagef(c, "edit takes one vector file, --model MODEL.npz and at least one --scale LABEL=FACTOR")
	}
	_, path, err := prepare(c, ui)
	if err != nil {
		return err
	}
	target, err := openTarget(c, path)
	if err != nil {
		return err
	}
	m, err := loadWords(c.String("model"))
	if err != nil {
		return err
	}
	if err := factors.check(m); err != nil {
		return err
	}
	raw, done, err := openRaw(c, c.Args().First(), ui.notice)
	if err != nil {
		return err
	}
	defer done()
	edited, err := explain.Edit(m, raw, factors)
	if err != nil {
		return err
	}
	defer func() { _ = edited.Close() }()
	result, line, err := writeTarget(c, ui, target, edited)
	if err != nil {
		return err
	}
	if edited.Unknown > 0 {
		ui.notice(fmt.Sprintf("rows that the model lacks, which were given terms as its own were and edited too: %d", edited.Unknown))
	}
	if c.Bool("transpose") { // which nothing would show of a square matrix
		ui.notice("the result has a vector in each row; transpose it to put it in the matrix's place")
	}
	result["changed"] = edited.Changed
	return ui.result(result, fmt.Sprintf("%s; %d changed", line, edited.Changed))
}
