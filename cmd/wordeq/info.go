package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/internal/unpack"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

const (
	firstWords   = 8
	chooseTensor = "choose one with --tensor NAME"
)

var infoCommand = command{
	usage:   "info FILE",
	summary: "say what a file is",
	about: `FILE is vectors, a Hugging Face folder, a model, the codes from solve, or an archive. It is
read to the end, so any damage shows, unless --limit stops that.`,
	examples: `
wordeq info cc.en.300.bin.gz
wordeq info model.safetensors
wordeq info en.npz --json`,
	request: &infoRequest{},
}

type infoRequest struct {
	File input `use:"operand"`
	readOptions
}

func (r *infoRequest) run(s *session) error {
	reader, m, err := s.openEither(r.File, r.reading(s), "words", "tensor")
	choice, several := errors.AsType[*unpack.ChoiceError](err)
	tensors, severalTensors := errors.AsType[*vectors.TensorError](err)
	switch {
	case errors.Is(err, model.ErrNotModel):
		return describeCodes(s, r.File.path)
	case several && !choice.Missed:
		return listChoices(s, choice.Format, choice.Advice, choice.Choices)
	case severalTensors && tensors.Asked == "" && !s.given("words"):
		return listChoices(s, tensors.Format, chooseTensor, each(tensors.Matrices, "%s"))
	case err != nil:
		return err
	case m != nil:
		return describeModel(s, m)
	}
	return r.describeVectors(s, reader)
}

// listChoices describes a file that holds several things.
func listChoices(s *session, format, advice string, choices []string) error {
	lines := append([]string{fmt.Sprintf("a %s file; %s", format, advice)}, each(choices, "  %s")...)
	return s.result(map[string]any{"format": format, "holds": choices}, lines...)
}

func (r *infoRequest) describeVectors(s *session, reader *vectors.Reader) error {
	result := struct {
		vectors.Info
		Words int      `json:"words"`
		First []string `json:"first"`
		Holds []string `json:"holds,omitempty"`
	}{Info: reader.Info()}
	err := stream.New(reader).Each(s.ctx, func(chunk vectors.Chunk) error {
		result.Words, result.First = result.Words+len(chunk.Words), appendFirst(result.First, chunk.Words)
		s.progress("read", chunk.Share)
		return nil
	})
	if err != nil {
		return err
	}
	kind := result.Format
	if result.Subwords {
		kind += " with subwords"
	}
	wrapping := slices.Clone(result.Layers)
	slices.Reverse(wrapping)
	kind = strings.Join(append([]string{kind}, wrapping...), ", in ")
	names := strings.Join(result.First, " ")
	if reader.Facts().Numbered {
		names = "the rows have no names; --words gives them some"
	}
	lines := table("format", kind, "tensor", result.Tensor, "words", result.Words, "width", result.Width, "type", result.Type, "first", names)
	matrices, err := vectors.Matrices(s.ctx, r.File.path)
	if err != nil {
		return err
	}
	if len(matrices) > 1 && r.Tensor == "" {
		result.Holds = each(matrices, "%s")
		lines = slices.Concat(lines, table("matrices", chooseTensor), each(result.Holds, "  %s"))
	}
	return s.result(result, lines...)
}

func describeModel(s *session, m *model.Model) error {
	result := struct {
		Format string `json:"format"`
		model.Meta
		Words    int      `json:"words"`
		Size     int      `json:"size"`
		Width    int      `json:"width"`
		Nonzeros int      `json:"nonzeros"`
		First    []string `json:"first"`
	}{"wordeq model", m.Meta, m.Codes.Rows(), len(m.Labels) - m.Meta.Axes, m.Atoms.Cols, len(m.Codes.Data), appendFirst([]string{}, m.Words)}
	columns, withAxes := fmt.Sprintf("%d axes and %d words, from the top %d", m.Meta.Axes, result.Size, m.Meta.Top), " with the axes"
	switch {
	case m.Kind().HasForms():
		columns = fmt.Sprintf("%d forms, %d axes and %d %s, from the top %d", m.Meta.Forms, m.Meta.Axes-m.Meta.Forms, result.Size, atomNoun(m), m.Meta.Top)
		withAxes = " with forms and axes"
	case m.Kind() == model.Explained:
		columns, withAxes = fmt.Sprintf("%d atoms, which explain up to %.0f%% of a row by chance", result.Size, 100*m.Meta.Chance), ""
	case m.Kind() == model.Learned:
		columns, withAxes = fmt.Sprintf("%d learned atoms, from the top %d", result.Size, m.Meta.Top), ""
	case m.Kind() == model.Forest:
		roots := slices.DeleteFunc(slices.Clone(m.Meta.Parents), func(parent int32) bool { return parent >= 0 })
		result.Format, result.Width = "wordeq forest", result.Size
		columns, withAxes = fmt.Sprintf("%d nodes, with %d at the roots", result.Size, len(roots)), ""
	}
	setting := fmt.Sprintf("at α = %g", m.Meta.Alpha)
	if m.Meta.Terms > 0 {
		setting = fmt.Sprintf("on a budget of %d terms", m.Meta.Terms)
	}
	codes := fmt.Sprintf("%.1f nonzeros a word%s, %s", float64(result.Nonzeros)/float64(result.Words), withAxes, setting)
	if m.Codes.Rows() == 0 {
		result.Format, codes = "wordeq basis", ""
	}
	return s.result(result, table("format", fmt.Sprintf("%s, version %d", result.Format, m.Meta.Version),
		"words", result.Words, "width", result.Width, "basis", columns,
		"codes", codes, "first", strings.Join(result.First, " "))...)
}

func describeCodes(s *session, path string) error {
	codes, err := model.LoadCodes(path)
	if err != nil {
		return err
	}
	const format = "SciPy sparse matrix"
	return s.result(map[string]any{"format": format, "words": codes.Rows(), "width": codes.Cols, "nonzeros": len(codes.Data)},
		table("format", format, "rows", codes.Rows(), "columns", codes.Cols, "nonzeros", len(codes.Data))...)
}

func appendFirst(first, words []string) []string {
	for _, word := range words[:min(len(words), firstWords-len(first))] {
		first = append(first, model.Text(word).JSON())
	}
	return first
}

// table lines up names and values, given by turns. It leaves out empty values.
func table(cells ...any) (lines []string) {
	for pair := range slices.Chunk(cells, 2) {
		if pair[1] != "" {
			lines = append(lines, fmt.Sprintf("%-9v %v", pair...))
		}
	}
	return lines
}

// each formats every item of a list.
func each[T any](items []T, format string) (lines []string) {
	for _, item := range items {
		lines = append(lines, fmt.Sprintf(format, item))
	}
	return lines
}
