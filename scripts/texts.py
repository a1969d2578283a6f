"""Measure the features of texts and contrast for docs/topics.md, in OUT/texts.md."""

import gzip
import json
import os
import sys
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from paper import WORDS, Program, common_arguments, table
from scipy.stats import ttest_ind
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, normalize

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
import wordeq

SETS = {
    "SST-2": ("sst2/stsa.binary.train", "sst2/stsa.binary.test"),
    "TREC": ("trec/train_5500.label", "trec/TREC_10.label"),
    "IMDB": ("imdb/train.tsv.gz", "imdb/test.tsv.gz"),
}
SIZES, SAMPLES = (100, 300, 1000), 5
CONTRASTED, RUNS = 500, 200
rng = np.random.default_rng(0)


def read(path: Path) -> tuple[Any, Any]:
    """Return the texts and their labels, in a fixed random order."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    rows = [line.decode(errors="replace").split(None, 1) for line in data.splitlines()]
    pairs = np.array([(text, label.split(":")[0]) for label, text in rows], object)
    texts, labels = np.random.default_rng(0).permutation(pairs).T
    return texts, labels


def mean_vector(dense: Path) -> Any:
    """Return a transformer to the sum of a text's centred unit vectors, at unit length."""
    vectors, words = np.load(dense), Path(f"{dense}.words.txt").read_text("utf-8").split("\n")[:-1]
    first = {word.lower(): i for i, word in reversed(list(enumerate(words)))}
    rows = normalize(vectors - vectors.mean(0))[list(first.values())]
    counter = CountVectorizer(vocabulary=list(first), token_pattern=r"\w+(?=n't)|n't|'?\w+")
    return make_pipeline(counter, FunctionTransformer(lambda counts: normalize(counts @ rows)))


def accuracies(features: Any, train: Any, test: Any) -> Iterator[str]:
    """Small sizes are a mean over separate samples, each tested on up to 5,000 texts."""
    for size in (*SIZES, None):
        scores, tested = [], slice(size and 5000)
        for part in (slice(k * size, (k + 1) * size) for k in range(SAMPLES)) if size else [tested]:
            classifier = make_pipeline(features, LogisticRegression(C=10, max_iter=1000))
            classifier.fit(train[0][part], train[1][part])
            scores.append(classifier.score(test[0][tested], test[1][tested]))
        yield f"{np.mean(scores):.3f}"


def write_plain(source: Path, path: Path) -> None:
    """Write a model in which every word has an atom, so that its features are plain words."""
    model = np.load(source)
    count, meta = model["shape"][0], json.loads(model["meta.json"]) | {"axes": 0, "forms": 0}
    empty = {"data": model["data"][:0], "indices": model["indices"][:0]}
    members = {name: model[name] for name in ("format", "mean", "scale", "error")} | empty
    atoms = np.zeros((count, len(model["mean"])), np.float32)
    np.savez(path, shape=[count, count], indptr=0 * model["indptr"], atoms=atoms, **members)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("meta.json", json.dumps(meta))
        for name in ("words.txt", "labels.txt"):
            archive.writestr(name, model["words.txt"])


def findings(topics: wordeq.Model, plain: wordeq.Model, texts: Any, labels: Any) -> list[str]:
    def found(model: wordeq.Model, rows: Any) -> set[tuple[str, str]]:
        return {(f["group"], f["label"]) for f in wordeq.contrast(model, texts[rows], labels[rows])}

    vectorizer = wordeq.TextVectorizer(topics, use_idf=False)
    features, names = vectorizer.fit_transform(texts), list(vectorizer.get_feature_names_out())
    ours = theirs = held = 0
    for k in range(10):
        sample = np.arange(len(texts)) // CONTRASTED == k
        some = found(topics, sample)
        ours, theirs = ours + len(some), theirs + len(found(plain, sample))
        for group, label in some:
            values = features[:, [names.index(label)]].toarray()[:, 0]
            sides = (values[~sample & ((labels == group) == own)] for own in (True, False))
            held += ttest_ind(*sides, equal_var=False, alternative="greater").pvalue < 0.05
    return [f"{ours / 10:.1f}", f"{theirs / 10:.1f}", f"{held / ours:.0%}"]


def false_findings(topics: wordeq.Model, texts: Any, sizes: list[int]) -> str:
    labels = np.repeat(range(len(sizes)), sizes)
    runs = (
        wordeq.contrast(topics, rng.choice(texts, len(labels), False), labels) for _ in range(RUNS)
    )
    return f"{np.mean([len(run) > 0 for run in runs]):.1%}"


def main() -> None:
    args = common_arguments(__doc__).parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    os.environ["WORDEQ_PROGRAM"] = str(args.wordeq.resolve())
    warnings.simplefilter("ignore", wordeq.Notice)
    run, dense = Program(args.wordeq.resolve()), args.out / "top.npy"
    run("convert", args.vectors, "-o", dense, "--limit", WORDS, "--escape")
    for method in ("readable", "topics"):
        run("encode", args.vectors, "-o", args.out / method, "--limit", WORDS, "--method", method)
    write_plain(args.out / "readable", args.out / "plain.npz")
    words, topics, plain = (wordeq.load(args.out / n) for n in ("readable", "topics", "plain.npz"))
    sets = {n: [read(args.data / "classification" / p) for p in ps] for n, ps in SETS.items()}
    methods = {
        "Words and topics": wordeq.TextVectorizer([words, topics]),
        "TF-IDF": TfidfVectorizer(sublinear_tf=True),
        "Dense": mean_vector(dense),
    }
    rows = [[s, m, *accuracies(methods[m], *sets[s])] for s in sets for m in methods]
    parts = [table("Accuracy", ["Set", "Features", *map(str, SIZES), "All"], rows)]
    rows = [[name, *findings(topics, plain, *sets[name][0])] for name in ("SST-2", "TREC")]
    parts.append(table("Findings", ["Set", "Topics", "Plain words", "Hold"], rows))
    short, long = sets["SST-2"][0][0], sets["IMDB"][0][0]
    cases = {"SST-2": short, "SST-2 and IMDB": np.r_[short, long[: len(short) // 4]]}
    groups = ([250, 250], [5, 495], [50] * 10, [20] * 200)
    rows = [[name, *(false_findings(topics, cases[name], g) for g in groups)] for name in cases]
    parts.append(table("Random labels", ["Texts", "Two even", "5 of 500", "Ten", "200"], rows))
    (args.out / "texts.md").write_text("\n".join(parts), encoding="utf-8")
    print(args.out / "texts.md")


if __name__ == "__main__":
    main()
