package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/backends"
	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// This file has the groups of options that several requests embed.

const vectorsHelp = `VECTORS is a word2vec, GloVe or fastText file, text or binary, a CSV or TSV table, a .npy or
.safetensors or .pt matrix, or a Hugging Face model's folder. A file may be compressed. ARCHIVE/MEMBER
names a file in a zip or tar, and - is standard input.`

// columns are choices such as "score=4".
type columns []string

// The roles that columns have in any list or set.
var columnRoles = strings.Fields("word id count rank tag score rating section label text question answer dimension form lemma name")

func (c *columns) Set(choices string) error {
	for choice := range strings.SplitSeq(choices, ",") {
		if role, column, _ := strings.Cut(strings.TrimSpace(choice), "="); column == "" || !slices.Contains(columnRoles, role) {
			return fmt.Errorf("write a role and a column, as in score=4; the roles are %s", strings.Join(columnRoles, ", "))
		}
		*c = append(*c, strings.TrimSpace(choice))
	}
	return nil
}

// UnmarshalJSON checks Python's choices as Set does a flag's.
func (c *columns) UnmarshalJSON(text []byte) error {
	var choices []string
	if err := json.Unmarshal(text, &choices); err != nil {
		return err
	}
	return c.Set(strings.Join(choices, ","))
}

type columnOption struct {
	Column columns `as:"ROLE=N" help:"give a column of a list or set its role by ROLE=N, such as score=4; N may be its header"`
}

type onlyOption struct {
	Only wordList `help:"take only the words that FILE lists, one a line"`
}

type threadsOption struct {
	Threads int `max:"4096" help:"use N cores (default all)"`
}

// readOptions say how to read a file of vectors.
type readOptions struct {
	Words  file[*vectors.Names] `help:"name the rows of a bare matrix by FILE: a name a line, or a vocab.json"`
	Tensor string               `help:"read the matrix NAME of a checkpoint or of a model's folder"`
	columnOption
	Limit int `help:"read only the first N words (default all)"`
}

func (r readOptions) reading(s *session) vectors.Options {
	return vectors.Options{Words: r.Words.path, Names: r.Words.content, Tensor: r.Tensor, Columns: r.Column, Limit: r.Limit, Notice: s.notice}
}

// rawOptions say how to read the vectors that explain takes, and the commands that return to them.
type rawOptions struct {
	readOptions
	Transpose bool `help:"take the matrix's columns as the vectors; needed only if it is square"`
}

// openRaw opens the vectors that are to meet a model's atoms. o is what reading returns, or close to it.
func (r rawOptions) openRaw(s *session, f input, o vectors.Options, m *model.Model) (*vectors.Reader, error) {
	if err := s.refuse("names rows, and "+s.flag("transpose")+" numbers the columns; save the matrix transposed to name them", "words"); err != nil && r.Transpose {
		return nil, err
	}
	o.Width, o.Transpose = m.Atoms.Cols, r.Transpose
	return s.open(f, o)
}

type backendOptions struct {
	Backend string `choices:"auto cpu cuda" help:"solve on the backend NAME"`
	Devices []int  `help:"share the job among the GPUs in LIST, such as 0,1 (default the first)"`
	threadsOption
}

// backend returns nil for auto, which depends on the size of the job.
func (r backendOptions) backend(s *session) (lasso.Backend, error) {
	if r.Backend == "cpu" && r.Devices != nil {
		return nil, s.refuse("has no effect with "+s.flag("backend", "cpu"), "devices")
	}
	return backends.Named(r.Backend, r.Devices)
}

type solverOptions struct {
	Alpha  float64 `as:"A" help:"set the penalty α to A; a larger one gives fewer terms (default 0.35)"`
	Tol    float64 `as:"GAP" help:"stop each code at this relative duality GAP (default 0.0001)"`
	Nonneg bool    `help:"allow no negative terms, apart from the axes (on in the readable method, unless =false)"`
	Refit  bool    `help:"refit each code's terms by least squares (on in the readable method, unless =false)"`
	Terms  int     `overrides:"alpha" help:"give each code at most N word terms, refitted, in place of --alpha"`
	Solver string  `choices:"working-set dense" help:"use the solver NAME"`
	backendOptions
}

func (r solverOptions) solving(s *session) (wordeq.Options, error) {
	o := wordeq.Options{
		Params: lasso.Params{Alpha: r.Alpha, Tolerance: r.Tol, Refit: r.Refit, Terms: r.Terms, Form: lasso.Form(max(slices.Index(lasso.Forms, r.Solver), 0))},
		Signed: s.given("nonneg") && !r.Nonneg, NoRefit: s.given("refit") && !r.Refit,
		Backend: s.backend, Notice: s.notice, Progress: s.progress, Warn: func(warning error) { s.notice(warning.Error() + s.advice(warning, "")) },
	}
	if r.Nonneg {
		o.Penalty = lasso.NonNegative
	}
	p := o.Params // in which the library takes 0 for the default
	if !s.given("alpha") {
		p.Alpha = wordeq.DefaultAlpha
	}
	if s.given("tol") && r.Tol == 0 {
		return o, usagef("the tolerance must lie between 0 and 1, not 0")
	}
	if err := p.Check(); err != nil {
		return o, usageError{err}
	}
	return o, nil
}

// encodeOptions say how to read vectors, build their basis and solve them.
type encodeOptions struct {
	onlyOption
	readOptions
	Method      string                  `choices:"readable paper topics" help:"use the method NAME"`
	Top         int                     `help:"build the basis from the N most frequent words (default 30000)"`
	Size        int                     `help:"keep N atoms (default every lemma; up to 1024 topics; 3000 for the paper's method and for learn)"`
	Seed        int                     `help:"choose the first topics, or learned atoms, by seed N (default 1)"`
	Select      string                  `choices:"paper cover" help:"choose the basis words of --method paper by NAME"`
	BasisWords  wordList                `overrides:"size select methods" help:"take the basis words from FILE, one a line"`
	Axes        file[[]basis.Axis]      `help:"add or replace axes by FILE, with lines such as GENDER: man:woman king:queen"`
	Frequencies file[basis.Frequencies] `help:"find the most frequent words by FILE: a word and its count a line"`
	Pos         file[*basis.Lexicon]    `help:"take parts of speech from FILE: a word and its tag a line"`
	Lemmas      file[[]basis.Lemma]     `help:"take lemmas from FILE: a form, its lemma and, if you like, a name for the step, a line"`
	NoGrammar   bool                    `overrides:"pos lemmas" help:"use no grammar and no English lexicon"`
	Basis       modelFile               `overrides:"top size seed frequencies pos lemmas no-grammar select basis-words axes methods" help:"reuse the basis of the model in FILE"`
	TrustBasis  bool                    `help:"accept a --basis from another embedding, if the spaces are aligned"`
	solverOptions
}

func (r encodeOptions) encoding(s *session) (wordeq.Options, error) {
	o, err := r.solving(s)
	o.Top, o.Size, o.NoGrammar, o.TrustBasis = r.Top, r.Size, r.NoGrammar, r.TrustBasis
	o.Only, o.BasisWords = r.Only.content, r.BasisWords.content
	o.Axes, o.Frequencies, o.Lexicon, o.Lemmas = r.Axes.content, r.Frequencies.content, r.Pos.content, r.Lemmas.content
	if o.Paper = r.Method == "paper" || s.given("select"); o.Paper {
		o.Select = basis.Selection(r.Select)
		err = cmp.Or(err, s.refuse("has no effect with "+s.flag("method", "paper"), "lemmas"))
	}
	o.Topics, o.Seed = r.Method == "topics", uint64(r.Seed)
	if s.given("basis") {
		o.Basis = r.Basis.Model
	}
	if s.options.find("method") != nil && !o.Topics && !s.given("methods") {
		err = cmp.Or(err, s.refuse("has no effect without "+s.flag("method", "topics"), "seed"))
	}
	switch {
	case err != nil || !s.given("method"):
	case o.Basis != nil && o.Basis.Kind() != model.Kind(r.Method):
		err = usagef("%s brings its own method, and it is not %s", s.flag("basis"), r.Method)
	case r.Method != "paper":
		err = s.refuse("has no effect with "+s.flag("method", r.Method), "select")
	}
	return o, err
}

// start returns the vectors to encode, and how.
func (r encodeOptions) start(s *session, f input) (*vectors.Reader, wordeq.Options, error) {
	o, err := r.encoding(s)
	if err != nil {
		return nil, o, err
	}
	source, err := s.open(f, r.reading(s))
	return source, o, err
}
