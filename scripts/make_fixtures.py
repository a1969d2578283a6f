"""Regenerate vectors/testdata with the programs that define each format.

It needs numpy, ml_dtypes, safetensors, fasttext and gensim. The numbers and the text are made up.
"""

import json
import tempfile
from pathlib import Path

import fasttext
import ml_dtypes
import numpy as np
from gensim.models import KeyedVectors
from safetensors.numpy import save_file

FOLDER = Path(__file__).resolve().parent.parent / "vectors/testdata"
# Every type holds these exactly. The last is subnormal in float16.
MATRIX = np.array([[1, -2, 0.5], [0, 96, -(2.0**-20)]])
TYPES = {"f2": "<f2", "bf16": ml_dtypes.bfloat16, "f4": "<f4", "f8": "<f8"}
WORDS = ["the", "cat", "sat", "on", "café", "кошка", "猫", "mats"]
UNSEEN = ["cats", "a", "кошки", "猫猫", "naïve"]


def write_matrices() -> None:
    for name, kind in TYPES.items():
        np.save(FOLDER / f"{name}.npy", MATRIX.astype(kind))
    np.save(FOLDER / "big-endian.npy", MATRIX.astype(">f4"))
    np.save(FOLDER / "fortran.npy", np.asfortranarray(MATRIX))
    np.savez_compressed(FOLDER / "one.npz", table=MATRIX)
    tensors = {name: MATRIX.astype(kind) for name, kind in TYPES.items()}
    others: dict[str, np.ndarray] = {
        "bias": np.ones(3),
        "taller": np.eye(4, 3),
        "steps": np.ones((5, 3), np.int8),
    }
    save_file(tensors | others, FOLDER / "several.safetensors", metadata={"format": "pt"})

    keyed = KeyedVectors(3)
    keyed.add_vectors(["0", "1"], MATRIX)
    keyed.save_word2vec_format(str(FOLDER / "gensim.bin"), binary=True)


def write_fasttext(corpus: Path) -> None:
    """Write a model, the vectors that fastText gives for it, and a quantised model."""
    rng = np.random.default_rng(0)
    lines = (f"__label__{i % 2} {' '.join(rng.choice(WORDS, 6))}\n" for i in range(200))
    corpus.write_text("".join(lines), encoding="utf-8")
    settings = {"dim": 4, "bucket": 300, "minn": 1, "maxn": 4, "thread": 1, "verbose": 0}
    model = fasttext.train_supervised(str(corpus), lr=0.5, **settings)
    model.save_model(str(FOLDER / "fasttext.bin"))
    truth = {word: model.get_word_vector(word).tolist() for word in [*model.words, *UNSEEN]}
    (FOLDER / "fasttext.json").write_text(json.dumps(truth) + "\n")
    model.quantize(cutoff=280)
    model.save_model(str(FOLDER / "fasttext.ftz"))


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    write_matrices()
    with tempfile.TemporaryDirectory() as scratch:
        write_fasttext(Path(scratch) / "corpus.txt")


if __name__ == "__main__":
    main()
