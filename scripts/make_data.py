"""Regenerate the embedded data files: the lexicon, its lemmas and the demo's sample.

    make_data.py EN_CORE_WEB_SM_DIR EN_CORE_WEB_LG_DIR

`make data` fetches both spaCy models and runs this. The large model must be release 3.5.0,
whose CC0 vectors keep their case and are sorted by frequency.
"""

import argparse
import gzip
from pathlib import Path

import lemmas
import numpy as np
import spacy
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.vocab import Vocab

ROOT = Path(__file__).resolve().parent.parent
LEXICON_WORDS = 100_000  # covers the top 30,000 of other English embeddings too
TOP_WORDS = 30_000  # whose mean wordeq subtracts
SAMPLE_WORDS = 16_000  # the most that stay under 5 MB


def ranked_vectors(model: Path) -> tuple[list[str], NDArray[np.float32]]:
    vocab = Vocab().from_disk(model / "vocab")
    by_row = sorted(vocab.vectors.key2row.items(), key=lambda item: item[1])
    return [vocab.strings[key] for key, _ in by_row], np.asarray(vocab.vectors.data)


def write_lexicon(words: list[str], tagger: Path) -> None:
    """Write `word TAB tag` in rank order, with `TAB -` after a word outside the dictionary."""
    nlp = spacy.load(tagger, exclude=["parser", "ner", "lemmatizer"])
    # Tagging adds each word to the vocabulary, so membership is read first.
    marks = ["" if word in nlp.vocab.strings else "\t-" for word in words]
    docs = nlp.pipe((Doc(nlp.vocab, [word]) for word in words), batch_size=2000)
    lines = [
        f"{word}\t{doc[0].pos_}{mark}\n"
        for word, doc, mark in zip(words, docs, marks, strict=True)
        if not any(character.isspace() for character in word)
    ]
    (ROOT / "internal/basis/lexicon.tsv.gz").write_bytes(
        gzip.compress("".join(lines).encode(), mtime=0)
    )


def write_lemmas(words: list[str], vectors: NDArray[np.float32]) -> None:
    """Write `word TAB lemma TAB form`, with `TAB +` after a word that is a lemma too."""
    centred = vectors - vectors[:TOP_WORDS].mean(axis=0)
    found = lemmas.find(words, centred / np.linalg.norm(centred, axis=1, keepdims=True))
    lines = ["\t".join(fields) + ("\t+\n" if also_lemma else "\n") for *fields, also_lemma in found]
    (ROOT / "internal/basis/lemmas.tsv.gz").write_bytes(
        gzip.compress("".join(lines).encode(), mtime=0)
    )


def write_sample(words: list[str], vectors: NDArray[np.float32]) -> None:
    """Write a record a word: its text, LF, a float32 scale, and its vector over that as int8."""
    scales = (np.abs(vectors).max(axis=1) / 127).astype("<f4")
    steps = np.rint(vectors / scales[:, None]).astype(np.int8)
    records = (
        word.encode() + b"\n" + scale.tobytes() + row.tobytes()
        for word, scale, row in zip(words, scales, steps, strict=True)
    )
    (ROOT / "sample/en-16k.gz").write_bytes(gzip.compress(b"".join(records), mtime=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tagger", type=Path)
    parser.add_argument("vectors", type=Path)
    args = parser.parse_args()
    words, vectors = ranked_vectors(args.vectors)
    write_lexicon(words[:LEXICON_WORDS], args.tagger)
    write_lemmas(words[:LEXICON_WORDS], vectors[:LEXICON_WORDS])
    write_sample(words[:SAMPLE_WORDS], vectors[:SAMPLE_WORDS])


if __name__ == "__main__":
    main()
