"""The bare lasso: a whole `wordeq solve` process beside the call of a peer."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import spams
from problems import TOLERANCE, Matrix, Problem, atoms_and_remainders, solve_with_wordeq, unit
from sklearn.decomposition import sparse_encode
from table import WORDS, Bench, row, timed

SKLEARN_WORDS = 200  # it would need minutes for all, so its time is scaled up


def with_spams(p: Problem, threads: int) -> tuple[float, Any]:
    signals, atoms = np.asfortranarray(p.signals.T), np.asfortranarray(p.atoms.T)
    call = partial(spams.lasso, lambda1=p.alpha / 2, mode=2, pos=p.nonnegative)
    if p.terms:
        call = partial(spams.omp, L=p.terms)
    seconds, codes = timed(lambda: call(signals, D=atoms, numThreads=threads))
    return seconds, codes.T


def compare(bench: Bench, p: Problem, runs: int) -> Iterator[str]:
    ours, theirs = [], []
    for _ in range(runs):
        ours.append(solve_with_wordeq(bench.program, p, bench.folder, "--backend=cpu"))
        theirs.append(with_spams(p, bench.threads))
    run, codes = min(ours, key=lambda result: result[0].seconds)
    seconds, peer_codes = min(theirs, key=lambda result: result[0])
    found, peer_found = p.objectives(codes), p.objectives(peer_codes)
    excess, peer_excess = (found / peer_found - 1).max(), (peer_found / found - 1).max()
    notes = f"{len(found) / run.seconds:,.0f} words/s; "
    if p.terms:
        notes += f"median error {np.median(found):.3f} against {np.median(peer_found):.3f}"
    elif excess <= TOLERANCE:
        notes += f"worst objective {max(excess, 0):.0e} against {max(peer_excess, 0):.0e}"
    else:
        raise SystemExit(f"{p}: SPAMS found an objective better by {excess:.1e}")
    yield row(f"solve: {p}", run, "SPAMS omp" if p.terms else "SPAMS", seconds, notes)


def compare_sklearn(bench: Bench, p: Problem) -> str:
    warnings.filterwarnings("ignore", "Objective did not converge")  # it aims under float32's noise
    run, codes = solve_with_wordeq(bench.program, p, bench.folder, "--backend=cpu")
    some = p.first(SKLEARN_WORDS)
    call = partial(sparse_encode, algorithm="lasso_cd", alpha=p.alpha / 2, n_jobs=bench.threads)
    seconds, theirs = min((timed(lambda: call(some.signals, p.atoms)) for _ in range(2)), key=first)
    excess = max((p.objectives(codes[:SKLEARN_WORDS]) / some.objectives(theirs) - 1).max(), 0)
    notes = f"it does {SKLEARN_WORDS / seconds:.0f} words/s; worst objective {excess:.0e}"
    return row(f"solve: {p}", run, "scikit-learn", seconds * len(p.signals) / SKLEARN_WORDS, notes)


def first(pair: tuple[float, Any]) -> float:
    return pair[0]


def english(bench: Bench) -> Problem:
    """Shuffled, so that any first few are a fair sample."""
    atoms, signals = atoms_and_remainders(bench.vectors, bench.model, WORDS)
    return Problem("basis", atoms, np.random.default_rng(0).permutation(signals), 0.35)


def headline(bench: Bench) -> Iterator[str]:
    basis = english(bench)
    words = replace(basis, name="random words", atoms=unit(basis.signals[-len(basis.atoms) :]))
    for p in (basis, words):
        yield from compare(bench, p, bench.runs)
        yield from compare(bench, replace(p.first(10_000), alpha=0.1), bench.runs)
    yield compare_sklearn(bench, basis)


def drawn(name: str, rows: Matrix, atoms: int = 3000, signals: int = 10_000) -> Problem:
    """Centre and scale rows as encode does, and take some as atoms and others as signals."""
    rows = unit(np.random.default_rng(1).permutation(rows - rows.mean(0)))
    return Problem(name, rows[:atoms], rows[atoms:][:signals], 0.35)


def corner_problems(bench: Bench) -> Iterator[Problem]:
    p, rng = english(bench), np.random.default_rng(2)
    y = p.signals

    def noise(rows: int) -> Matrix:
        return unit(rng.standard_normal((rows, y.shape[1]), dtype=np.float32))

    yield from (p.first(1), p.first(100), replace(p, signals=np.resize(y, (500_000, y.shape[1]))))
    yield from (replace(p.first(1000), alpha=0.02), replace(p, alpha=0.6))
    yield replace(p.first(10_000), nonnegative=True, alpha=0.2)
    yield replace(p.first(10_000), terms=7, alpha=0)
    yield from (drawn("cut words", y[:, :width]) for width in (50, 100))
    yield drawn("joined words", np.hstack([rng.permutation(y) for _ in range(4)])[:, :1024])
    yield from (drawn("words", y, 500, 25_000), drawn("words", y, 10_000))
    yield drawn("words and sums", np.vstack([y, y[:10_000] + y[10_000:20_000]]), 30_000, 3000)
    for cosine, spread in ((0.92, 0.3), (0.998, 0.05)):
        atoms = unit(np.repeat(p.atoms[:300], 10, 0) + spread * noise(3000))
        yield Problem(f"clusters at cosine {cosine}", atoms, y[:10_000], 0.2)
    for path in bench.matrices:
        other = drawn(path.stem, np.load(path))
        yield from (other, replace(other.first(2000), alpha=0.1))


def corners(bench: Bench) -> Iterator[str]:
    for p in corner_problems(bench):
        yield from compare(bench, p, 1 if len(p.signals) * len(p.atoms) >= 9e7 else bench.runs)


def learn(bench: Bench) -> Iterator[str]:
    """SPAMS gets the fewest passes that reach wordeq's objective, up to 15."""
    model, size = bench.folder / "learned.npz", 1000
    run = bench.once("learn", bench.dense, "-o", model, "--size", size)
    p = Problem("learned", *atoms_and_remainders(bench.vectors, model, WORDS), 0.35)

    def objective(atoms: Matrix) -> float:
        fitted = replace(p, atoms=np.ascontiguousarray(atoms))
        return float(fitted.objectives(with_spams(fitted, bench.threads)[1]).mean())

    signals, ours = np.asfortranarray(p.signals.T), objective(p.atoms)
    for passes in (1, 2, 4, 8, 15):
        call = partial(spams.trainDL, K=size, lambda1=p.alpha / 2, mode=2, verbose=False)
        batches = {"batchsize": 512, "iter": passes * WORDS // 512, "numThreads": bench.threads}
        seconds, atoms = timed(partial(call, signals, **batches))
        if (theirs := objective(atoms.T)) <= ours:
            break
    notes = f"objective {ours:.4f} against {theirs:.4f} after {passes} passes"
    yield row(f"learn: {size:,} atoms, {WORDS:,} words", run, "SPAMS trainDL", seconds, notes)
