package explain_test

import (
	"context"
	"fmt"
	"log"

	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

func Example() {
	ctx := context.Background()
	const width = 100
	colours := vectors.Chunk{Words: []string{"red", "yellow", "blue"}, Vectors: matrix.NewDense(3, width)}
	for i := range colours.Words {
		colours.Vectors.Row(i)[i] = 1
	}
	paints := vectors.Chunk{Words: []string{"orange", "green"}, Vectors: matrix.NewDense(2, width)}
	copy(paints.Vectors.Row(0), []float32{4, 3, 0})
	copy(paints.Vectors.Row(1), []float32{0, 8, 6})

	atoms, err := explain.ReadAtoms(ctx, vectors.InMemory(colours))
	if err != nil {
		log.Fatal(err)
	}
	m, _, err := explain.Vectors(ctx, vectors.InMemory(paints), atoms, explain.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.EquationAt(0))

	split, err := explain.Compare(ctx, m, vectors.InMemory(paints), "orange", "green")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s gives %.2f of %.2f\n", split.Terms[0].Label, split.Terms[0].Contribution, split.Cosine)

	edited, err := explain.Edit(m, vectors.InMemory(paints), map[string]float64{"blue": 0.5})
	if err != nil {
		log.Fatal(err)
	}
	chunk, err := edited.Next(ctx) // a vectors.Target writes them all
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", chunk.Vectors.Row(1)[:3])
	_ = edited.Close()
	// Output:
	// orange = 0.8 * red + 0.6 * yellow
	// yellow gives 0.48 of 0.48
	// [0.0 8.0 3.0]
}
