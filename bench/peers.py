"""Time wordeq, SPAMS and scikit-learn on the same lasso problems and the same cores."""

import os

# SPAMS runs its own threads, and is 30 times slower if OpenBLAS runs more inside them.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
for setting in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(setting, None)

import argparse
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from problems import TOLERANCE, Problem, atoms_and_remainders, run_wordeq, solve_with_wordeq, unit
from sklearn.decomposition import sparse_encode
from threadpoolctl import threadpool_info

# SPAMS's own OpenBLAS is from 2021, and runs at half speed on processors that it does not know.
for library in threadpool_info():
    if library["internal_api"] == "openblas":
        os.environ["OPENBLAS_CORETYPE"] = library["architecture"]

import spams

WORDS = {0.35: 30_000, 0.1: 10_000}
SKLEARN_WORDS = {0.35: 400, 0.1: 100}  # it would need minutes for all

Timed = tuple[float, Any]  # seconds, and the codes


def with_wordeq(program: Path, folder: Path, problem: Problem, threads: int) -> Timed:
    run, codes = solve_with_wordeq(program, problem, folder, "--backend=cpu", "--threads", threads)
    return run.seconds, codes


def with_spams(problem: Problem, threads: int) -> Timed:
    signals, atoms = np.asfortranarray(problem.signals.T), np.asfortranarray(problem.atoms.T)
    start = time.perf_counter()
    codes = spams.lasso(signals, D=atoms, lambda1=problem.alpha / 2, mode=2, numThreads=threads)
    return time.perf_counter() - start, codes.T


def with_sklearn(problem: Problem, threads: int) -> Timed:
    warnings.filterwarnings("ignore", "Objective did not converge")  # it aims under float32's noise
    signals = problem.signals[: SKLEARN_WORDS[problem.alpha]]
    start = time.perf_counter()
    codes = sparse_encode(
        signals, problem.atoms, algorithm="lasso_cd", alpha=problem.alpha / 2, n_jobs=threads
    )
    return time.perf_counter() - start, codes


def problems(vectors: Path, model: Path) -> Iterator[Problem]:
    basis, signals = atoms_and_remainders(vectors, model, max(WORDS.values()))
    rng = np.random.default_rng(0)
    random_words = unit(rng.permutation(signals)[: len(basis)])
    signals = rng.permutation(signals)  # so that any first few are a fair sample
    for name, atoms in (("basis", basis), ("random words", random_words)):
        for alpha, words in WORDS.items():
            yield Problem(name, atoms, signals[:words], alpha)


def compare(problem: Problem, solvers: dict[str, Callable[[Problem], Timed]], runs: int) -> bool:
    """Print a row a solver, and report whether wordeq's objectives are within its tolerance."""
    seconds, objectives = dict.fromkeys(solvers, np.inf), {}
    for _ in range(runs):
        for name, solve in solvers.items():
            elapsed, codes = solve(problem)
            seconds[name], objectives[name] = min(seconds[name], elapsed), problem.objectives(codes)
    best = np.full(len(problem.signals), np.inf)
    for found in objectives.values():
        best[: len(found)] = np.minimum(best[: len(found)], found)
    rates = {name: len(objectives[name]) / seconds[name] for name in solvers}
    excess = {name: (found / best[: len(found)] - 1).max() for name, found in objectives.items()}
    for name, rate in rates.items():
        print(
            f"| {problem.name} | {problem.alpha} | {name} | {len(objectives[name]):,} "
            f"| {seconds[name]:.2f} | {rate:,.0f} | {rate / rates['SPAMS']:.2f} "
            f"| {excess[name]:.0e} |",
            flush=True,
        )
    return bool(excess["wordeq"] <= TOLERANCE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordeq", type=Path, help="the program")
    parser.add_argument("vectors", type=Path, help="a text file of English vectors")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--runs", type=int, default=3, help="the fastest counts")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        model = folder / "model.npz"
        flags = ("-o", model, "--limit", max(WORDS.values()), "--threads", args.threads)
        encodes = [
            run_wordeq(args.wordeq, "encode", args.vectors, *flags) for _ in range(args.runs)
        ]
        solvers: dict[str, Callable[[Problem], Timed]] = {
            "wordeq": partial(with_wordeq, args.wordeq, folder, threads=args.threads),
            "SPAMS": partial(with_spams, threads=args.threads),
            "scikit-learn": partial(with_sklearn, threads=args.threads),
        }
        print("| Atoms | α | Solver | Words | Seconds | Words/s | × SPAMS | Worst objective |")
        print("|---|---|---|---:|---:|---:|---:|---:|")
        sound = [compare(problem, solvers, args.runs) for problem in problems(args.vectors, model)]

    encode = min(encodes, key=lambda run: run.seconds)
    stages = ", ".join(f"{stage} {s:.2f}" for stage, s in encode.report["seconds"].items())
    print(f"\nencode, file to model: {encode.seconds:.2f} s ({stages}), {encode.megabytes:.0f} MB")
    if not all(sound):
        raise SystemExit("a peer found a better objective, by more than the tolerance")


if __name__ == "__main__":
    main()
