"""25 nonnegative terms on GPT-2's tokens: `wordeq explain` beside TransformerLens.

It needs `pip install scipy transformer-lens`, which brings PyTorch, so main.py leaves it out.
Both get the same atoms and rows. The peer takes one row a call, so it is timed on a few.
"""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np
import torch
from problems import read_tensor, run_wordeq, unit
from table import HEADING, row, timed
from transformer_lens.tools.analysis.jacobian_lens_decomposition import get_sparse_decomposition

NEURONS = "h.10.mlp.c_proj.weight"
TERMS = 25


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordeq", type=Path, help="the program")
    parser.add_argument("gpt2", type=Path, help="the model's folder")
    parser.add_argument("--peer-rows", type=int, default=32)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    args = parser.parse_args()
    torch.set_num_threads(args.threads)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "neurons.npz")
        ours = run_wordeq(
            args.wordeq,
            *("explain", args.gpt2, "--tensor", NEURONS, "--atoms", args.gpt2, "-o", path),
            *("--terms", TERMS, "--signed=false", "--all-terms", "--threads", args.threads),
        )
        with np.load(path) as model:
            atoms, errors = torch.from_numpy(model["atoms"]), model["error"]
            directions = model["direction"].reshape(-1, atoms.shape[1])

    rows = read_tensor(args.gpt2 / "model.safetensors", NEURONS)[: args.peer_rows]
    signals = torch.from_numpy(unit(rows - rows @ directions.T @ directions))
    get_sparse_decomposition(signals[0], atoms, TERMS)  # to warm it up
    seconds, fits = timed(lambda: [get_sparse_decomposition(y, atoms, TERMS) for y in signals])
    residuals = signals - torch.stack([fit.reconstruction for fit in fits])
    notes = (
        f"on the {len(rows)} rows that the peer was timed on, squared error "
        f"{errors[: len(rows)].mean():.4f}, and the peer's {(residuals**2).sum(1).mean():.4f}"
    )
    name = f"explain: {len(errors):,} of GPT-2's neurons on all its tokens, {TERMS} terms"
    print(HEADING)
    print(row(name, ours, "TransformerLens", seconds * len(errors) / len(rows), notes))


if __name__ == "__main__":
    main()
