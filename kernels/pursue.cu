// Steps 2 to 4 of a round of the pursuit, as lasso.Round explains it. A block takes a signal, and a
// thread every blockDim-th candidate. It works on the directions as they are rounded, so products
// come out UNIT times too large, and the weights have half precision's error until refit.
#include "gram_tile.cuh"
#include "inverse.cuh"

constexpr float UNIT = HALF_LENGTH * HALF_LENGTH;
// A candidate must add this share of its squared length to the members, well above the rounding.
constexpr float LEAST_NEW = 1e-3f;
// Job.gap for a code that needs more precision, as lasso.Unresolved.
constexpr float UNRESOLVED = 1;
// Removing less than this share of ‖y‖² only fits rounding.
constexpr float LEAST_GAIN = 1e-11f;
// Candidates of which the members leave less than this share were their near copies.
constexpr float CROWDED_SHARE = 0.15f;
// After a crowded round, the last is repeated for as long as it leaves under this share of ‖r‖².
constexpr float WORTH_REPEATING = 0.98f;

// Returns the place that pulls hardest in every stride-th octet of estimates, or -1 if none pulls.
__device__ inline int strongestOfOctets(const Batch &b, const __half *estimates, int first,
                                        int stride) {
  const unsigned mask = b.nonNegative ? ~0u : 0x7fff7fffu;
  auto pair = [=](unsigned bits) { return bits &= mask, *(__half2 *)&bits; };
  float best = 0;
  int where = -1;
#pragma unroll 8
  for (int octet = first; octet < b.atomCount / 8; octet += stride) {
    const uint4 v = ((const uint4 *)estimates)[octet];
    const __half2 m = __hmax2(__hmax2(pair(v.x), pair(v.y)), __hmax2(pair(v.z), pair(v.w)));
    const float pull = __half2float(__hmax(m.x, m.y));
    if (pull > best) best = pull, where = octet;
  }
  for (int i = 0; i < 8 && where >= 0; i++)
    if (pullOf(b, __half2float(estimates[8 * where + i])) == best) return 8 * where + i;
  return -1;
}

// The same among every stride-th atom, where there are too few octets to go round.
__device__ inline int strongestOfAtoms(const Batch &b, const __half *estimates, int first,
                                       int stride) {
  float best = 0;
  int where = -1;
  for (int atom = first; atom < b.atomCount; atom += stride) {
    const float pull = pullOf(b, __half2float(estimates[placeOf(b, atom)]));
    if (pull > best) best = pull, where = placeOf(b, atom);
  }
  return where;
}

__shared__ unsigned winners[TIERS];
__shared__ int entering;
__shared__ float enteringScale, enteringShare;

// It takes n × (n + GRAM_PAD + reach + PURSUIT_ROWS) floats for n candidates.
template <int THREADS> struct Pursuit {
  const Batch &b;
  const int n, stride;
  float *gram;    // n × stride
  float *lower;   // reach × n: the Cholesky factor, a row a member. Then their Inverse
  float *targets; // n: correlations with the signal
  float *pulls;   // n: and with what the members leave of it
  float *left;    // n: the squared length that the members leave of a candidate;
                  // -UNIT or less for a member, and for a stripe that nominated none
  float *weights; // n
  int *places;    // n: of the candidates, in Batch.directions
  int *members;   // n: which candidates they are

  __device__ Pursuit(const Batch &b, int n, float *space)
      : b(b), n(n), stride(n + GRAM_PAD), gram(space), lower(gram + n * stride),
        targets(lower + b.round.reach * n), pulls(targets + n), left(pulls + n), weights(left + n),
        places((int *)(weights + n)), members(places + n) {}

  // The old members stay candidates, and each other is the strongest of a stripe. One pass, no
  // sort.
  __device__ void nominate(const Job &job, __half *estimates) {
    eachBarred(b, job, [&](int atom) { estimates[placeOf(b, atom)] = __ushort_as_half(0); });
    __syncthreads();
    const int stripes = n - job.count;
    const float unit = sqrtf(job.error); // of the residual, whose direction the product took
    for (int i = threadIdx.x; i < n; i += THREADS) {
      int place;
      if (i < job.count) {
        const Term term = b.terms[job.first + i];
        place = placeOf(b, term.atom), weights[i] = term.x / b.scales[term.atom];
      } else if (b.atomCount / 8 < 2 * stripes) {
        place = strongestOfAtoms(b, estimates, i - job.count, stripes);
      } else {
        place = strongestOfOctets(b, estimates, i - job.count, stripes);
      }
      places[i] = max(place, 0), left[i] = place >= 0 ? 1 : -1;
      targets[i] = unit * __half2float(estimates[places[i]]);
    }
    __syncthreads();
  }

  __device__ void measure(int oldMembers) {
    for (int top = 0; top < n; top += TILE)
      for (int first = 0; first <= top; first += TILE)
        fillGramTile<THREADS>(b, gram, stride, places, top, first);
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += THREADS) {
      float target = targets[i];
      for (int k = 0; k < oldMembers; k++) target += gram[k * stride + i] * weights[k];
      pulls[i] = targets[i] = target, left[i] *= gram[i * stride + i];
    }
  }

  // Returns the error that a candidate would remove, or 0 if it may not enter. Old members go
  // first.
  __device__ float gain(int i, int oldMembers) const {
    if (!(left[i] > LEAST_NEW * UNIT)) return 0;
    if (i < oldMembers) return 0x1p64f * left[i];
    const float removed = pulls[i] * pulls[i] / left[i];
    return pullOf(b, pulls[i]) > 0 && removed > LEAST_GAIN * UNIT ? removed : 0;
  }

  // Sets entering to the candidate that gains most, and reports whether any does.
  __device__ bool elect(int oldMembers) {
    float best = 0;
    int mine = 0;
    for (int i = threadIdx.x; i < n; i += THREADS)
      if (const float g = gain(i, oldMembers); g > best) best = g, mine = i;
    // Positive floats sort as their bits do. The last bits give way to the thread's number.
    unsigned key = __float_as_uint(best) / THREADS * THREADS + threadIdx.x;
    for (int d = WARP / 2; d > 0; d /= 2) key = max(key, __shfl_xor_sync(ALL_LANES, key, d));
    if (threadIdx.x % WARP == 0) winners[threadIdx.x / WARP] = key;
    __syncthreads();
    for (int w = 0; w < THREADS / WARP; w++) key = max(key, winners[w]);
    if (key >= THREADS && key % THREADS == threadIdx.x)
      entering = mine, enteringScale = rsqrtf(left[mine]),
      enteringShare = pulls[mine] * enteringScale;
    __syncthreads();
    return key >= THREADS;
  }

  // Forward selection, by a pivoted Cholesky factor. Returns the number of members.
  __device__ int grow(int oldMembers) {
    int count = 0;
    for (; count < b.round.reach && elect(oldMembers); count++) {
      const int p = entering;
      for (int i = threadIdx.x; i < n; i += THREADS) {
        float l = gram[p * stride + i];
        for (int k = 0; k < count; k++) l -= lower[k * n + i] * lower[k * n + p];
        lower[count * n + i] = l *= enteringScale;
        pulls[i] -= l * enteringShare, left[i] = i == p ? -UNIT : left[i] - l * l;
      }
      if (threadIdx.x == 0) members[count] = p;
    }
    __syncthreads();
    return count;
  }

  // Returns the squared length that so many members leave of a random atom.
  __device__ float usualLeft(int count) const { return UNIT * (1 - (float)count / b.signalWidth); }

  // Reports whether the members nearly span most new candidates. Each warp works this and the next
  // out alone. shrink overwrites left and pulls only after a barrier.
  __device__ bool crowded(int oldMembers, int count) const {
    int spanned = 0;
    for (int i = oldMembers + threadIdx.x % WARP; i < n; i += WARP)
      spanned += left[i] < CROWDED_SHARE * usualLeft(count);
    return 4 * warpSum(spanned) > 3 * (n - oldMembers);
  }

  // Reports whether this round needs more precision, by the two tests of lasso.Round. So does a
  // crowded one for a budget of one term: the estimates cannot rank near copies, and later rounds
  // make up for that only by adding terms.
  __device__ bool unresolved(const Job &job, const __half *estimates, int count,
                             bool crowded) const {
    const float least = LEAST_NEW * usualLeft(count);
    float strongest = 0, remaining = 0; // pulls, before and after the new members entered
    int spanned = 0;
    for (int i = threadIdx.x % WARP; i < n; i += WARP) {
      const float estimate = pullOf(b, __half2float(estimates[places[i]]));
      if (i >= job.count) strongest = fmaxf(strongest, estimate);
      if (left[i] < -UNIT / 2) continue;
      remaining = fmaxf(remaining, fabsf(pulls[i]) / UNIT);
      bool near = left[i] < least;
      // A stripe may nominate an old member again, which says nothing.
      for (int k = 0; near && k < job.count; k++) near = k == i || places[k] != places[i];
      spanned += near;
    }
    strongest = warpMax(strongest), remaining = warpMax(remaining), spanned = warpSum(spanned);
    const bool faint = strongest <= productError(b.width) * UNIT;
    const bool blurred = spanned > 0 && remaining * remaining <= LEAST_NEW * job.error;
    const bool tied = crowded && b.round.budget == 1;
    return job.error > LEAST_GAIN && (faint || (least > 0 && (blurred || tied)));
  }

  // Backward elimination.
  __device__ Inverse shrink(int count) {
    const Inverse fit = {count, lower, weights, pulls}; // pulls and left are free, and adjacent
    for (int i = threadIdx.x; i < count; i += THREADS) {
      for (int k = 0; k < count; k++) lower[k * count + i] = gram[members[k] * stride + members[i]];
      weights[i] = targets[members[i]];
    }
    __syncthreads();
    for (int p = 0; p < count; p++) fit.enter(p);
    for (; count > 0; count--) {
      int p = -1;
      float least = count > b.round.terms ? INFINITY : 0;
      for (int i = 0; i < fit.size; i++) {
        if (!fit.has(i)) continue;
        // A negative weight ranks under all others, and goes even within the budget.
        const float rank = pullOf(b, weights[i]) < 0 ? weights[i] : fmaxf(fit.worth(i), 0);
        if (rank < least) least = rank, p = i;
      }
      if (p < 0) break;
      fit.drop(p);
    }
    return fit;
  }

  // Writes the code in the order of its atoms, and returns its size.
  __device__ int store(const Inverse &fit, Term *code) {
    for (int i = threadIdx.x; i < fit.size; i += THREADS)
      members[i] = fit.has(i) ? atomAt(b, places[members[i]]) : b.atomCount;
    __syncthreads();
    for (int i = threadIdx.x; i < fit.size; i += THREADS) {
      const int atom = members[i];
      int rank = 0;
      for (int k = 0; k < fit.size; k++) rank += members[k] < atom;
      if (atom < b.atomCount) code[rank] = {atom, weights[i] * b.scales[atom]};
    }
    int count = 0;
    for (int k = 0; k < fit.size; k++) count += members[k] < b.atomCount;
    return count;
  }

  __device__ void run(int slot) {
    const int row = queueOf(b, b.round.turn)[slot];
    const Job job = b.jobs[row];
    if (job.gap == UNRESOLVED) return;
    __half *estimates = (__half *)rowOf(b.estimates, slot, b.atomCount);
    nominate(job, estimates);
    measure(job.count);
    const int reached = grow(job.count);
    const bool nowCrowded = crowded(job.count, reached);
    // Every warp agrees, and the code stays as it was.
    if (unresolved(job, estimates, reached, nowCrowded)) {
      if (threadIdx.x == 0) b.jobs[row].gap = UNRESOLVED;
      return;
    }
    const bool everCrowded = nowCrowded || job.goal > 0;
    const float goal = everCrowded ? WORTH_REPEATING * job.error : 0;
    const int count = store(shrink(reached), b.terms + job.first);
    if (threadIdx.x == 0) b.jobs[row].count = count, b.jobs[row].goal = goal;
    // A round's error is known only in the next, so a crowded code takes one more than it needs.
    const bool improving = goal > 0 && (job.goal == 0 || job.error < job.goal);
    if (improving || (job.count < count && count < b.round.terms))
      enqueue(queueOf(b, b.round.turn + 1), &b.counters->queued[0], row);
  }
};

// TILE candidates, in shared memory.
KERNEL(pursue, ) { Pursuit<TILE>(*batch, TILE, (float *)blockMemory).run(blockIdx.x); }

// More, in so many floats a block of Batch.spaces.
KERNEL(pursueWide, spaceFloats) {
  const Batch &b = *batch;
  Pursuit<WIDE_THREADS> pursuit(b, b.round.candidates, b.spaces + blockIdx.x * spaceFloats);
  for (int slot = blockIdx.x; slot < b.round.queued; slot += gridDim.x) pursuit.run(slot);
}
