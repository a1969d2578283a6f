package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/basis"
	"github.com/wordeq/wordeq/diff"
	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/forest"
	"github.com/wordeq/wordeq/internal/backends"
	"github.com/wordeq/wordeq/internal/textfile"
	"github.com/wordeq/wordeq/vectors"
)

// advice returns what to do about an error of the library, which names no option, as the end of its
// message. The options that read the input at fault start with prefix, as --atom-words does.
func (s *session) advice(err error, prefix string) string {
	flag := s.flag
	for _, remedy := range []struct {
		err    error
		advice string
	}{
		{forest.ErrTooSmall, "lower --min-count, or --trees and --branching"},
		{forest.ErrEmptyCodes, "try a smaller --alpha"},

		{wordeq.ErrForeignBasis, "build a basis from these vectors, or pass " + flag("trust-basis") + " if the spaces are aligned"},
		{wordeq.ErrNoneListed, flag("only") + " takes a word a line"},
		{wordeq.ErrNoFrequencies, "a line of " + flag("frequencies") + " is a word and its count"},
		{wordeq.ErrNoOrder, flag("frequencies") + " gives a better basis"},
		{wordeq.ErrUnnamedRows, flag("words") + " names them"},
		{wordeq.ErrUnconverged, "a larger " + flag("alpha") + " or " + flag("tol") + " is easier"},
		{wordeq.ErrNoAlpha, "give explain one " + flag("alpha") + " at a time"},
		{backends.ErrCPUBuild, "run make cuda in its source folder to build one for GPUs"},
		{backends.ErrNoGPU, "use " + flag("backend", "cpu") + ", or the CPU build from go install ./cmd/wordeq"},

		{explain.ErrOffset, flag("centre") + " takes their mean off, and " + flag("centre", false) + " keeps it"},
		{explain.ErrOneRow, "leave out " + flag("centre")},
		{explain.ErrTransposed, "add " + flag("transpose")},
		{vectors.ErrLongColumns, "leave out " + flag("transpose")},
		{explain.ErrOtherVectors, "give the same file as then, read with the same flags"},

		{diff.ErrFewShared, "both need the same spellings, and a bare matrix needs " + flag("words")},
		{diff.ErrUnrelated, "check that each row has its own word"},

		{basis.ErrNotEnglish, "use " + flag("no-grammar") + ", or give their parts of speech with " + flag("pos")},
		{basis.ErrNoContentWord, "try " + flag("no-grammar")},
		{basis.ErrTooLarge, "lower " + flag("size")},

		{vectors.ErrHasWords, "leave out " + flag(prefix+"words") + ", which names the rows of a bare matrix"},
		{vectors.ErrNoTensors, "leave out " + flag(prefix+"tensor") + ", which chooses within a checkpoint"},
		{vectors.ErrNoOutputTable, "or choose another matrix with " + flag(prefix+"tensor")},
		{vectors.ErrNotArray, "wordeq convert makes one from vectors"},
		{vectors.ErrUnwritable, `--escape writes such bytes as \x20 or \n`},
	} {
		if errors.Is(err, remedy.err) {
			return "; " + remedy.advice
		}
	}
	return s.typedAdvice(err, prefix)
}

// adviseOn adds the advice for an input whose options start with prefix. The error then loses its type,
// so that it gets no second advice.
func (s *session) adviseOn(err error, prefix string) error {
	if advice := s.advice(err, prefix); advice != "" {
		return errors.New(err.Error() + advice)
	}
	return err
}

// typedAdvice is for the errors that carry values.
func (s *session) typedAdvice(err error, prefix string) string {
	var elsewhere string
	if s.options.find("tensor") == nil {
		elsewhere = "write it out with wordeq convert, and there "
	}
	if isType[*vectors.TensorError](err) {
		return "; " + elsewhere + "choose one with " + s.flag(prefix+"tensor") + ", from those that wordeq info lists"
	}
	if e, ok := errors.AsType[*vectors.NamesError](err); ok && e.MayBePadding() {
		return "; " + elsewhere + "add " + s.flag(prefix+"limit", e.Names) + " if the last rows are padding"
	}
	if e, ok := errors.AsType[wordeq.EmptyCodesError](err); ok && e.Better > 0 {
		rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.2g", e.Better), 64)
		return "; try " + s.flag("alpha", rounded)
	}
	if e, ok := errors.AsType[*textfile.AmbiguousError](err); ok {
		flags := e.Choices()
		for i, choice := range flags {
			flags[i] = s.flag("column", choice)
			if role, column, _ := strings.Cut(choice, "="); s.options.find(role+"-column") != nil {
				flags[i] = s.flag(role+"-column", column)
			}
		}
		return "; choose with " + strings.Join(flags, " or ")
	}
	return ""
}
