package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
)

// A request is a pointer to a struct that holds all that one job is given. The command line fills
// it, or Python does. The field NoGrammar is --no-grammar to one and no_grammar to the other.
// An int must be at least 1, so 0 means that it was not given. The tags of a field are:
//
//	help       the flag's text. Without any, and unless it is an operand, only Python can set the field
//	as         what the help calls the value, if not the usual name for its type
//	use        "required", "operand" or "optional operand". A last operand may be a list
//	short      another name for the flag, such as its letter
//	python     its name there, if that differs
//	choices    the values that it may have, the default first
//	max        the largest value of an int
//	overrides  the options that it leaves with no effect
//	needs      an option without which it has none
//	only       on an embedded struct: the only options to take from it
//	without    on an embedded struct: the options to leave out
type request interface{ run(s *session) error }

// option is a field of a request.
type option struct {
	name  string // as a flag
	tag   reflect.StructTag
	value reflect.Value
	given bool
}

type options []*option

// optionsOf lists the fields of a struct. Those of an embedded one inherit its tag.
func optionsOf(v reflect.Value, inherited reflect.StructTag) (all options) {
	for field, value := range v.Fields() {
		o := &option{name: hyphenated(field.Name), tag: field.Tag + " " + inherited, value: value}
		switch only, choices := o.list("only"), o.list("choices"); {
		case field.Anonymous:
			all = append(all, optionsOf(value, o.tag)...)
			continue
		case len(only) > 0 && !slices.Contains(only, o.name) || slices.Contains(o.list("without"), o.name):
			continue
		case len(choices) > 0:
			value.SetString(choices[0])
		}
		all = append(all, o)
	}
	return all
}

var innerCapital = regexp.MustCompile(`\B[A-Z]`)

func hyphenated(field string) string {
	return strings.ToLower(innerCapital.ReplaceAllString(field, "-$0"))
}

func (o *option) list(key string) []string { return strings.Fields(o.tag.Get(key)) }

func (o *option) isOperand() bool { return strings.HasSuffix(o.tag.Get("use"), "operand") }

func (o *option) pythonName() string {
	return cmp.Or(o.tag.Get("python"), strings.ReplaceAll(o.name, "-", "_"))
}

// find returns nil if there is no such option.
func (all options) find(name string) *option {
	if i := slices.IndexFunc(all, func(o *option) bool { return o.name == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// flags returns the options that have help, as urfave/cli takes them.
func (all options) flags() (flags []cli.Flag) {
	for _, o := range all {
		// The library names a value by the word of its help that stands in backticks.
		words, value := strings.Fields(o.tag.Get("help")), o.valueName()
		if i := slices.IndexFunc(words, func(word string) bool { return strings.TrimRight(word, ",:;") == value }); i >= 0 {
			words[i] = "`" + value + "`" + words[i][len(value):]
		}
		help := strings.Join(words, " ")
		if choices := o.list("choices"); len(choices) > 0 {
			help += ": " + strings.Join(choices, ", ")
		}
		switch kind := o.value.Kind(); {
		case o.tag.Get("help") == "":
		case kind == reflect.Slice || kind == reflect.Map: // these may be repeated
			flags = append(flags, &cli.GenericFlag{Name: o.name, Usage: help, Value: o})
		case kind == reflect.Bool:
			flags = append(flags, &cli.BoolFlag{Name: o.name, Aliases: o.list("short"), Usage: help, DisableDefaultText: true, Action: setter[bool](o)})
		default:
			flags = append(flags, &cli.StringFlag{Name: o.name, Aliases: o.list("short"), Usage: help, DefaultText: o.String(), Action: setter[string](o)})
		}
	}
	return flags
}

func setter[T any](o *option) func(*cli.Context, T) error {
	return func(_ *cli.Context, value T) error {
		if err := o.Set(fmt.Sprint(value)); err != nil {
			return usagef("--%s: %w", o.name, err)
		}
		return nil
	}
}

// setOperands reports whether there are neither too few nor too many.
func (all options) setOperands(operands []string) bool {
	for _, o := range all {
		if o.tag.Get("use") == "operand" && len(operands) == 0 {
			return false
		}
		if !o.isOperand() || len(operands) == 0 {
			continue
		}
		o.given = true
		if o.value.Kind() == reflect.Slice {
			o.value.Set(reflect.ValueOf(operands).Convert(o.value.Type()))
			return true
		}
		_ = parse(o.value, operands[0]) // a path or a word cannot fail
		operands = operands[1:]
	}
	return len(operands) == 0
}

// For each kind of value: its name in the help, and what it must be.
var kinds = map[reflect.Kind]struct{ name, rule string }{
	reflect.Bool: {"bool", "True or False"}, reflect.String: {"NAME", "a string"},
	reflect.Int: {"N", "a whole number"}, reflect.Uint64: {"N", "a whole number"},
	reflect.Float64: {"X", "a finite number"}, reflect.Int64: {"TIME", "a time such as 30s or 5m"},
	reflect.Slice: {"LIST", "a list"}, reflect.Map: {"NAME=X", "a dict of numbers"},
	reflect.Struct: {"FILE", "a path, or the content of such a file"},
}

func (o *option) valueName() string { return cmp.Or(o.tag.Get("as"), kinds[o.value.Kind()].name) }

// String gives the default in the help.
func (o *option) String() string {
	if o.value.IsZero() {
		return ""
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(o.value), "[]"), " ", ",")
}

var errEmpty = errors.New("must hold something")

// Set takes a flag's value.
func (o *option) Set(text string) error {
	if text == "" {
		return fmt.Errorf("it %w", errEmpty)
	}
	if !o.given {
		o.value.SetZero() // a list takes the place of its default
	}
	o.given = true
	return parse(o.value, text)
}

// flagValue is a type of option that reads its own flag.
type flagValue interface{ Set(text string) error }

var _ = []flagValue{new(input), new(inputs), new(output), new(paths), new(columns), new(scales)}

func parse(v reflect.Value, text string) (err error) {
	switch p := v.Addr().Interface().(type) {
	case flagValue:
		return p.Set(text)
	case *string:
		*p = text
	case *bool:
		*p, err = strconv.ParseBool(text)
	case *int:
		*p, err = strconv.Atoi(text)
	case *uint64:
		*p, err = strconv.ParseUint(text, 10, 64)
	case *float64:
		*p, err = strconv.ParseFloat(text, 64)
	case *time.Duration:
		*p, err = time.ParseDuration(text)
	default: // a list
		for _, item := range splitList(text) {
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
			if err := parse(v.Index(v.Len()-1), item); err != nil {
				return err
			}
		}
	}
	if err != nil {
		return fmt.Errorf("%q is not %s", text, kinds[v.Kind()].rule)
	}
	return nil
}

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(",; ", r) })
}

// setJSON takes a value from Python, where one item will do for a list.
func (o *option) setJSON(text json.RawMessage) error {
	if slices.Contains([]string{`""`, `[]`, `{}`}, string(text)) && o.value.Kind() != reflect.String {
		return errEmpty
	}
	value := text
	if o.value.Kind() == reflect.Slice && text[0] != '[' {
		value = fmt.Appendf(nil, "[%s]", text)
	}
	o.value.SetZero()
	o.given = true
	err := json.Unmarshal(value, o.value.Addr().Interface())
	if isType[*json.UnmarshalTypeError](err) {
		return fmt.Errorf("must be %s, not %.60s", kinds[o.value.Kind()].rule, text)
	} else if err != nil {
		return fmt.Errorf("is not valid: %w", err)
	}
	return nil
}

// check returns an error unless the value is among its choices, or within its range.
func (o *option) check() error {
	if choices := o.list("choices"); len(choices) > 0 && !slices.Contains(choices, o.value.String()) {
		return fmt.Errorf("must be one of %s, not %q", strings.Join(choices, ", "), o.value)
	}
	most, _ := strconv.Atoi(o.tag.Get("max"))
	most = cmp.Or(most, math.MaxInt32)
	if n, isInt := o.value.Interface().(int); isInt && (n < 1 || n > most) {
		return fmt.Errorf("must be from 1 to %d, not %d", most, n)
	}
	return nil
}
