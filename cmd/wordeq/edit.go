package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/explain"
)

var editCommand = command{
	usage:   "edit VECTORS --model MODEL.npz --scale LABEL=0 -o OUT",
	summary: "scale or remove terms of raw vectors, and keep the rest of each",
	about: `VECTORS are those that the model was made from. A vector that uses none of the labels stays
as it is, and none is renormalised. The ending of OUT gives its format, as for convert.`,
	examples: `
wordeq edit en.vec --model en.npz --scale GENDER=0 -o neutral.vec
wordeq edit sentences.npy --model sentences.npz --scale storm=2 --scale flood=0.5 -o edited.npy`,
	request: &editRequest{},
}

type editRequest struct {
	Vectors input     `use:"operand"`
	Model   modelFile `use:"required" help:"take the terms from the model in FILE"`
	Scale   scales    `use:"required" as:"LABEL=FACTOR" help:"multiply a term by a factor, written LABEL=FACTOR; it may be repeated"`
	writeOptions
	rawOptions
	threadsOption
}

type scales map[string]float64

// Set cuts at the last sign, since a label may have one too.
func (s *scales) Set(text string) error {
	i := strings.LastIndex(text, "=")
	factor, err := strconv.ParseFloat(strings.TrimSpace(text[i+1:]), 64)
	if i < 1 || err != nil {
		return errors.New("write a label, = and a number, as in GENDER=0")
	}
	if earlier, repeated := (*s)[text[:i]]; repeated && earlier != factor {
		return fmt.Errorf("that label already has the factor %g", earlier)
	}
	if *s == nil {
		*s = scales{}
	}
	(*s)[text[:i]] = factor
	return nil
}

func (r *editRequest) run(s *session) error {
	target, err := r.target(s)
	if err != nil && s.python == nil {
		return err
	}
	reading := r.reading(s)
	reading.EveryRow = true
	raw, err := r.openRaw(s, r.Vectors, reading, r.Model.Model)
	if err != nil {
		return err
	}
	edited, err := explain.Edit(r.Model.Model, raw, r.Scale)
	if err != nil {
		return err
	}
	s.opened = append(s.opened, edited)
	result, line := map[string]any{"width": edited.Width()}, ""
	if s.python != nil {
		err = s.sendRows(edited)
	} else {
		result, line, err = r.write(s, target, edited)
	}
	if err != nil {
		return err
	}
	if edited.Unknown > 0 {
		s.notice(fmt.Sprintf("rows that the model lacks, which were given terms as its own were and edited too: %d", edited.Unknown))
	}
	if raw.Info().Turned {
		s.notice("the result has a vector in each row; transpose it to put it in the matrix's place")
	}
	result["changed"] = edited.Changed
	return s.result(result, fmt.Sprintf("%s; %d changed", line, edited.Changed))
}
