"""The jobs around the solver: encoding files, sweeping α, and looking into a model."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from baselines import skip_gram, tokenise
from gensim.models import KeyedVectors
from gensim.utils import open as open_packed
from problems import Problem, Run, atoms_and_remainders
from solving import english, with_spams
from table import WORDS, Bench, row, timed

ROOT = Path(__file__).resolve().parent.parent
ALPHAS = [round(0.1 + 0.05 * step, 2) for step in range(10)]


def stages(run: Run) -> str:
    seconds = run.report["seconds"]
    names = (name for name in ("read", "basis", "solve", "count", "train") if name in seconds)
    return ", ".join(f"{name} {seconds[name]:.2f}" for name in names)


def load_with_gensim(path: Path, limit: int | None = None) -> float:
    return timed(lambda: KeyedVectors.load_word2vec_format(path, limit=limit))[0]


def encode(bench: Bench) -> Iterator[str]:
    """No peer does the whole job. These two read the file, and solve on our basis."""
    out = ("-o", bench.folder / "out.npz", "--limit", WORDS)
    loading = load_with_gensim(bench.vectors, WORDS)
    atoms, signals = atoms_and_remainders(bench.vectors, bench.model, WORDS)
    # A word that is an atom would be too easy, for SPAMS cannot bar it.
    hard = signals[np.max(signals @ atoms.T, axis=1) < 0.999]
    readable = Problem("readable", atoms, np.resize(hard, signals.shape), 0.35, nonnegative=True)
    for flags, problem in (("", readable), ("--method paper", english(bench))):
        run = bench.wordeq("encode", bench.vectors, *out, *flags.split())
        seconds = loading + with_spams(problem, bench.threads)[0]
        job = f"encode {flags}".strip() + f": {bench.vectors.name}"
        yield row(job, run, "gensim and SPAMS", seconds, stages(run))

    for ending in (".vec", ".bin", ".npy"):
        path = bench.folder / f"words{ending}"
        bench.once("convert", bench.dense, "-o", path)
        words = ["--words", f"{path}.words.txt"] if ending == ".npy" else []
        run = bench.wordeq("encode", path, *words, *out, "--basis", bench.model)
        yield row(f"encode --basis: {ending}", run)


def large(bench: Bench) -> Iterator[str]:
    if bench.large:
        run = bench.once("encode", bench.large, "-o", bench.folder / "large.npz")
        job = f"encode: {run.report['words']:,} words of text"
        yield row(job, run, "gensim's load alone", load_with_gensim(bench.large))


def sweep(bench: Bench) -> Iterator[str]:
    job = (bench.vectors, "--limit", WORDS, "--basis", bench.model)
    run = bench.wordeq("sweep", *job, "--alphas", ",".join(map(str, ALPHAS)))
    apart = [
        bench.once("encode", *job, "-o", bench.folder / "out.npz", "--alpha", a) for a in ALPHAS
    ]
    yield row("sweep: ten α, 0.1 to 0.55", run, "ten of encode", sum(r.seconds for r in apart))


def forest(bench: Bench) -> Iterator[str]:
    for corpus in sorted(bench.data.glob("corpus/*.txt*"))[:1] if bench.data else []:
        text, tokens = bench.folder / "text", bench.folder / "tokens"
        with open_packed(corpus, "rb") as packed, text.open("wb") as plain:
            shutil.copyfileobj(packed, plain)
        run = bench.once("forest", text, "-o", bench.folder / "forest.npz")
        tokenise(text, tokens)
        peer = skip_gram(tokens, run.report["dimensions"], 1, bench.threads)
        seconds = peer.vocabulary_seconds + 5 * peer.training_seconds
        notes = f"{stages(run)}; the peer's time is scaled from one epoch to five"
        job = f"forest: {run.report['tokens']:,} tokens, {run.report['dimensions']} dimensions"
        yield row(job, run, "gensim's skip-gram", seconds, notes)


def go_benchmarks(
    package: str, pattern: str, model: Path, vectors: Path, unit: str
) -> dict[str, float]:
    command = ["go", "test", package, "-run=^$", f"-bench={pattern}", "-benchtime=200x"]
    files = {"WORDEQ_MODEL": str(model), "WORDEQ_VECTORS": str(vectors.resolve())}
    text = subprocess.check_output(command, cwd=ROOT, env=os.environ | files, text=True)
    found = re.findall(rf"^Benchmark(\S+?)(?:-\d+)?\s.*?(\S+) {unit}", text, re.MULTILINE)
    return {name: float(value) for name, value in found}


def look(bench: Bench) -> Iterator[str]:
    model, vectors = bench.model, bench.dense
    if bench.large:
        model, vectors = bench.folder / "large.npz", bench.large
        if not model.exists():
            bench.once("encode", bench.large, "-o", model)
    size = f"{len(np.load(model)['scale']):,} words"
    for command in ("show", "similar", "dim"):
        yield row(f"{command}: {size}", bench.wordeq(command, model, "storm"))

    pages = go_benchmarks("./cmd/wordeq/internal/explorer", "Pages", model, vectors, "p95-ms")
    crowd = pages.pop("Pages/all-by-50-clients")
    slowest = max(pages, key=pages.__getitem__)
    notes = f"95th percentile of {slowest.split('/')[1]}; {crowd:.0f} ms with 50 clients"
    yield row(f"explorer, slowest page: {size}", Run(pages[slowest] / 1e3, 0, None), notes=notes)

    one = go_benchmarks(".", "OneVector", model, vectors, "ns/op")["OneVector"]
    yield row("Go: one vector on a loaded readable basis", Run(one / 1e9, 0, None))
