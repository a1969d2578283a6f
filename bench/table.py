"""What every part of the benchmark is given, and the row that it returns."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from problems import Run, run_wordeq

WORDS = 30_000
HEADING = (
    "| Job | Seconds | Peak MB | Peer or limit | Its seconds | Times as fast | Notes |\n"
    "|---|---:|---:|---|---:|---:|---|"
)

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def row(job: str, ours: Run, peer: str = "", seconds: float = 0, notes: str = "") -> str:
    megabytes = f"{ours.megabytes:.0f}" if ours.megabytes else ""
    theirs = f"{seconds:.3g} | {seconds / ours.seconds:.1f}" if peer else " | "
    return f"| {job} | {ours.seconds:.3g} | {megabytes} | {peer} | {theirs} | {notes} |"


@dataclass(frozen=True)
class Bench:
    program: Path
    vectors: Path
    data: Path | None  # evaluation sets and a corpus
    large: Path | None  # a text file of half a million vectors or more
    matrices: list[Path]
    folder: Path
    threads: int
    runs: int

    def once(self, *arguments: object) -> Run:
        run = run_wordeq(self.program, *arguments)
        if isinstance(run.report, dict) and run.report.get("unconverged"):
            raise SystemExit(f"{run.report['unconverged']} codes did not converge: {arguments}")
        return run

    def wordeq(self, *arguments: object) -> Run:
        """Return the fastest of a few whole processes."""
        return min((self.once(*arguments) for _ in range(self.runs)), key=lambda run: run.seconds)

    @cached_property
    def dense(self) -> Path:
        """The first words, as word2vec binary."""
        path = self.folder / "dense.bin"
        self.once("convert", self.vectors, "-o", path, "--limit", WORDS)
        return path

    @cached_property
    def model(self) -> Path:
        path = self.folder / "model.npz"
        self.once("encode", self.dense, "-o", path)
        return path
