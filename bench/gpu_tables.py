"""Large tables of vectors for benchmarks. To pack one: gpu_tables.py GPT2.safetensors OUT.npz"""

import sys
from pathlib import Path

import numpy as np
from problems import Matrix, read_tensor, unit

LEVELS = 16
# For a normal distribution, the step that loses least with 16 levels, in standard deviations.
STEP = 0.335


def pack(table: Matrix, path: Path) -> None:
    """Keep each centred row's direction in four bits a value, so that GPT-2's fit the bundle."""
    values = unit(table - table.mean(0)) * np.sqrt(table.shape[1])
    levels = np.clip(np.floor(values / STEP) + LEVELS // 2, 0, LEVELS - 1).astype(np.uint8)
    np.savez_compressed(path, pairs=levels[:, 0::2] * LEVELS + levels[:, 1::2])


def unpack(path: Path) -> Matrix:
    pairs = np.load(path)["pairs"]
    levels = np.stack(np.divmod(pairs, LEVELS), axis=2).reshape(len(pairs), -1)
    return unit(levels - np.float32((LEVELS - 1) / 2))


def generate(atoms: int, signals: int, width: int) -> Matrix:
    """Return random atoms, and then signals that are uneven sums of a few of them, and noise."""
    rng = np.random.default_rng(0)
    table = unit(rng.standard_normal((atoms + signals, width), dtype=np.float32))
    for rank in range(1, 25):
        table[atoms:] += 0.8 / rank * table[rng.integers(atoms, size=signals)]
    table[atoms:] = unit(table[atoms:])
    return table


def with_huge_dimension(atoms: int, signals: int, width: int) -> tuple[Matrix, Matrix]:
    """Return atoms like GPT-2's residuals at position 0, and signals that are sums of three.

    Signal i is the sum of the atoms from 3i to 3i + 2.
    """
    table = np.random.default_rng(0).standard_normal((atoms, width), dtype=np.float32)
    table[:, 0] += 140 * np.sqrt(width)
    return table, table[: 3 * signals].reshape(signals, 3, width).sum(1)


if __name__ == "__main__":
    pack(read_tensor(Path(sys.argv[1]), "wte.weight"), Path(sys.argv[2]))
