package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// rawFlags say how to read the vectors that explain takes, and the commands that return to them.
func rawFlags() []cli.Flag {
	return append(inputFlags(), switchFlag("transpose", "take the matrix's columns as the vectors, and number them"))
}

func queryFlags() []cli.Flag {
	return append([]cli.Flag{
		&cli.StringFlag{Name: "vectors", Usage: "take the raw vectors, which the model was made from, from `FILE`"},
		&cli.StringFlag{Name: "query", Usage: "start from the one vector in `FILE`, which need not be in the model"},
	}, rawFlags()...)
}

// openRaw opens vectors as rawFlags say.
func openRaw(c *cli.Context, path string, notice func(string)) (source vectors.Source, done func(), err error) {
	options := inputOptions(c, notice)
	if c.Bool("transpose") {
		if c.IsSet("words") {
			return nil, nil, usagef(c, "--words names rows, and --transpose numbers the columns; save the matrix transposed to name them")
		}
		options.Limit = 0
	}
	reader, err := vectors.Open(c.Context, path, options)
	if err != nil {
		return nil, nil, err
	}
	done = func() { _ = reader.Close() }
	if !c.Bool("transpose") {
		return reader, done, nil
	}
	defer done()
	source, err = transposed(c, reader)
	return source, func() {}, err
}

// transposed holds a whole matrix in memory, and gives its columns.
func transposed(c *cli.Context, source vectors.Source) (vectors.Source, error) {
	queue := stream.New(source)
	if err := queue.Fill(c.Context, vectors.MaxWidth+1, nil); err != nil {
		return nil, err
	}
	_, rows := queue.Peek()
	if len(rows) > vectors.MaxWidth {
		return nil, fmt.Errorf("a column has over %d numbers, which is the limit for a vector; leave out --transpose", vectors.MaxWidth)
	}
	names := make([]string, min(source.Width(), cmp.Or(c.Int("limit"), many)))
	for j := range names {
		names[j] = strconv.Itoa(j)
	}
	return stream.Generate(names, len(rows), func(dst matrix.Dense, first int) error {
		for i, row := range rows {
			for j, x := range row[first:][:dst.Rows] {
				dst.Row(j)[i] = x
			}
		}
		return nil
	}), nil
}

// findQueries returns the vector of --query, if there is one, and then those of some rows of a model.
func findQueries(c *cli.Context, m *model.Model, texts []string, notice func(string)) (queries []explain.Query, err error) {
	if c.IsSet("query") {
		name, vector, err := readQuery(c)
		if err != nil {
			return nil, err
		}
		q, err := explain.NewQuery(c.Context, m, name, vector)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.String("query"), err)
		}
		queries = append(queries, q)
	}
	if len(texts) == 0 {
		return queries, nil
	}
	raw, done, err := openRaw(c, c.String("vectors"), notice)
	if err != nil {
		return nil, err
	}
	defer done()
	found, err := explain.Find(c.Context, m, raw, texts...)
	return slices.Concat(queries, found), err
}

func readQuery(c *cli.Context) (name string, vector []float32, err error) {
	path := c.String("query")
	reader, err := vectors.Open(c.Context, path, vectors.Options{})
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = reader.Close() }()
	queue := stream.New(reader)
	if err := queue.Fill(c.Context, 2, nil); err != nil {
		return "", nil, err
	}
	names, rows := queue.Peek()
	if len(rows) != 1 {
		return "", nil, fmt.Errorf("%s holds several vectors, and --query takes one", path)
	}
	if queue.Facts().Numbered {
		return "(query)", rows[0], nil
	}
	return names[0], rows[0], nil
}
