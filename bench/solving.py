"""The bare lasso: a whole `wordeq solve` process beside the call of a peer."""

import os
import sys
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import spams
from gpu_tables import generate
from problems import (
    TOLERANCE,
    Matrix,
    Problem,
    atoms_and_remainders,
    read_tensor,
    solve_with_wordeq,
    unit,
)
from sklearn.decomposition import sparse_encode
from table import WORDS, Bench, row, timed

SKLEARN_WORDS = 200  # it would need minutes for all, so its time is scaled up


def with_spams(p: Problem, threads: int) -> tuple[float, Any]:
    signals, atoms = np.asfortranarray(p.signals.T), np.asfortranarray(p.atoms.T)
    call = partial(spams.lasso, lambda1=p.alpha / 2, mode=2, pos=p.nonnegative)
    if p.terms:
        # Without these zeros it can give no terms.
        call = partial(spams.omp, L=p.terms, eps=0.0, lambda1=0.0)
    seconds, codes = timed(lambda: call(signals, D=atoms, numThreads=threads))
    return seconds, codes.T


def compare(bench: Bench, p: Problem, runs: int, sample: int | None = None) -> Iterator[str]:
    """With a sample, SPAMS solves only so many signals, and its time is scaled up."""
    ours, theirs, some = [], [], p.first(sample or len(p.signals))
    for _ in range(runs):
        ours.append(solve_with_wordeq(bench.program, p, bench.folder, "--backend=cpu"))
        theirs.append(with_spams(some, bench.threads))
    run, codes = min(ours, key=lambda result: result[0].seconds)
    seconds, peer_codes = min(theirs, key=lambda result: result[0])
    found, peer_found = some.objectives(codes[: len(some.signals)]), some.objectives(peer_codes)
    judge = judge_errors if p.terms else judge_objectives
    notes = f"{len(p.signals) / run.seconds:,.0f} words/s; {judge(p, found, peer_found)}"
    if sample:
        notes += f"; SPAMS timed on {sample}"
    seconds *= len(p.signals) / len(some.signals)
    yield row(f"solve: {p}", run, "SPAMS omp" if p.terms else "SPAMS", seconds, notes)


def judge_errors(p: Problem, found: Any, peer_found: Any) -> str:
    text = f"mean error {found.mean():.4g} against {peer_found.mean():.4g}"
    if not found.mean() <= (1.01 if p.terms <= 16 else 1.02) * peer_found.mean():
        raise SystemExit(f"{p}: {text}")
    return text


def judge_objectives(p: Problem, found: Any, peer_found: Any) -> str:
    excess, peer_excess = (found / peer_found - 1).max(), (peer_found / found - 1).max()
    if not excess <= TOLERANCE:
        raise SystemExit(f"{p}: SPAMS found an objective better by {excess:.1e}")
    return f"worst objective {max(excess, 0):.0e} against {max(peer_excess, 0):.0e}"


def alone(bench: Bench, p: Problem) -> str:
    """For a job that no peer on a CPU can do."""
    runs = (solve_with_wordeq(bench.program, p, bench.folder, "--backend=cpu") for _ in range(2))
    run, codes = min(runs, key=lambda result: result[0].seconds)
    notes = (
        f"{len(p.signals) / run.seconds:,.0f} words/s; mean error {p.objectives(codes).mean():.4g}"
    )
    return row(f"solve: {p}", run, notes=notes)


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
    """The paper's basis. Shuffled, so that any first few signals are a fair sample."""
    basis = bench.folder / "paper-basis.npz"
    if not basis.exists():
        bench.once("basis", bench.dense, "-o", basis, "--method", "paper")
    atoms, signals = atoms_and_remainders(bench.vectors, basis, WORDS)
    return Problem("basis", atoms, np.random.default_rng(0).permutation(signals), 0.35)


def headline(bench: Bench) -> Iterator[str]:
    basis = english(bench)
    words = replace(basis, name="random words", atoms=unit(basis.signals[-len(basis.atoms) :]))
    for p in (basis, words):
        yield from compare(bench, p, bench.runs)
        yield from compare(bench, replace(p.first(10_000), alpha=0.1), bench.runs)
    yield from compare(bench, drawn("words", basis.signals, 12_000, 18_000), bench.runs)
    yield compare_sklearn(bench, basis)


def readable(bench: Bench) -> Iterator[str]:
    """SPAMS cannot bar an atom, so the signals are the words that are not atoms."""
    atoms, signals = atoms_and_remainders(bench.vectors, bench.model, WORDS)
    members = np.load(bench.model)
    words, labels = (members[name].splitlines() for name in ("words.txt", "labels.txt"))
    others = signals[~np.isin(words[:WORDS], labels)]
    p = Problem("readable basis", atoms, others, 0.35, nonnegative=True)
    yield from compare(bench, p, 1)


def budgets(bench: Bench) -> Iterator[str]:
    p = replace(english(bench), alpha=0)
    for terms, signals in ((7, 10_000), (10, 10_000), (16, 10_000), (32, 10_000), (200, 1000)):
        yield from compare(bench, replace(p.first(signals), terms=terms), bench.runs)
    p = replace(words_and_sums(p.signals), alpha=0)
    for terms, sample in ((7, 1000), (16, 500), (32, 200), (200, 20)):
        some = p.first(300 if terms == 200 else 3000)
        yield from compare(bench, replace(some, terms=terms), 1, sample)


def gpt2(bench: Bench) -> Iterator[str]:
    """The rows of one layer's weights, on all the tokens."""
    if not (models := os.environ.get("WORDEQ_MODELS")):
        print("GPT-2 is left out: WORDEQ_MODELS names no folder that holds gpt2/", file=sys.stderr)
        return
    weights = Path(models) / "gpt2" / "model.safetensors"
    tokens, rows = (read_tensor(weights, name) for name in ("wte.weight", "h.10.mlp.c_proj.weight"))
    p = Problem("GPT-2's table", unit(tokens - tokens.mean(0)), unit(rows), 0, terms=16)
    yield from compare(bench, p, 1, 50)
    yield alone(bench, replace(p, terms=8, nonnegative=True))


def generated(bench: Bench) -> Iterator[str]:
    """The shape of a large language model's table. It needs 8 GB of memory and 3 GB of disk."""
    atoms, signals = np.split(generate(135_000, 768, 4096), [135_000])
    p = Problem("generated", atoms, signals, 0, terms=16)
    yield alone(bench, p.first(1))
    yield from compare(bench, p, 1, 2 * bench.threads)


def drawn(name: str, rows: Matrix, atoms: int = 3000, signals: int = 10_000) -> Problem:
    """Centre and scale rows as encode does, and take some as atoms and others as signals."""
    rows = unit(np.random.default_rng(1).permutation(rows - rows.mean(0)))
    return Problem(name, rows[:atoms], rows[atoms:][:signals], 0.35)


def words_and_sums(y: Matrix) -> Problem:
    return drawn("words and sums", np.vstack([y, y[:10_000] + y[10_000:20_000]]), 30_000, 3000)


def corner_problems(bench: Bench) -> Iterator[Problem]:
    p, rng = english(bench), np.random.default_rng(2)
    y = p.signals

    def noise(rows: int) -> Matrix:
        return unit(rng.standard_normal((rows, y.shape[1]), dtype=np.float32))

    yield from (p.first(1), p.first(100), replace(p, signals=np.resize(y, (500_000, y.shape[1]))))
    yield from (replace(p.first(1000), alpha=0.02), replace(p, alpha=0.6))
    yield replace(p.first(10_000), nonnegative=True, alpha=0.2)
    yield from (drawn("cut words", y[:, :width]) for width in (50, 100))
    yield drawn("joined words", np.hstack([rng.permutation(y) for _ in range(4)])[:, :1024])
    yield from (drawn("words", y, 500, 25_000), drawn("words", y, 10_000))
    yield words_and_sums(y)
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
