"""Measure the figures of docs/diff.md: python scripts/diff_figures.py WORDEQ A.vec B.vec

100 words of B get a second meaning: another word's vector, at their own length, is added to theirs.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

PLANTED, SEEDS, NEAREST = 100, 3, 5


def wordeq(*arguments: object) -> Any:
    line = [sys.argv[1], *map(str, arguments), "--json"]
    return json.loads(subprocess.run(line, check=True, capture_output=True).stdout)


def read(path: str, folder: Path) -> tuple[list[str], NDArray[np.float32]]:
    wordeq("convert", path, "-o", folder / "read.npy")
    words = (folder / "read.npy.words.txt").read_text("utf-8").split("\n")[:-1]
    return words, np.load(folder / "read.npy")


def main(folder: Path) -> None:
    first, second = sys.argv[2:4]
    known = set(read(first, folder)[0])
    words, vectors = read(second, folder)
    row_of = {word.lower(): row for row, word in reversed(list(enumerate(words)))}
    centred = vectors - vectors.mean(0)
    unit = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    shared = [row for row, word in enumerate(words) if word in known and word.isalpha()]

    plain = wordeq("diff", first, second, "-n", len(words))
    share = np.mean([bool(change["terms"]) for change in plain])
    print(f"{len(plain)} words are shared, and {share:.1%} get a term")
    for seed in range(SEEDS):
        rows, others = np.random.default_rng(seed).choice(shared, (2, PLANTED), replace=False)
        changed = vectors.copy()
        changed[rows] += unit[others] * np.linalg.norm(centred[rows], axis=1, keepdims=True)
        np.save(folder / "changed.npy", changed)
        names = ["--b-words", folder / "read.npy.words.txt"]
        changes = wordeq("diff", first, folder / "changed.npy", *names, "-n", len(words))
        other_of = {words[row]: other for row, other in zip(rows, others, strict=True)}
        is_planted = [change["word"] in other_of for change in changes]
        auc = roc_auc_score(is_planted, -np.arange(len(changes)))

        # A topic is placed at the mean of its three words, and a word's own are the nearest few.
        labels = sorted({term["label"] for change in changes for term in change["terms"]})
        topics = np.array(
            [unit[[row_of[w] for w in label.split("/") if w in row_of]].sum(0) for label in labels]
        )
        topics /= np.linalg.norm(topics, axis=1, keepdims=True)
        named = 0
        for change in changes:
            if change["word"] in other_of:
                own = {
                    labels[j]
                    for j in np.argsort(-topics @ unit[other_of[change["word"]]])[:NEAREST]
                }
                named += any(t["weight"] > 0 and t["label"] in own for t in change["terms"])
        print(f"seed {seed}: AUC {auc:.3f}; {named} of {PLANTED} gain a topic of the other word")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
