"""Check and time `wordeq eval` beside gensim's evaluators and the same classifier in scikit-learn.

wordeq is timed as a whole process, and the peers from their reading of the vectors.
"""

import os

# Let OpenBLAS choose its fastest kernels.
for setting in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(setting, None)

import argparse
import gzip
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from gensim.models import KeyedVectors
from problems import run_wordeq
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from threadpoolctl import threadpool_limits

TEXTS = {
    "TREC": ("trec/train_5500.label", "trec/TREC_10.label"),
    "SST-2": ("sst2/stsa.binary.train", "sst2/stsa.binary.test"),
    "IMDB": ("imdb/train.tsv.gz", "imdb/test.tsv.gz"),
}


def print_row(job: str, ours: float, theirs: float, our_seconds: float, seconds: float) -> None:
    times = f"{our_seconds:.2f} | {seconds:.2f} | {seconds / our_seconds:.1f}"
    print(f"| {job} | {ours:.4f} | {theirs:.4f} | {times} |", flush=True)


def load(source: Path) -> Any:
    return KeyedVectors.load_word2vec_format(source, binary=True)


def compare_analogy(program: Path, source: Path, questions: Path) -> None:
    runs = [run_wordeq(program, "eval", "analogy", source, questions) for _ in range(3)]
    start = time.perf_counter()
    peer = load(source)
    accuracy, sections = peer.evaluate_word_analogies(questions, restrict_vocab=len(peer))
    seconds = time.perf_counter() - start
    report = runs[0].report[0]
    for ours, theirs in zip(report["sections"], sections[:-1], strict=True):
        right, wrong = len(theirs["correct"]), len(theirs["incorrect"])
        our_right = round(ours.get("accuracy", 0) * ours["covered"])
        if (our_right, ours["covered"]) != (right, right + wrong):
            raise SystemExit(f"gensim has {right} right and {wrong} wrong, and wordeq {ours}")
    best = min(run.seconds for run in runs)
    print_row("analogy, gensim", report["accuracy"], accuracy, best, seconds)


def compare_similarity(program: Path, source: Path, sets: list[Path]) -> None:
    run = run_wordeq(program, "eval", "similarity", source, *sets)
    start = time.perf_counter()
    peer = load(source)
    theirs = [peer.evaluate_word_pairs(path, restrict_vocab=len(peer))[1][0] for path in sets]
    seconds = time.perf_counter() - start
    ours = [score["spearman"] for score in run.report]
    np.testing.assert_allclose(ours, theirs, atol=1e-4)
    print_row("similarity, gensim", np.mean(ours), np.mean(theirs), run.seconds, seconds)


def pooled(path: Path, words: list[str], vectors: Any) -> tuple[Any, Any]:
    """Return the mean vector and the label of each text."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    rows = [line.split(None, 1) for line in data.replace(b"<br />", b" ").splitlines()]
    first = {word.lower(): i for i, word in reversed(list(enumerate(words)))}
    tokens = r"\w+(?=n't)|n't|'?\w+|[^\w\s]"
    counter = CountVectorizer(
        vocabulary=list(first), token_pattern=tokens, dtype=np.float32, decode_error="replace"
    )
    counts = counter.transform(text for _, text in rows)
    shares = scipy.sparse.diags_array(1 / counts.sum(1).A1.clip(1)) @ counts
    labels = np.array([label.split(b":")[0] for label, _ in rows])
    return shares @ vectors[list(first.values())], labels


def scikit_learn(train: Any, test: Any, report: dict[str, Any]) -> float:
    """Fit what wordeq fitted: each penalty that it tried, from the last, and then the best."""
    (x, y), (test_x, test_y) = train, test
    kept_x, held_x, kept_y, _ = train_test_split(x, y, test_size=0.2, stratify=y, random_state=1)
    classes = np.unique(y)
    log_odds = np.zeros((len(classes), len(test_y)))
    for k in range(len(classes) == 2, len(classes)):
        line = LogisticRegression(warm_start=True, max_iter=1000)
        for trial in report["trials"]:
            line.set_params(C=1 / (trial["penalty"] * len(kept_y)))
            line.fit(kept_x, kept_y == classes[k]).decision_function(held_x)
        line.set_params(C=1 / (report["penalty"] * len(y)))
        log_odds[k] = line.fit(x, y == classes[k]).decision_function(test_x)
    return float(np.mean(classes[log_odds.argmax(0)] == test_y))


def compare_classify(program: Path, job: str, source: Path, files: list[Path]) -> None:
    run = run_wordeq(program, "eval", "classify", source, "--train", files[0], "--test", files[1])
    start = time.perf_counter()
    if source.suffix == ".npz":
        words = np.load(source)["words.txt"].decode().split("\n")[:-1]
        vectors = scipy.sparse.load_npz(source)
    else:
        peer = load(source)
        words, vectors = peer.index_to_key, peer.vectors
    train, test = (pooled(path, words, vectors) for path in files)
    with threadpool_limits(1, "blas"):  # or NumPy's and SciPy's threads fight for the cores
        accuracy = scikit_learn(train, test, run.report[0])
    print_row(job, run.report[0]["accuracy"], accuracy, run.seconds, time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordeq", type=Path, help="the program")
    parser.add_argument("vectors", type=Path, help="English vectors; the first 30,000 are used")
    parser.add_argument("data", type=Path, help="the folder that docs/evaluation.md describes")
    parser.add_argument("--texts", nargs="*", choices=TEXTS, default=list(TEXTS))
    args = parser.parse_args()

    print("| Job, peer | Score | Peer's | Seconds | Peer's | Times as fast |")
    print("|---|---:|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as scratch:
        dense, model = Path(scratch) / "dense.bin", Path(scratch) / "model.npz"
        run_wordeq(args.wordeq, "convert", args.vectors, "-o", dense, "--limit", 30_000)
        run_wordeq(args.wordeq, "encode", dense, "-o", model)
        compare_analogy(args.wordeq, dense, args.data / "analogy/questions-words.txt")
        compare_similarity(args.wordeq, dense, sorted(args.data.glob("similarity/*.txt")))
        for name in args.texts:
            files = [args.data / "classification" / file for file in TEXTS[name]]
            for space, source in (("dense", dense), ("sparse", model)):
                compare_classify(args.wordeq, f"{name}, {space}, scikit-learn", source, files)


if __name__ == "__main__":
    main()
