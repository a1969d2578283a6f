package lasso

import "math"

// Round is one round of the pursuit, which finds a code of a few terms with one product a round.
// It takes atoms and signals at unit length, so their lengths play no part.
//
//  1. A low-precision product estimates the pull of every atom on the residual.
//  2. The members of the code stay candidates, and the allowed atoms that pull hardest join them.
//  3. Candidates enter one by one, each the one that removes the most error, until Reach are in.
//  4. Members leave one by one, each the one that adds the least error, until Terms are left.
//     Under NonNegative, a member with a negative weight leaves first, however few are left.
//  5. Their weights give the next residual.
//
// Near copies and negative weights can leave a code short of its budget. The last round is then
// repeated for as long as the code grows. Near copies can also crowd better atoms out of a round's
// candidates. The last round is then repeated for as long as it shortens the residual by 1%.
//
// Step 4 undoes early choices that later ones made needless. Without it, the pursuit falls behind
// forward selection on all atoms as the budget grows.
//
// Low precision cannot tell apart atoms that share a few huge dimensions, as a language model's
// activations do. So a backend gives a code up as [Unresolved], at least in these cases:
//
//   - After step 1, some atom may pull, but no estimate is larger than the product's bound on its error.
//   - After step 3, the members leave under 0.1% of some candidate's squared length, and no
//     candidate's squared pull is over that share of the round's first ‖r‖². The nearly spanned
//     candidate may then be the best, though its pull is lost in rounding.
//
// The [Coder] then goes on from the last round's code in full precision, which is several times slower.
type Round struct {
	Candidates int // members included
	Reach      int
	Terms      int
}

// kernels/pursue.cu has its own copies of these.
const (
	// Unresolved is the gap that a backend reports for a pursuit that needs more precision than it has.
	Unresolved = 1
	// WorthRepeating is the share of ‖r‖ that a repeated round must get under, to be repeated again.
	WorthRepeating = 0.99
)

const (
	// Up to this reach, a round has minCandidates, which a GPU's block holds in shared memory.
	smallReach    = 32
	minCandidates = 64
	// Beyond it, a round has about as many new candidates as members, but no more than this.
	maxNewCandidates = 128
	// Past so many atoms, the candidates are a small enough share of them to need one more round.
	manyAtoms = 1 << 14
)

// Schedule returns the rounds for a budget of terms on atoms × width. A code can use no more terms
// than either of those.
func Schedule(terms, atoms, width int) []Round {
	terms = min(terms, atoms, width)
	// A round for every four terms, and fewer for large budgets, where leaving mends more.
	count := min(terms, max(3, (terms+3)/4), int(math.Ceil(1.5*math.Sqrt(float64(terms)))))
	if atoms > manyAtoms && terms > 1 {
		count++
	}
	rounds := make([]Round, count)
	for i := range rounds {
		r := &rounds[i]
		r.Terms = (terms*(i+1) + count - 1) / count
		r.Reach = r.Terms + (terms+count-1)/count
		r.Candidates = minCandidates
		if r.Reach > smallReach {
			r.Candidates = r.Terms + min(max(r.Terms, minCandidates), maxNewCandidates)
		}
	}
	return rounds
}
