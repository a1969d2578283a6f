"""Print the three tables of the slides on hierarchical sparse coding, as measured on a corpus."""

import argparse
import os
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from baselines import pca, skip_gram, tokenise
from gensim.models import KeyedVectors
from problems import run_wordeq

SIMILARITY = (
    *("WS-353-ALL", "WS-353-SIM", "WS-353-REL", "MC-30", "RG-65"),
    *("RW-STANFORD", "MEN-TR-3k", "MTurk-287", "MTurk-771", "YP-130"),
)
NODES_A_TREE = 13
FLAGS = {"l1": ("--penalty", "l1"), "batch": (), "stochastic": ("--method", "stochastic")}
METHODS = ("pca", "skip-gram", *FLAGS)
# What the slides give. They do not say how many dimensions their analogies had.
SLIDES = {
    ("pca", 52): ("0.39", "74.5", ""),
    ("skip-gram", 52): ("0.49", "68.5", ""),
    ("l1", 52): ("0.49", "75.5", ""),
    ("batch", 52): ("0.52", "75.8", ""),
    ("pca", 520): ("0.50", "81.7", ""),
    ("skip-gram", 520): ("0.58", "79.5", "63.6 / 54.5"),
    ("l1", 520): ("0.58", "78.2", ""),
    ("batch", 520): ("0.66", "81.9", "65.63 / 52.9"),
}


@dataclass(frozen=True)
class Bench:
    wordeq: Path
    data: Path
    corpus: Path
    folder: Path

    def train(self, method: str, dimensions: int) -> Path:
        counts, model = self.folder / "counts.npz", self.folder / "model.npz"
        if not counts.exists():
            flags = ("--trees", 1, "--rounds", 1, "--save-counts", counts)
            run_wordeq(self.wordeq, "forest", self.corpus, "-o", model, *flags)
        if method in FLAGS:
            trees = ("--trees", dimensions // NODES_A_TREE)
            run_wordeq(self.wordeq, "forest", counts, "-o", model, *trees, *FLAGS[method])
            return model
        if method == "pca":
            return self.save(pca(counts, dimensions))
        tokens = self.folder / "tokens.txt"
        if not tokens.exists():
            tokenise(self.corpus, tokens)
        return self.save(skip_gram(tokens, dimensions, 5, os.cpu_count() or 1).vectors)

    def save(self, vectors: KeyedVectors) -> Path:
        path = self.folder / "vectors.bin"
        vectors.save_word2vec_format(path, binary=True)
        return path

    def score(self, source: Path) -> tuple[str, str, str]:
        def evaluate(task: str, *arguments: object) -> Any:
            return run_wordeq(self.wordeq, "eval", task, source, *arguments).report

        pairs = evaluate("similarity", *(self.data / f"similarity/EN-{s}.txt" for s in SIMILARITY))
        sst = self.data / "classification/sst2/stsa.binary"
        [sentiment] = evaluate("classify", "--train", f"{sst}.train", "--test", f"{sst}.test")
        [analogy] = evaluate("analogy", self.data / "analogy/questions-words.txt")
        return (
            f"{statistics.mean(score['spearman'] for score in pairs):.3f}",
            f"{100 * sentiment['accuracy']:.1f}",
            f"{100 * analogy['grammatical']:.1f} / {100 * analogy['semantic']:.1f}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordeq", type=Path, help="the program")
    parser.add_argument("corpus", type=Path, help="English text, plain or compressed")
    parser.add_argument("data", type=Path, help="has similarity/, analogy/ and classification/")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--dimensions", nargs="+", type=int, choices=(52, 520), default=(52, 520))
    args = parser.parse_args()

    titles = ("Similarity", "SST-2", "Analogies, syntactic / semantic")
    print("| Method | Dimensions |", " ".join(f"{title} | Slides |" for title in titles))
    print("|---|" + "---:|" * 7)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.wordeq, args.data, args.corpus, Path(scratch))
        for dimensions in args.dimensions:
            for method in args.methods:
                ours = bench.score(bench.train(method, dimensions))
                theirs = SLIDES.get((method, dimensions), ("", "", ""))
                cells = " ".join(f"{a} | {b} |" for a, b in zip(ours, theirs, strict=True))
                print(f"| {method} | {dimensions} | {cells}", flush=True)


if __name__ == "__main__":
    main()
