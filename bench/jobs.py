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
from problems import Run
from solving import english, with_spams
from table import WORDS, Bench, row, timed

ROOT = Path(__file__).resolve().parent.parent
ALPHAS = [round(0.1 + 0.05 * step, 2) for step in range(10)]


def stages(run: Run) -> str:
    seconds = run.report["seconds"]
    names = (name for name in ("read", "basis", "solve", "count", "train") if name in seconds)
    return ", ".join(f"{name} {seconds[name]:.2f}" for name in names)


def encode(bench: Bench) -> Iterator[str]:
    """No peer does the whole job, so each row stands beside a part of it."""
    out = ("-o", bench.folder / "out.npz", "--limit", WORDS)
    solving = min(with_spams(english(bench), bench.threads)[0] for _ in range(bench.runs))
    limit = "limit: 3 × SPAMS's solve", 3 * solving
    for flags in ("", "--no-grammar", "--select cover --refit", "--select cover --terms 7"):
        run = bench.wordeq("encode", bench.vectors, *out, *flags.split())
        yield row(f"encode {flags}".strip() + f": {bench.vectors.name}", run, *limit, stages(run))
    yield row("basis: .bin", bench.wordeq("basis", bench.dense, *out), *limit)

    for ending in (".vec", ".vec.gz", ".vec.zst", ".bin", ".npy", ".safetensors"):
        path = bench.folder / f"words{ending}"
        bench.once("convert", bench.dense, "-o", path)
        words = [] if ".vec" in ending or ending == ".bin" else ["--words", f"{path}.words.txt"]
        run = bench.wordeq("encode", path, *words, *out, "--basis", bench.model)
        yield row(f"encode --basis: {ending}", run, "SPAMS's solve alone", solving)


def large(bench: Bench) -> Iterator[str]:
    if not bench.large:
        return
    job = ("encode", bench.large, "-o", bench.folder / "out.npz", "--basis", bench.model)
    for words in (50_000, 150_000):
        yield row(f"encode --basis: {words:,} words of text", bench.wordeq(*job, "--limit", words))
    run = bench.wordeq(*job)
    seconds = timed(lambda: KeyedVectors.load_word2vec_format(bench.large))[0]
    yield row(
        f"encode --basis: {run.report['words']:,} words of text", run, "gensim's load", seconds
    )


def sweep(bench: Bench) -> Iterator[str]:
    job = (bench.vectors, "--limit", WORDS, "--basis", bench.model)
    run = bench.wordeq("sweep", *job, "--alphas", ",".join(map(str, ALPHAS)))
    apart = [
        bench.once("encode", *job, "-o", bench.folder / "out.npz", "--alpha", a) for a in ALPHAS
    ]
    yield row("sweep: ten α, 0.1 to 0.55", run, "ten of encode", sum(r.seconds for r in apart))

    # With the reading left out, all of the gain is the warm starts'.
    job = (bench.dense, *job[1:])
    solving = sum(point["seconds"] for point in bench.wordeq("sweep", *job).report)
    apart = [
        bench.once("encode", *job, "-o", bench.folder / "out.npz", "--alpha", a) for a in ALPHAS
    ]
    cold = sum(r.report["seconds"]["solve"] for r in apart)
    yield row("sweep: its solving alone", Run(solving, 0, None), "ten cold solves", cold)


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


def go_benchmarks(package: str, pattern: str, model: Path, unit: str) -> dict[str, float]:
    command = ["go", "test", package, "-run=^$", f"-bench={pattern}", "-benchtime=200x"]
    environment = os.environ | {"WORDEQ_MODEL": str(model)}
    text = subprocess.check_output(command, cwd=ROOT, env=environment, text=True)
    found = re.findall(rf"^Benchmark(\S+?)(?:-\d+)?\s.*?(\S+) {unit}", text, re.MULTILINE)
    return {name: float(value) for name, value in found}


def look(bench: Bench) -> Iterator[str]:
    model = bench.model
    if bench.large:
        model = bench.folder / "large.npz"
        bench.once("encode", bench.large, "-o", model, "--basis", bench.model)
    size = f"{len(np.load(model)['scale']):,} words"
    for command, operand in (("show", "hurricane"), ("similar", "hurricane"), ("dim", "C0")):
        yield row(f"{command}: {size}", bench.wordeq(command, model, operand), "limit", 1)

    pages = go_benchmarks("./internal/explorer", "Pages", model, "p95-ms")
    crowd = pages.pop("Pages/all-by-50-clients")
    slowest = max(pages, key=pages.__getitem__)
    notes = f"95th percentile of {slowest.split('/')[1]}; {crowd:.0f} ms with 50 clients"
    run = Run(pages[slowest] / 1e3, 0, None)
    yield row(f"explorer, slowest page: {size}", run, "limit", 0.05, notes)

    one = go_benchmarks(".", "OneVector", model, "ns/op")["OneVector"]
    peer = min(with_spams(p, bench.threads)[0] for p in [english(bench).first(1)] * bench.runs)
    yield row("library: one vector on a loaded basis", Run(one / 1e9, 0, None), "SPAMS", peer)
