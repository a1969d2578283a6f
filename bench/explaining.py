"""GPT-2's neurons in its own tokens: `wordeq explain` beside a batched NumPy OMP."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from problems import Matrix, read_tensor, unit
from table import Bench, row, timed
from threadpoolctl import threadpool_limits

NEURONS = "h.10.mlp.c_proj.weight"
TERMS = 8
BATCH = 512


def pursue(signals: Matrix, atoms: Matrix) -> Matrix:
    """Return the residuals of orthogonal matching pursuit, which picks positive correlations."""
    chosen = np.empty((len(signals), TERMS, atoms.shape[1]), np.float32)
    products = np.empty((len(signals), len(atoms)), np.float32)
    residuals = signals
    for step in range(TERMS):
        chosen[:, step] = atoms[np.matmul(residuals, atoms.T, out=products).argmax(1)]
        support = chosen[:, : step + 1]
        weights = np.linalg.solve(support @ support.mT, support @ signals[:, :, None])
        residuals = signals - (weights.mT @ support)[:, 0]
    return residuals


def with_numpy(folder: Path) -> float:
    """Read, project and solve. Return the mean squared error."""
    tokens, rows = (read_tensor(folder / "model.safetensors", t) for t in ("wte.weight", NEURONS))
    direction = unit(tokens.mean(0, keepdims=True))
    atoms, signals = (unit(m - m @ direction.T * direction) for m in (tokens, rows))
    batches = (signals[first : first + BATCH] for first in range(0, len(signals), BATCH))
    return sum(float((pursue(batch, atoms) ** 2).sum()) for batch in batches) / len(signals)


def neurons(bench: Bench) -> Iterator[str]:
    if not os.environ.get("WORDEQ_MODELS"):
        print("explain is left out: WORDEQ_MODELS names no folder with gpt2/", file=sys.stderr)
        return
    folder = Path(os.environ["WORDEQ_MODELS"], "gpt2")
    atoms = ("--atoms", folder, "--atom-tensor", "wte.weight")  # as the peer takes them
    job = ("explain", folder, "--tensor", NEURONS, *atoms, "--terms", TERMS)
    run = bench.wordeq(*job)
    ours = 1 - np.mean([one["explained"] for one in bench.once(*job, "--all-terms").report])
    with threadpool_limits(bench.threads):
        seconds, theirs = min(timed(lambda: with_numpy(folder)) for _ in range(bench.runs))
    notes = f"squared error {ours:.4f} with all terms, and the peer's {theirs:.4f}"
    name = f"explain: {len(run.report):,} of GPT-2's neurons on all its tokens, {TERMS} terms"
    yield row(name, run, "batched NumPy OMP", seconds, notes)
