"""Lasso problems made from real vectors, and the means to run and judge a solver on them."""

import gzip
import json
import subprocess
import sys
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
TOLERANCE = 1e-4


@dataclass(frozen=True)
class Problem:
    """Minimise ‖y − xB‖² + α‖x‖₁ for each row y of the signals, where B is the atoms."""

    name: str
    atoms: Matrix
    signals: Matrix
    alpha: float
    nonnegative: bool = False
    terms: int = 0  # a limit on the terms, in place of α

    def __str__(self) -> str:
        setting = f"{self.terms} terms" if self.terms else f"α {self.alpha}"
        sizes = f"{len(self.signals):,} on {len(self.atoms):,} × {self.atoms.shape[1]:,}"
        return f"{self.name}, {sizes}, {setting}{', nonnegative' * self.nonnegative}"

    def first(self, rows: int) -> "Problem":
        return replace(self, signals=self.signals[:rows])

    def objectives(self, codes: Any) -> NDArray[np.float64]:
        codes = scipy.sparse.csr_array(codes).astype(np.float64)
        used = np.unique(codes.indices)  # all the atoms might not fit in memory as float64
        rebuilt = codes[:, used] @ self.atoms[used].astype(np.float64)
        residuals = self.signals[: codes.shape[0]] - rebuilt
        return np.asarray((residuals**2).sum(1) + self.alpha * abs(codes).sum(1))


@dataclass(frozen=True)
class Run:
    """One whole process."""

    seconds: float
    megabytes: float
    report: Any


def run_wordeq(program: Path, *arguments: object) -> Run:
    return run_process(program.resolve(), *arguments, "--json")


# A child's peak memory starts at its parent's, so a small process must stand between.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{status} {time.perf_counter() - start} {usage.ru_maxrss / 1024}", end="")
"""


def run_process(*arguments: object) -> Run:
    """Run a command that prints JSON."""
    command = [str(argument) for argument in arguments]
    output = subprocess.check_output([sys.executable, "-Sc", LAUNCHER, *command])
    report, _, figures = output.rpartition(b"\n")
    status, seconds, megabytes = map(float, figures.split())
    if status != 0:
        raise SystemExit(f"failed: {' '.join(command)}")
    return Run(seconds, megabytes, json.loads(report))


def solve_with_wordeq(
    program: Path, problem: Problem, folder: Path, *flags: object
) -> tuple[Run, Any]:
    atoms, signals, codes = folder / "atoms.npy", folder / "signals.npy", folder / "codes.npz"
    np.save(atoms, problem.atoms)
    np.save(signals, problem.signals)
    files = ("--atoms", atoms, "--signals", signals, "-o", codes)
    setting = f"--terms={problem.terms}" if problem.terms else f"--alpha={problem.alpha}"
    run = run_wordeq(program, "solve", *files, setting, f"--nonneg={problem.nonnegative}", *flags)
    if run.report["unconverged"]:
        raise SystemExit(f"{run.report['unconverged']} codes did not converge")
    return run, scipy.sparse.load_npz(codes)


def unit(rows: Matrix) -> Matrix:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True), dtype=np.float32)


def read_vectors(path: Path, rows: int, width: int) -> Matrix:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        fields = (line.split() for line in file)
        numbers = (row[-width:] for row in fields if len(row) > width)
        return np.array(list(islice(numbers, rows)), dtype=np.float32)


def read_tensor(path: Path, name: str) -> Matrix:
    """Read a float32 tensor of a .safetensors file."""
    with path.open("rb") as file:
        entry = json.loads(file.read(int.from_bytes(file.read(8), "little")))[name]
        count, start = int(np.prod(entry["shape"])), entry["data_offsets"][0]
        return np.fromfile(file, np.float32, count, offset=start).reshape(entry["shape"])


def atoms_and_remainders(vectors: Path, model: Path, rows: int) -> tuple[Matrix, Matrix]:
    """Return a model's word atoms, and its words as unit vectors without their axes."""
    members = np.load(model)
    meta = json.loads(members["meta.json"])
    _, axes, atoms = np.split(members["atoms"], [meta.get("forms", 0), meta["axes"]])
    words = unit(read_vectors(vectors, rows, atoms.shape[1]) - members["mean"])
    return atoms, words - words @ axes.T @ axes
