"""Explain 2,000 sentences in MiniLM's words, and print the figures of docs/explain.md."""

import argparse
import json
import lzma
import re
import subprocess
import tempfile
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
import snowballstemmer
from gensim.models import KeyedVectors
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

SENTENCES = 2000
PARAGRAPHS_APART = 40
OPENING = re.compile(r"[A-Z].{40,160}?[a-z]{2}\.(?= |$)")
NEAR = 0.7  # a cosine, for the judge
QUERIES = 5
ATOMS = ["words.npy --atom-words words.json", "topics.npz --alpha 0.1", "topics.npz --alpha 0.05"]


def read_sentences(corpus: Path) -> list[str]:
    with lzma.open(corpus, "rt", encoding="utf-8") as file:
        openings = map(OPENING.match, islice(file, 0, None, PARAGRAPHS_APART))
        return [opening[0] for opening in islice(filter(None, openings), SENTENCES)]


def read_set(path: Path) -> tuple[list[str], list[str]]:
    """Return a seeded sample's labels and texts. Of TREC's labels it keeps the coarse part."""
    lines = [line.split(" ", 1) for line in path.read_text(encoding="latin-1").splitlines()]
    sample = [lines[i] for i in np.random.default_rng(0).permutation(len(lines))[:SENTENCES]]
    return [label.split(":")[0] for label, _ in sample], [text for _, text in sample]


def print_shares(title: str, labels: list[str], sentences: list[str], judge: KeyedVectors) -> None:
    stem = snowballstemmer.stemmer("english").stemWord
    found = []
    for label, sentence in zip(labels, sentences, strict=True):
        words = re.findall(r"[a-z]+", sentence.lower())
        exact = label in words
        kin = exact or stem(label) in map(stem, words)
        cosines = [judge.similarity(label, w) for w in words if label in judge and w in judge]
        found.append((exact, kin, kin or max(cosines, default=0) >= NEAR))
    text = "{}: a word {:.3f}, or of its stem {:.3f}, or near one {:.3f}"
    print(text.format(title, *np.mean(found, axis=0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordeq", type=Path, help="the program")
    parser.add_argument("corpus", type=Path, help="a paragraph a line, as .xz")
    parser.add_argument("judge", type=Path, help="word2vec text from another embedding")
    parser.add_argument("sets", type=Path, nargs="*", help="a label and a text a line")
    args = parser.parse_args()

    encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    ids = encoder.tokenizer.get_vocab()
    words = [t for t in sorted(ids, key=ids.get) if t.isascii() and t.isalpha()]
    sentences = read_sentences(args.corpus)
    raw = encoder.encode(sentences)
    with tempfile.TemporaryDirectory() as folder:

        def wordeq(arguments: str) -> Any:
            command = [args.wordeq.resolve(), *arguments.split(), "--json"]
            return json.loads(subprocess.check_output(command, cwd=folder))

        np.save(Path(folder, "raw.npy"), raw)
        np.save(Path(folder, "words.npy"), encoder.encode(words, batch_size=256))
        Path(folder, "words.json").write_text(json.dumps(words), encoding="utf-8")
        rows = wordeq("explain raw.npy --atoms words.npy --atom-words words.json -o m.npz")
        worst = 0.0
        for query in range(QUERIES):
            cosines = raw.astype(np.float64) @ raw[query]
            matches = wordeq(f"similar m.npz {query} --vectors raw.npy -n {SENTENCES}")
            pair = wordeq(f"compare m.npz {query} {matches[0]['row']} --vectors raw.npy")
            for split in [*matches, pair | {"row": matches[0]["row"]}]:
                total = split["remainder"] + sum(term["contribution"] for term in split["terms"])
                worst = max(worst, abs(total - cosines[split["row"]]))

        wordeq("basis words.npy --words words.json --method topics -o topics.npz")
        for path in args.sets:
            classes, texts = read_set(path)
            features = {"dense": encoder.encode(texts)}
            np.save(Path(folder, "set.npy"), features["dense"])
            for atoms in ATOMS:
                wordeq(f"explain set.npy -o set.npz --atoms {atoms}")
                features[atoms] = scipy.sparse.load_npz(Path(folder, "set.npz"))
            for name, x in features.items():
                scores = cross_val_score(LogisticRegression(C=10, max_iter=500), x, classes, cv=3)
                terms = (x != 0).sum() / len(texts)
                print(f"{path.name}, {name}: {scores.mean():.3f}, {terms:.0f} terms")

    explained = np.mean([row["explained"] for row in rows])
    terms = np.mean([len(row["terms"]) for row in rows])
    print(f"{len(rows)} sentences on {len(words)} words: {terms:.1f} terms explain {explained:.2f}")
    chance = np.mean([row["chance"] for row in rows])
    print(f"chance {chance:.2f}; a split is at most {worst:.1e} from its cosine")
    labels = [row["terms"][0]["label"] if row["terms"] else "" for row in rows]
    judge = KeyedVectors.load_word2vec_format(args.judge)
    print_shares("the heaviest term", labels, sentences, judge)
    half = len(labels) // 2
    print_shares("that of another sentence", labels[half:] + labels[:half], sentences, judge)


if __name__ == "__main__":
    main()
