"""The Python package: beside the command, one vector at a time, and beside scikit-learn."""

import gzip
import os
import random
import statistics
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from problems import TOLERANCE, Problem, Run, solve_with_wordeq
from sklearn import decomposition
from sklearn.feature_extraction.text import TfidfVectorizer
from solving import english, first
from table import Bench, row, timed

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
import wordeq
from wordeq import _worker

SIGNALS = 40_000
SKLEARN_SIGNALS = 200  # it would need minutes for all, so its time is scaled up
CALLS = 1000


def ours(seconds: float) -> Run:
    return Run(seconds, 0, None)


def beside_the_command(bench: Bench, p: Problem) -> Iterator[str]:
    calls, commands = [], []
    for _ in range(bench.runs):
        run, want = solve_with_wordeq(bench.program, p, bench.folder, "--backend=cpu")
        _worker._stop_idle_children()  # so that the call starts a process too
        seconds, codes = timed(partial(wordeq.solve, p.signals, p.atoms, backend="cpu"))
        if (codes != want).nnz:
            raise SystemExit("the package's codes are not the command's")
        calls.append(seconds)
        commands.append(run.seconds)
    notes = f"{min(calls) / min(commands):.2f} of its time"
    yield row(f"wordeq.solve: {p}", ours(min(calls)), "the command", min(commands), notes)


def one_at_a_time(name: str, solve: Callable[[Any], Any], p: Problem) -> str:
    solve(p.signals[:1])
    seconds = [timed(partial(solve, p.signals[i : i + 1]))[0] for i in range(CALLS)]
    notes = f"the median of {CALLS:,} calls; 99% are under {np.quantile(seconds, 0.99):.2g} s"
    return row(f"{name}: {p.first(1)}", ours(statistics.median(seconds)), notes=notes)


def beside_sklearn(bench: Bench, p: Problem, algorithm: str) -> str:
    """A new coder each time, dense codes and all. scikit-learn gets the better of 1 and all jobs,
    and pays once for its Gram matrix."""
    warnings.filterwarnings("ignore", module="sklearn")  # lasso_cd aims under float32's noise
    setting = (
        {"transform_n_nonzero_coefs": p.terms} if p.terms else {"transform_alpha": p.alpha / 2}
    )

    def best(coder: Any, rows: int, **more: Any) -> tuple[float, Any]:
        def transform() -> Any:
            made = coder(p.atoms, transform_algorithm=algorithm, **setting, **more)
            return made.transform(p.signals[:rows])

        return min((timed(transform) for _ in range(bench.runs)), key=first)

    seconds, codes = best(wordeq.SparseCoder, len(p.signals), backend="cpu")
    peer_seconds = []
    for jobs in (1, bench.threads):
        fixed, _ = best(decomposition.SparseCoder, bench.threads, n_jobs=jobs)
        some, theirs = best(decomposition.SparseCoder, SKLEARN_SIGNALS, n_jobs=jobs)
        each = (some - fixed) / (SKLEARN_SIGNALS - bench.threads)
        peer_seconds.append(fixed + each * len(p.signals))
    excess = max((p.objectives(codes[:SKLEARN_SIGNALS]) / p.objectives(theirs) - 1).max(), 0)
    if excess > TOLERANCE:
        raise SystemExit(f"{p}: scikit-learn found an objective better by {excess:.1e}")
    notes = f"worst objective {excess:.0e}"
    return row(f"SparseCoder: {p}", ours(seconds), f"its {algorithm}", min(peer_seconds), notes)


def texts(bench: Bench) -> Iterator[str]:
    """TextVectorizer and contrast on IMDB, and on a tenth of it."""
    if not bench.data:
        return
    os.environ["WORDEQ_PROGRAM"] = str(bench.program.resolve())
    train, test = (bench.data / f"classification/imdb/{part}.tsv.gz" for part in ("train", "test"))
    topics, tenth = bench.folder / "topics.npz", bench.folder / "tenth.tsv"
    bench.once("encode", bench.dense, "--method=topics", "-o", topics)
    lines = gzip.decompress(train.read_bytes()).splitlines(keepends=True)
    tenth.write_bytes(b"".join(random.Random(0).sample(lines, len(lines) // 10)))
    reviews = [line.decode().split("\t", 1)[1] for line in lines]

    def best(vectorizer: Any, some: list[str]) -> float:
        return min(timed(partial(vectorizer.fit_transform, some))[0] for _ in range(bench.runs))

    both = wordeq.TextVectorizer([wordeq.load(bench.model), wordeq.load(topics)])
    seconds, theirs = best(both, reviews), best(TfidfVectorizer(sublinear_tf=True), reviews)
    notes = f"{seconds / best(both, reviews[::10]):.1f} times a tenth's time"
    yield row("TextVectorizer: IMDB", ours(seconds), "TfidfVectorizer", theirs, notes)
    run = bench.wordeq("contrast", topics, train)
    limit = 2 * bench.wordeq("eval", "classify", topics, "--train", train, "--test", test).seconds
    notes = (
        f"{run.seconds / bench.wordeq('contrast', topics, tenth).seconds:.1f} times a tenth's time"
    )
    yield row("contrast: IMDB", run, "twice eval classify", limit, notes)


def compare(bench: Bench) -> Iterator[str]:
    os.environ["WORDEQ_PROGRAM"] = str(bench.program.resolve())
    p = english(bench)
    p = replace(p, signals=np.resize(p.signals, (SIGNALS, p.signals.shape[1])))
    yield from beside_the_command(bench, p)
    yield one_at_a_time("Coder", wordeq.Coder(p.atoms, backend="cpu").solve, p)
    lasso: dict[str, Any] = {"transform_algorithm": "lasso_lars", "transform_alpha": p.alpha / 2}
    coder = wordeq.SparseCoder(p.atoms, backend="cpu", **lasso)
    yield one_at_a_time("SparseCoder", coder.transform, p)
    some = p.first(10_000)
    yield from (beside_sklearn(bench, some, name) for name in ("lasso_lars", "lasso_cd"))
    yield beside_sklearn(bench, replace(some, terms=7, alpha=0), "omp")
