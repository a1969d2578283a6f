package wordeq_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/sample"
	"github.com/wordeq/wordeq/vectors"
)

func ExampleEncode() {
	words, err := sample.Load(5000) // or vectors.Open, for a file
	if err != nil {
		log.Fatal(err)
	}
	m, _, err := wordeq.Encode(context.Background(), vectors.InMemory(words), wordeq.Options{})
	if err != nil {
		log.Fatal(err)
	}
	equation, err := m.Equation("running")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(equation.Terms[0].Label, equation.Terms[1].Label)
	// Output: run PARTICIPLE
}

func ExampleEncoder_Encode() {
	ctx := context.Background()
	words, err := sample.Load(5000)
	if err != nil {
		log.Fatal(err)
	}
	basis, _, err := wordeq.BuildBasis(ctx, vectors.InMemory(words), wordeq.Options{}) // or model.Load
	if err != nil {
		log.Fatal(err)
	}
	encoder, err := wordeq.NewEncoder(basis, wordeq.Options{Params: lasso.Params{Terms: 1}})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = encoder.Close() }()

	// Any gonum matrix can give the vectors, and the codes are one too.
	raw := mat.DenseCopyOf(words.Vectors.Slice(2500, 2502))
	m, err := encoder.Encode(ctx, words.Words[2500:2502], matrix.FromGonum(raw))
	if err != nil {
		fmt.Println(err)
		return
	}
	for row, word := range m.Words {
		fmt.Println(word, "is nearest to", m.EquationAt(row).Terms[0].Label)
	}
	fmt.Printf("the weights add up to %.2f\n", mat.Sum(m.Codes))
	// Output:
	// fashion is nearest to beauty
	// nearby is nearest to near
	// the weights add up to 2.00
}

func ExampleSweep() {
	words, err := sample.Load(3000)
	if err != nil {
		log.Fatal(err)
	}
	points, err := wordeq.Sweep(context.Background(), vectors.InMemory(words), wordeq.Plan{
		Alphas:  []float64{0.2, 0.4},
		Methods: []wordeq.Method{{Name: "paper", Options: wordeq.Options{Paper: true, Size: 500}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range points {
		fmt.Printf("α = %g: %.0f terms, error %.2f\n", p.Alpha, p.Terms, p.Error)
	}
	// Output:
	// α = 0.4: 4 terms, error 0.56
	// α = 0.2: 15 terms, error 0.45
}
