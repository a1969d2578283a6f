package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/worker"
	"github.com/wordeq/wordeq/internal/spelling"
)

// parameters is a command's flags as Python sees them: --no-grammar is no_grammar=True.
type parameters []cli.Flag

var parameterNames = map[string]string{"atom-words": "names", "count": "n"}

func parameterName(flag cli.Flag) string {
	name := flag.Names()[0]
	return cmp.Or(parameterNames[name], strings.ReplaceAll(name, "-", "_"))
}

// arguments turns a job's options into flags.
func (p parameters) arguments(job *worker.Job) (args []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(job.Options)) {
		i := slices.IndexFunc(p, func(f cli.Flag) bool { return parameterName(f) == name })
		if i < 0 {
			var names []string
			for _, flag := range p {
				names = append(names, parameterName(flag))
			}
			return nil, fmt.Errorf("there is no parameter `%s`%s", name, spelling.Try(spelling.Suggest(names, name)))
		}
		values, err := flagValues(p[i], job, job.Options[name])
		if err != nil {
			return nil, fmt.Errorf("`%s` %w, not %.60s", name, err, job.Options[name])
		}
		for _, value := range values {
			args = append(args, "--"+p[i].Names()[0]+"="+value)
		}
	}
	return args, nil
}

// flagValues returns a value for each time that the flag is to be given.
func flagValues(flag cli.Flag, job *worker.Job, raw json.RawMessage) ([]string, error) {
	if raw[0] != '[' && raw[0] != '{' {
		return []string{plainText(raw)}, checkType(flag, string(raw))
	}
	values, usage := itemsOf(raw), flag.(cli.DocGenerationFlag).GetUsage()
	switch flag.(type) {
	case cli.DocGenerationSliceFlag, *cli.GenericFlag:
		return values, nil
	}
	switch {
	case len(values) == 0:
		return nil, errors.New("must hold something")
	case strings.Contains(usage, "`LIST`"):
		return []string{strings.Join(values, ",")}, nil
	case !strings.Contains(usage, "`FILE`"):
		return nil, errors.New("takes one value")
	case raw[0] == '[': // words, even if they came as numbers
		raw, _ = json.Marshal(values)
	}
	path := "`" + parameterName(flag) + "`"
	job.AddInput(path, raw)
	return []string{path}, nil
}

// itemsOf returns the items of a list, or an object's as KEY=VALUE.
func itemsOf(raw json.RawMessage) (items []string) {
	var list []json.RawMessage
	var pairs map[string]json.RawMessage
	if json.Unmarshal(raw, &list) != nil && json.Unmarshal(raw, &pairs) == nil {
		for _, key := range slices.Sorted(maps.Keys(pairs)) {
			items = append(items, key+"="+plainText(pairs[key]))
		}
	}
	for _, item := range list {
		items = append(items, plainText(item))
	}
	return items
}

// plainText takes the quotes off a JSON string, and leaves anything else as it is.
func plainText(raw json.RawMessage) string {
	text := string(raw)
	_ = json.Unmarshal(raw, &text)
	return text
}

func checkType(flag cli.Flag, literal string) error {
	switch flag.(type) {
	case *cli.BoolFlag:
		if _, err := strconv.ParseBool(literal); err != nil {
			return errors.New("must be True or False")
		}
	case *cli.IntFlag:
		if _, err := strconv.Atoi(literal); err != nil {
			return errors.New("must be a whole number")
		}
	case *cli.Float64Flag:
		if _, err := strconv.ParseFloat(literal, 64); err != nil {
			return errors.New("must be a finite number")
		}
	}
	return nil
}

// A mention is a flag with the word after it. Users' quoted text and whole command lines are
// matched only so that they stay as they are.
var mention = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|wordeq [a-z]+ [^;,]*|\B--([a-z][a-z-]*)([ =][\w.+-]*\w)?`)

// reword puts parameters in the place of flags: "try --alpha 0.2" becomes "try `alpha=0.2`".
func (p parameters) reword(text string) string {
	return mention.ReplaceAllStringFunc(spelling.Printable(text), func(match string) string {
		parts := mention.FindStringSubmatch(match)
		i := slices.IndexFunc(p, func(f cli.Flag) bool { return slices.Contains(f.Names(), parts[1]) })
		if i < 0 {
			return match
		}
		flag, after := p[i].(cli.DocGenerationFlag), parts[2]
		name, value := parameterName(flag), strings.TrimLeft(after, " =")
		_, notNumber := strconv.ParseFloat(value, 64)
		_, choices, _ := strings.Cut(flag.GetUsage(), "one of ")
		switch {
		case !flag.TakesValue() && after == "=false":
			return "`" + name + "=False`"
		case !flag.TakesValue():
			return "`" + name + "=True`" + after
		case notNumber == nil:
			return "`" + name + "=" + value + "`"
		case value == "":
		case slices.Contains(strings.Split(choices, ", "), value):
			return "`" + name + "=" + strconv.Quote(value) + "`"
		case value == strings.ToUpper(value): // such as FILE
			after = ""
		}
		return "`" + name + "`" + after
	})
}
