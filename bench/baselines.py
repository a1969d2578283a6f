"""The slides' baselines for `wordeq forest`: PCA of the same PMI, and gensim's skip-gram."""

import re
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scipy.sparse
from gensim.models import KeyedVectors, Word2Vec
from gensim.utils import open as open_packed
from sklearn.utils.extmath import randomized_svd

WORD = re.compile(r"[^\W_]+")


def tokenise(corpus: Path, tokens: Path) -> None:
    """Write lower-case words with spaces between, as gensim's fastest path reads them."""
    with open_packed(corpus, encoding="utf-8") as lines, tokens.open("w", encoding="utf-8") as out:
        for line in lines:
            words = WORD.findall(line.lower())
            print(" ".join("#number#" if word.isdigit() else word for word in words), file=out)


@dataclass(frozen=True)
class SkipGram:
    vectors: KeyedVectors
    vocabulary_seconds: float
    training_seconds: float


def skip_gram(tokens: Path, dimensions: int, epochs: int, threads: int) -> SkipGram:
    """Train with wordeq's window and least count, and gensim's other defaults."""
    model = Word2Vec(sg=1, vector_size=dimensions, window=5, min_count=10, workers=threads)
    start = time.perf_counter()
    model.build_vocab(corpus_file=str(tokens))
    middle = time.perf_counter()
    model.train(corpus_file=str(tokens), total_words=model.corpus_total_words, epochs=epochs)
    return SkipGram(model.wv, middle - start, time.perf_counter() - middle)


def pca(counts: Path, dimensions: int) -> KeyedVectors:
    """Return U√S of the smoothed positive PMI of a file from `wordeq forest --save-counts`."""
    pmi = scipy.sparse.csr_array(scipy.sparse.load_npz(counts))
    totals = pmi.sum(axis=1)
    shares = totals**0.75 / (totals**0.75).sum()
    expected = np.repeat(totals, np.diff(pmi.indptr)) * shares[pmi.indices]
    pmi.data = np.log(pmi.data / expected).clip(0)
    pmi.eliminate_zeros()
    left, values, _ = randomized_svd(pmi, dimensions, n_iter=5, random_state=1)
    vectors = KeyedVectors(dimensions)
    vectors.add_vectors(np.load(counts)["words.txt"].decode().splitlines(), left * np.sqrt(values))
    return vectors
