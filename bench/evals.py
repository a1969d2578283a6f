"""`wordeq eval` beside gensim's evaluators and the same classifier in scikit-learn.

The peers are timed from their reading of the vectors.
"""

import gzip
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from gensim.models import KeyedVectors
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from table import Bench, row
from threadpoolctl import threadpool_limits

TEXTS = {
    "TREC": ("trec/train_5500.label", "trec/TREC_10.label"),
    "SST-2": ("sst2/stsa.binary.train", "sst2/stsa.binary.test"),
    "IMDB": ("imdb/train.tsv.gz", "imdb/test.tsv.gz"),
}


def load(source: Path) -> Any:
    return KeyedVectors.load_word2vec_format(source, binary=True)


def compare_analogy(bench: Bench, source: Path, questions: Path) -> str:
    run = bench.wordeq("eval", "analogy", source, questions)
    start = time.perf_counter()
    peer = load(source)
    with threadpool_limits(bench.threads, "blas"):
        accuracy, sections = peer.evaluate_word_analogies(questions, restrict_vocab=len(peer))
    seconds = time.perf_counter() - start
    report = run.report[0]
    for ours, theirs in zip(report["sections"], sections[:-1], strict=True):
        right, wrong = len(theirs["correct"]), len(theirs["incorrect"])
        our_right = round(ours.get("accuracy", 0) * ours["covered"])
        if (our_right, ours["covered"]) != (right, right + wrong):
            raise SystemExit(f"gensim has {right} right and {wrong} wrong, and wordeq {ours}")
    return row("eval analogy", run, "gensim", seconds, f"both score {accuracy:.3f}")


def compare_similarity(bench: Bench, source: Path, sets: list[Path]) -> str:
    run = bench.wordeq("eval", "similarity", source, *sets)
    start = time.perf_counter()
    peer = load(source)
    theirs = [peer.evaluate_word_pairs(path, restrict_vocab=len(peer))[1][0] for path in sets]
    seconds = time.perf_counter() - start
    ours = [score["spearman"] for score in run.report]
    np.testing.assert_allclose(ours, theirs, atol=1e-4)
    return row(f"eval similarity: {len(sets)} sets", run, "gensim", seconds, "the same scores")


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


def compare_classify(bench: Bench, job: str, source: Path, files: list[Path]) -> str:
    space = ["--space=sparse"] if source.suffix == ".npz" else []
    run = bench.wordeq("eval", "classify", source, "--train", files[0], "--test", files[1], *space)
    start = time.perf_counter()
    if source.suffix == ".npz":
        words = np.load(source)["words.txt"].decode().split("\n")[:-1]
        vectors = scipy.sparse.load_npz(source)
    else:
        peer = load(source)
        words, vectors = peer.index_to_key, peer.vectors
    train, test = (pooled(path, words, vectors) for path in files)
    accuracy = scikit_learn(train, test, run.report[0])
    notes = f"accuracy {run.report[0]['accuracy']:.3f} against {accuracy:.3f}"
    return row(f"eval classify: {job}", run, "scikit-learn", time.perf_counter() - start, notes)


def evaluations(bench: Bench) -> Iterator[str]:
    if not bench.data:
        return
    yield compare_analogy(bench, bench.dense, bench.data / "analogy/questions-words.txt")
    yield compare_similarity(bench, bench.dense, sorted(bench.data.glob("similarity/*.txt")))
    for name, paths in TEXTS.items():
        files = [bench.data / "classification" / path for path in paths]
        for space, source in (("dense", bench.dense), ("sparse", bench.model)):
            yield compare_classify(bench, f"{name}, {space}", source, files)
