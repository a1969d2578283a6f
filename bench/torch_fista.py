"""Batched FISTA in PyTorch, as a careful user would write it: the GPU backend's peer."""

from typing import Any

import scipy.sparse
import torch
from problems import TOLERANCE, Problem

BATCH = 32_768
STEPS_BETWEEN_CHECKS = 10
MOST_STEPS = 10_000


def solve(problem: Problem, device: str) -> tuple[Any, int]:
    """Go from host memory to host memory. Each row stops at wordeq's relative duality gap.

    Return the codes, and how many of them float32 did not take that far.
    """
    atoms = torch.from_numpy(problem.atoms).to(device)
    step = 1 / float(torch.linalg.eigvalsh(atoms.T @ atoms)[-1])
    batches = torch.from_numpy(problem.signals).split(BATCH)
    parts, unconverged = [], 0
    for y in batches:
        codes, left = solve_batch(y.to(device), atoms, problem.alpha, step)
        parts.append(to_scipy(codes.to_sparse().cpu()))
        unconverged += left
    return scipy.sparse.vstack(parts), unconverged


def to_scipy(x: torch.Tensor) -> Any:
    return scipy.sparse.coo_array((x.values().numpy(), x.indices().numpy()), shape=tuple(x.shape))


def solve_batch(
    y: torch.Tensor, atoms: torch.Tensor, alpha: float, step: float
) -> tuple[torch.Tensor, int]:
    codes = y.new_zeros(len(y), len(atoms))
    rows, t = torch.arange(len(y), device=y.device), y.new_ones(len(y), 1)
    x = ahead = torch.zeros_like(codes)
    for _ in range(MOST_STEPS // STEPS_BETWEEN_CHECKS):
        for _ in range(STEPS_BETWEEN_CHECKS):
            moved = torch.addmm(ahead, torch.addmm(y, ahead, atoms, alpha=-1), atoms.T, alpha=step)
            new = torch.nn.functional.softshrink(moved, step * alpha / 2)
            change = new - x
            t = torch.where(((ahead - new) * change).sum(1, keepdim=True) > 0, 1, t)
            next_t = 0.5 + (0.25 + t * t).sqrt()
            x, ahead, t = new, torch.addcmul(new, (t - 1) / next_t, change), next_t
        done = relative_gaps(y, x, atoms, alpha) <= TOLERANCE
        codes[rows[done]] = x[done]
        rows, y, x, ahead, t = (values[~done] for values in (rows, y, x, ahead, t))
        if len(rows) == 0:
            break
    codes[rows] = x
    return codes, len(rows)


def relative_gaps(
    y: torch.Tensor, x: torch.Tensor, atoms: torch.Tensor, alpha: float
) -> torch.Tensor:
    r = y - x @ atoms
    c = r @ atoms.T
    error, norm = (r * r).sum(1), x.abs().sum(1)
    shrink = alpha / (2 * c.abs().amax(1)).clamp(min=alpha)
    gaps = (1 - shrink) ** 2 * error + alpha * norm - 2 * shrink * (x * c).sum(1)
    return gaps / (error + alpha * norm)
