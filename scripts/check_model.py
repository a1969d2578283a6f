"""Check every word of a model in float64, with no code in common with wordeq.

It follows docs/model-file.md and docs/method.md. A lasso's codes must be optimal, and refitted
ones must be least squares. To see the readable method's lasso, encode with --refit=false.
The exit status is 1 if a check fails.
"""

import argparse
import gzip
import json
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import scipy.optimize
import scipy.sparse
from derivations import FromLexicon, FromLinks, Grammar, with_shape
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Columns = NDArray[np.intp]
Check = tuple[str, Floats, float]  # a claim, what speaks against it, and the most that may

FORM_LENGTH, RARE_LENGTH, RARE_PLACE = 1.3, 0.9, 15_000
FORM_SHARE, GUESSED_LEMMA, GUESSED_SHARE = 0.7, 0.3, 0.3
CLEARED = 1e-3  # a lasso's smaller coefficients are not stored
CLEARED_OBJECTIVE = 3e-5  # what that may cost
BLOCK = 1024  # words to a product
SAMPLE = 200  # refitted words that are solved again from nothing


def unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30))


def escape(word: bytes) -> str:
    return word.replace(b"\\", b"\\\\").replace(b"\r", b"\\r").decode(errors="backslashreplace")


def read_vectors(path: Path, rows: int) -> tuple[list[str], Floats]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        first = file.readline()
        head = first.split()
        width = int(head[1]) if len(head) == 2 else len(head) - 1
        lines = file if len(head) == 2 else chain([first], file)
        fields = (line.rstrip().rsplit(b" ", width) for line in islice(lines, rows))
        pairs = [(escape(f[0]), np.array(f[1:], dtype=float)) for f in fields]
    return [word for word, _ in pairs], np.array([vector for _, vector in pairs])


def read_grammar(model: Any, labels: list[str], atoms: list[str], lexicon: str) -> Grammar:
    if "grammar.json" not in model:
        return FromLexicon(atoms, [], lexicon)
    forms = json.loads(model["grammar.json"])["forms"] or []
    rules = [(labels[k], rule) for k, form in enumerate(forms) for rule in form.get("rules", [])]
    lines = [line.split("\t") for line in model["links.txt"].decode().split("\n")[:-1]]
    links = [[word, lemma, *(labels[int(k)] for k in forms)] for word, lemma, *forms in lines]
    return FromLinks(atoms, rules, links) if links else FromLexicon(atoms, rules, lexicon)


def fit(columns: Floats, y: Floats, floor: float, nonneg: bool) -> Floats:
    """Least squares, with the lightest term dropped while it is under the floor."""
    kept, weights = list(range(len(columns))), np.zeros(len(columns))
    while kept:
        solution = np.linalg.lstsq(columns[kept].T, y)[0]
        sizes = solution if nonneg else np.abs(solution)
        if sizes.min() >= floor:
            weights[kept] = solution
            break
        del kept[sizes.argmin()]
    return weights


class Problem:
    """A model's words as the lasso sees them, with its codes before they were rescaled."""

    def __init__(self, vectors: Path, path: Path) -> None:
        model = np.load(path)
        self.meta = meta = json.loads(model["meta.json"])
        self.readable = meta.get("method") in ("readable", "topics")
        self.nonneg = meta.get("nonneg", False)
        self.threshold = meta["alpha"] / 2
        self.floor = meta.get("floor", 0)
        words, labels = (model[n].decode().split("\n")[:-1] for n in ("words.txt", "labels.txt"))
        file_words, raw = read_vectors(vectors, len(words))
        if file_words != words:
            raise SystemExit("FAIL the model's words are not the file's, in order")

        forms, first_word = meta.get("forms", 0), meta["axes"]
        self.stored_error = model["error"]
        self.codes = scipy.sparse.csr_array(scipy.sparse.load_npz(path), dtype=float)
        self.columns = model["atoms"].astype(float)
        self.axes = self.columns[forms:first_word]
        self.v = unit(raw - model["mean"]) * raw.any(1, keepdims=True)
        # The problem is scaled so that what the components leave of a word has unit length.
        components = self.axes[: meta.get("components", 0)]
        left = np.linalg.norm(self.v - self.v @ components.T @ components, axis=1)
        left[left < 1e-6] = 1
        self.stored_error = self.stored_error / left**2
        self.v /= left[:, None]
        self.split = self.v - self.v @ self.axes.T @ self.axes

        solution = (scipy.sparse.diags_array(1 / (model["scale"] * left)) @ self.codes).tocsr()
        self.projections = solution[:, forms:first_word].toarray()
        fitted = forms if "grammar.json" in model else 0  # before version 3 they were in the lasso
        self.stored_forms = solution[:, :fitted].toarray()
        self.y = self.split - self.stored_forms @ self.columns[:fitted]
        in_lasso = np.r_[fitted:forms, first_word : len(labels)]
        self.lengths = np.where(in_lasso < forms, FORM_LENGTH, 1)
        if self.readable:
            places = np.arange(len(labels) - first_word)
            self.lengths[forms - fitted :] = np.interp(places, [0, RARE_PLACE], [1, RARE_LENGTH])
        self.atoms = self.columns[in_lasso] * self.lengths[:, None]
        self.x = (solution[:, in_lasso] @ scipy.sparse.diags_array(1 / self.lengths)).tocsr()
        self.residuals = self.y - self.x @ self.atoms

        names = [] if meta.get("method") == "topics" else labels[first_word:]
        self.atom_of = {label: forms - fitted + k for k, label in enumerate(names)}
        self.form_of = {label: k for k, label in enumerate(labels[:fitted])}
        self.own = [(row, self.atom_of[w]) for row, w in enumerate(words) if w in self.atom_of]
        self.bars = [[self.atom_of[word]] if word in self.atom_of else [] for word in words]
        self.form_errors = np.zeros(len(words))
        if self.readable:
            grammar = read_grammar(model, labels, names, meta["lexicon"])
            for row, word in enumerate(words):
                self.form_errors[row], self.bars[row] = self.derive(grammar, row, word)

    def derive(self, grammar: Grammar, row: int, word: str) -> tuple[float, list[int]]:
        """Return how far a word's forms are from those of its best derivation, and its bars."""
        floor, y = self.meta.get("default_alpha", 0.35) / 3.5, self.split[row]
        found: list[tuple[float, float, list[int]]] = []
        for d in (with_shape(word, d) for d in grammar.derivations(word)):
            forms = [self.form_of[f] for f in dict.fromkeys(d.forms) if f in self.form_of]
            lemma = np.array([self.atom_of[d.lemma]] if d.lemma in self.atom_of else [], dtype=int)
            columns = np.r_[self.columns[forms], self.columns_of(lemma)]
            weights = fit(columns, y, floor, nonneg=True)
            explained = weights @ columns @ y
            is_far = len(lemma) and (weights[-1] < GUESSED_LEMMA or explained < GUESSED_SHARE)
            if d.is_guess and (weights[0] == 0 or is_far):
                continue
            if len(lemma):
                weights = np.where(weights > 0, floor + FORM_SHARE * (weights - floor), 0)
            errors = self.stored_forms[row].copy()
            errors[forms] -= weights[: len(forms)]
            bars = [self.atom_of[atom] for atom in grammar.barred(word, d.lemma)]
            found.append((explained, np.abs(errors).max(initial=0), bars))
        best = max(explained for explained, _, _ in found)
        used = set(self.terms(row)[0])
        tied = [(error, bars) for explained, error, bars in found if explained > best - 1e-5]
        return min(tied, key=lambda t: (not used.isdisjoint(t[1]), t[0]))

    def terms(self, row: int) -> tuple[Columns, Floats]:
        span = slice(self.x.indptr[row], self.x.indptr[row + 1])
        return self.x.indices[span], self.x.data[span]

    def pulls(self, rows: list[int], residuals: Floats) -> Floats:
        """How hard each allowed atom asks to enter each code. None passes α/2 at an optimum."""
        pulls = residuals @ self.atoms.T
        for pull, row in zip(pulls, rows, strict=True):
            pull[self.bars[row]] = 0
        return np.asarray(pulls if self.nonneg else np.abs(pulls))

    def lasso_on(self, row: int, support: Columns) -> tuple[Columns, Floats]:
        """The exact lasso on a few atoms, as Lawson and Hanson's least-distance problem."""
        if len(support) == 0:
            return support, self.y[row]
        atoms = self.atoms[support]
        if not self.nonneg:
            support, atoms = np.r_[support, support], np.r_[atoms, -atoms]
        excess = atoms @ self.y[row] - self.threshold
        u, _ = scipy.optimize.nnls(np.c_[atoms, excess].T, np.r_[np.zeros(atoms.shape[1]), 1])
        return support[u > 0], self.y[row] - u @ atoms / (1 - excess @ u)

    def optima(self, rows: list[int], supports: list[Columns]) -> tuple[list[Columns], Floats]:
        """Each word's optimal support and residual, from any support that is allowed."""
        residuals, unsettled = np.empty_like(self.y[rows]), list(range(len(rows)))
        for _ in range(100):
            for k in unsettled:
                supports[k], residuals[k] = self.lasso_on(rows[k], supports[k])
            pulls = self.pulls([rows[k] for k in unsettled], residuals[unsettled])
            wanting, unsettled = zip(unsettled, pulls, strict=True), []
            for k, pull in wanting:
                if len(wanted := np.flatnonzero(pull > self.threshold + 1e-9)):
                    supports[k] = np.union1d(supports[k], wanted[np.argsort(-pull[wanted])[:30]])
                    unsettled.append(k)
            if not unsettled:
                return supports, residuals
        raise RuntimeError("the reference solver did not converge")

    def prune(self, row: int, support: Columns) -> Columns:
        return support[
            np.flatnonzero(fit(self.columns_of(support), self.y[row], self.floor, self.nonneg))
        ]

    def columns_of(self, support: Columns) -> Floats:
        return np.asarray(self.atoms[support] / self.lengths[support, None])


def check_layout(p: Problem) -> Iterator[Check]:
    rows, atoms = np.array(p.own, dtype=int).reshape(-1, 2).T
    barred = [np.isin(p.terms(row)[0], bars).sum() for row, bars in enumerate(p.bars)]
    lengths = np.linalg.norm(p.codes @ p.columns, axis=1)
    projections = p.v @ p.axes.T  # one on a huge component has few digits to spare
    slips = (p.projections - projections) / np.maximum(np.abs(projections), 1)
    yield "atoms have unit length", np.linalg.norm(p.columns, axis=1) - 1, 1e-5
    yield "axes are orthonormal", p.axes @ p.axes.T - np.eye(len(p.axes)), 1e-4
    yield "atoms are orthogonal to the axes", p.atoms @ p.axes.T, 1e-4
    yield "each atom is its word, less the axes", p.columns_of(atoms) - unit(p.split[rows]), 1e-3
    yield "axis terms are projections", slips, 1.1 * CLEARED
    yield "forms are those of the best derivation", p.form_errors, 1e-3
    yield "no word uses a barred atom", np.array(barred, dtype=float), 0
    yield "codes rebuild to unit length", (lengths - 1)[lengths != 0], 1e-3
    yield "stored errors are true", p.stored_error - (p.residuals**2).sum(1), 1e-3
    if p.nonneg:
        yield "no term is negative", np.minimum(p.x.data, 0), 0


def check_lasso(p: Problem) -> Iterator[Check]:
    found = (p.residuals**2).sum(1) + 2 * p.threshold * abs(p.x).sum(1)
    least = np.empty_like(found)
    for start in range(0, len(found), BLOCK):
        rows = list(range(start, min(start + BLOCK, len(found))))
        _, r = p.optima(rows, [np.setdiff1d(p.terms(row)[0], p.bars[row]) for row in rows])
        least[rows] = 2 * (r * p.y[rows]).sum(1) - (r * r).sum(1)  # the dual's value
    excess = np.maximum(found - least - CLEARED_OBJECTIVE, 0) / np.maximum(found, 1e-12)
    yield "every objective is optimal", excess, p.meta["tol"]


def check_refit(p: Problem) -> Iterator[Check]:
    slopes = [p.atoms[p.terms(row)[0]] @ r for row, r in enumerate(p.residuals)]
    yield "weights are least squares", np.concatenate(slopes), 1e-4 if p.floor else CLEARED
    if p.meta.get("terms"):
        yield "codes keep to the budget", np.diff(p.x.indptr), p.meta["terms"]
    else:
        weights = np.abs(p.x.data) * p.lengths[p.x.indices]
        yield "no term is under the floor", np.maximum(p.floor - weights, 0), 1e-4
        rows = np.random.default_rng(0).permutation(len(p.y))[:SAMPLE].tolist()
        supports, _ = p.optima(rows, [np.array([], dtype=int)] * len(rows))
        differ = [
            set(p.prune(row, support)) != set(p.terms(row)[0])
            for row, support in zip(rows, supports, strict=True)
        ]
        # Within the solver's tolerance an atom at the threshold may be in or out.
        yield "terms are the lasso's, pruned", np.mean(differ, keepdims=True), 0.05


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", type=Path, help="word2vec or GloVe text, perhaps in gzip")
    parser.add_argument("model", type=Path, help="what encode made of them")
    args = parser.parse_args()
    p = Problem(args.vectors, args.model)
    check_codes = check_refit if p.meta.get("refit") or p.meta.get("terms") else check_lasso
    passed = True
    for claim, errors, limit in chain(check_layout(p), check_codes(p)):
        worst = np.abs(errors).max(initial=0)
        holds = bool(worst <= limit)  # false for NaN
        passed &= holds
        print(f"{'ok  ' if holds else 'FAIL'} {claim}: {worst:.1e} (limit {limit:g})")
    error = (p.residuals**2).sum(1).mean()
    print(f"{len(p.y)} words, {p.x.nnz / len(p.y):.2f} terms each, squared error {error:.4f}")
    raise SystemExit(0 if passed else 1)


if __name__ == "__main__":
    main()
