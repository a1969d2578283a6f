"""What docs/recipes.md uses of sentence-transformers, on ONNX Runtime in place of PyTorch."""

import os
from itertools import groupby
from pathlib import Path

import numpy as np
from onnxruntime import InferenceSession
from tokenizers import Tokenizer


class SentenceTransformer:
    def __init__(self, name):
        folder = Path(os.environ["WORDEQ_MODELS"], Path(name).name)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.session = InferenceSession(folder / "onnx" / "model.onnx")

    def encode(self, texts, batch_size=32):
        """Return the mean of each text's last states, at unit length."""
        if isinstance(texts, str):
            return self.encode([texts])[0]
        tokens = [tuple(encoding.ids) for encoding in self.tokenizer.encode_batch(texts)]
        means = {}
        for _, group in groupby(sorted(tokens, key=len), len):  # so that none needs padding
            alike = list(group)
            for first in range(0, len(alike), batch_size):
                batch = alike[first : first + batch_size]
                ids = np.array(batch, np.int64)
                ones, zeros = np.ones_like(ids), np.zeros_like(ids)
                inputs = {"input_ids": ids, "attention_mask": ones, "token_type_ids": zeros}
                means.update(zip(batch, self.session.run(None, inputs)[0].mean(1), strict=True))
        vectors = np.array([means[text] for text in tokens])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
