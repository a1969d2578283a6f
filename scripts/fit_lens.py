"""Fit a small Jacobian lens for one layer of GPT-2, as the recipe in docs/recipes.md uses.

The lens is the mean Jacobian of the last states, summed over positions, with respect to a state
after that layer. Published lenses average far more text. It needs torch and transformers.
"""

import argparse
import lzma
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

PARAGRAPHS, PARAGRAPHS_APART, TOKENS = 6, 1000, 24
SKIPPED = 4  # the first positions have huge states of their own
BATCH = 64  # rows of the Jacobian


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="GPT-2's folder")
    parser.add_argument("layer", type=int)
    parser.add_argument("corpus", type=Path, help="a paragraph a line, as .xz")
    parser.add_argument("output", type=Path, help="a .npy file")
    args = parser.parse_args()

    model = AutoModel.from_pretrained(args.model).requires_grad_(False)
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    with lzma.open(args.corpus, "rt", encoding="utf-8") as file:
        long = (line for line in file if len(line.split()) >= TOKENS)
        texts = list(islice(long, 0, PARAGRAPHS * PARAGRAPHS_APART, PARAGRAPHS_APART))
    model.ln_f = torch.nn.Identity()
    width = model.config.n_embd
    lens = torch.zeros(width, width)
    for text in texts:
        ids = tokenizer(text, return_tensors="pt").input_ids[:, :TOKENS]
        states = model(ids, output_hidden_states=True).hidden_states[args.layer + 1]
        last = states = states.repeat(BATCH, 1, 1).requires_grad_()
        for block in model.h[args.layer + 1 :]:
            last = block(last)
        total = last[:, SKIPPED:].sum(1)
        for rows, wanted in zip(lens.split(BATCH), torch.eye(width).split(BATCH), strict=True):
            (gradient,) = torch.autograd.grad(total, states, wanted, retain_graph=True)
            rows += gradient[:, SKIPPED:].mean(1) / len(texts)
    np.save(args.output, lens.numpy())


if __name__ == "__main__":
    main()
