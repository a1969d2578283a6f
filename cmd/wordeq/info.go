package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/internal/unpack"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

const firstWords = 8

func infoCommand() *cli.Command {
	return &cli.Command{
		Name:      "info",
		Usage:     "say what a file is",
		ArgsUsage: "FILE",
		Description: examples("FILE is vectors, a Hugging Face folder, a model, the codes from solve, or an archive. It is\n"+
			"read to the end, so any damage shows, unless --limit stops that.",
			"wordeq info cc.en.300.bin.gz",
			"wordeq info model.safetensors",
			"wordeq info en.npz --json"),
		Flags:  inputFlags(),
		Action: withConsole(info),
	}
}

func info(c *cli.Context, ui *console) error {
	if c.NArg() != 1 {
		return usagef(c, "info takes one file, not %d", c.NArg())
	}
	reader, err := openVectors(c, ui.notice)
	choice, several := errors.AsType[*unpack.ChoiceError](err)
	tensors, severalTensors := errors.AsType[*vectors.TensorError](err)
	switch {
	case errors.Is(err, vectors.ErrSparse):
		return describeModel(ui, c.Args().First())
	case several && !choice.Missed:
		return listChoices(ui, choice.Format, choice.Advice, choice.Choices)
	case severalTensors && tensors.Asked == "" && !c.IsSet("words"):
		return listChoices(ui, "safetensors", chooseTensor, texts(tensors.Matrices))
	case err != nil:
		return err
	}
	defer func() { _ = reader.Close() }()
	return describeVectors(c, ui, reader)
}

// listChoices describes a file that holds several things.
func listChoices(ui *console, format, advice string, choices []string) error {
	lines := append([]string{fmt.Sprintf("a %s file; %s", format, advice)}, indented(choices)...)
	return ui.result(map[string]any{"format": format, "holds": choices}, lines...)
}

func texts(matrices []vectors.Matrix) (lines []string) {
	for _, m := range matrices {
		lines = append(lines, m.String())
	}
	return lines
}

func indented(lines []string) (moved []string) {
	for _, line := range lines {
		moved = append(moved, "  "+line)
	}
	return moved
}

func describeVectors(c *cli.Context, ui *console, reader *vectors.Reader) error {
	result := struct {
		vectors.Info
		Words int      `json:"words"`
		First []string `json:"first"`
		Holds []string `json:"holds,omitempty"`
	}{Info: reader.Info()}
	recycle := reader.Facts().Recycle
	for {
		chunk, err := reader.Next(c.Context)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		result.Words, result.First = result.Words+len(chunk.Words), appendFirst(result.First, chunk.Words)
		recycle(chunk.Vectors)
		ui.progress("read", chunk.Share)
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
	matrices, err := vectors.Matrices(c.Context, c.Args().First())
	if err != nil {
		return err
	}
	if len(matrices) > 1 && !c.IsSet("tensor") {
		result.Holds = texts(matrices)
		lines = slices.Concat(lines, table("matrices", chooseTensor), indented(result.Holds))
	}
	return ui.result(result, lines...)
}

func describeModel(ui *console, path string) error {
	m, err := model.Load(path)
	if errors.Is(err, model.ErrNotModel) {
		return describeCodes(ui, path)
	} else if err != nil {
		return err
	}
	result := struct {
		Format string `json:"format"`
		model.Meta
		Words    int      `json:"words"`
		Size     int      `json:"size"`
		Width    int      `json:"width"`
		Nonzeros int      `json:"nonzeros"`
		First    []string `json:"first"`
	}{"wordeq model", m.Meta, len(m.Words), len(m.Labels) - m.Meta.Axes, m.Atoms.Cols, len(m.Codes.Data), appendFirst([]string{}, m.Words)}
	columns, withAxes := fmt.Sprintf("%d axes and %d words, from the top %d", m.Meta.Axes, result.Size, m.Meta.Top), " with the axes"
	switch {
	case m.Kind() == model.Readable:
		columns = fmt.Sprintf("%d forms, %d axes and %d words, from the top %d", m.Meta.Forms, m.Meta.Axes-m.Meta.Forms, result.Size, m.Meta.Top)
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
	if len(m.Words) == 0 {
		result.Format, codes = "wordeq basis", ""
	}
	return ui.result(result, table("format", fmt.Sprintf("%s, version %d", result.Format, m.Meta.Version),
		"words", result.Words, "width", result.Width, "basis", columns,
		"codes", codes, "first", strings.Join(result.First, " "))...)
}

func describeCodes(ui *console, path string) error {
	codes, err := model.LoadCodes(path)
	if err != nil {
		return err
	}
	const format = "SciPy sparse matrix"
	return ui.result(map[string]any{"format": format, "words": codes.Rows(), "width": codes.Cols, "nonzeros": len(codes.Data)},
		table("format", format, "rows", codes.Rows(), "columns", codes.Cols, "nonzeros", len(codes.Data))...)
}

func appendFirst(first, words []string) []string {
	for _, word := range words[:min(len(words), firstWords-len(first))] {
		first = append(first, jsonText(word))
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
