#!/usr/bin/env python3
"""Check and time wordeq's CUDA backend on this machine, and write one report.

It runs in the folder that `make gpu-bundle` builds. It needs NumPy, SciPy, PyTorch and
compute-sanitizer, and 5 GB in the temporary folder. A step that fails does not stop the others.
"""

import argparse
import atexit
import gzip
import os
import re
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from problems import TOLERANCE, Problem, atoms_and_remainders, solve_with_wordeq

HERE = Path(__file__).resolve().parent
WORDEQ, TESTS, VECTORS = HERE / "wordeq", HERE / "gpu.test", HERE / "en-30k.vec.gz"
EMULATED = bool(os.environ.get("EMULATED"))  # by the test driver, which is slow
TOTAL_SECONDS, COMMAND_SECONDS = 450, 120
SANITIZED_TESTS = "TestTrees|TestParity|TestLargeSupports|TestWithout|TestStarting"


@dataclass(frozen=True)
class Sizes:
    vocabulary: int
    solve: int
    peer: int
    encode: int


SIZES = Sizes(600, 200, 20, 500) if EMULATED else Sizes(30_000, 1_000_000, 30_000, 2_000_000)
DEADLINE = time.monotonic() + TOTAL_SECONDS


def output_of(*command: object) -> str:
    seconds = min(COMMAND_SECONDS, DEADLINE - time.monotonic())
    words = [str(word) for word in command]
    done = subprocess.run(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=seconds
    )
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(words)} failed:\n{done.stdout[-4000:]}")
    return done.stdout.strip()


def machine() -> Iterator[str]:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[:1]
    yield f"{os.cpu_count()} cores {processor}"
    if not EMULATED:
        yield output_of(
            "nvidia-smi", "--query-gpu=name,memory.total,driver_version", "--format=csv"
        )


def suite() -> Iterator[str]:
    lines = output_of(TESTS, "-test.v").splitlines()
    yield from (line for line in lines if line.startswith("---"))


def models(folder: Path) -> Iterator[str]:
    """Leaves model.npz, and the problem that it solves, for the later steps."""
    model, limit = folder / "model.npz", ("--limit", SIZES.vocabulary, "--backend=cuda")
    yield output_of(WORDEQ, "encode", VECTORS, "-o", model, *limit)
    atoms, signals = atoms_and_remainders(VECTORS, model, SIZES.vocabulary)
    np.save(folder / "atoms.npy", atoms)
    np.save(folder / "signals.npy", np.random.default_rng(0).permutation(signals))
    yield output_of(sys.executable, HERE / "check_model.py", VECTORS, model)
    for flag in ("--alpha=0.1", "--solver=dense"):
        other = folder / "other.npz"
        yield output_of(WORDEQ, "encode", VECTORS, "-o", other, "--basis", model, flag, *limit)
        yield output_of(sys.executable, HERE / "check_model.py", VECTORS, other)


def rates(folder: Path, jobs: str, rows: int, *flags: str) -> Iterator[str]:
    problem = ("-problem", folder, "-rows", rows)
    text = output_of(TESTS, "-test.run=^$", f"-test.bench=Solve/{jobs}", *problem, *flags)
    for name, rate in re.findall(r"BenchmarkSolve/(\S+).* (\S+) signals/s", text):
        yield f"{name:16} {float(rate):12,.0f} words/s"


def solver(folder: Path) -> Iterator[str]:
    yield from rates(folder, "cuda", SIZES.solve)
    yield from rates(folder, "cpu/(0|sweep)", SIZES.solve)


def cores(folder: Path) -> Iterator[str]:
    most = os.cpu_count() or 1
    counts = ",".join(str(n) for n in sorted({min(2**power, most) for power in range(10)}))
    yield from rates(folder, "cpu/0.35", SIZES.solve // 10, f"-test.cpu={counts}")


def peer(folder: Path) -> Iterator[str]:
    import torch_fista  # here, so that the other steps run without PyTorch

    device, scratch = "cpu" if EMULATED else "cuda", folder / "peer"
    scratch.mkdir()
    whole = Problem("basis", np.load(folder / "atoms.npy"), np.load(folder / "signals.npy"), 0.35)
    torch_fista.solve(whole.first(10), device)  # its first call loads libraries
    for alpha in (0.35, 0.1):
        problem = replace(whole.first(SIZES.peer), alpha=alpha)
        start = time.perf_counter()
        codes = torch_fista.solve(problem, device)
        yield f"α = {alpha}: {SIZES.peer / (time.perf_counter() - start):,.0f} words/s"
        _, ours = solve_with_wordeq(WORDEQ, problem, scratch, "--backend=cuda")
        excess = (problem.objectives(ours) / problem.objectives(codes) - 1).max()
        yield f"wordeq's worst objective over its: {excess:.1e}"
        if not excess <= TOLERANCE:
            raise RuntimeError("that is over the tolerance")


def whole_file(folder: Path) -> Iterator[str]:
    """The real rows come first, and then their numbers again under new names."""
    with gzip.open(VECTORS) as real:
        lines = list(islice(real, 1, min(SIZES.vocabulary, SIZES.encode) + 1))
    numbers = islice(cycle([line[line.index(b" ") :] for line in lines]), SIZES.encode - len(lines))
    large = folder / "large.vec"
    with large.open("wb") as file:
        file.writelines(lines)
        file.writelines(b"row_%d%s" % pair for pair in enumerate(numbers))
    for backend in ("cuda", "cpu"):
        flags = ("-o", folder / "large.npz", "--backend", backend, "--json")
        yield " ".join(output_of(WORDEQ, "encode", large, *flags).split())


def sanitizer() -> Iterator[str]:
    if EMULATED:
        yield "not run: it needs a card"
        return
    for tool in ("memcheck", "synccheck", "racecheck"):
        # Only our own kernels. wordeq checks each call's result itself.
        ours = "regex=^(halveAtoms|residual|check|blockFista|denseBegin|denseStep)$"
        options = (
            "--tool",
            tool,
            "--error-exitcode=1",
            "--report-api-errors=no",
            "--kernel-name",
            ours,
        )
        text = output_of("compute-sanitizer", *options, TESTS, f"-test.run={SANITIZED_TESTS}")
        yield f"{tool}: {text.splitlines()[-1]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--report", type=Path, default="report.md")
    for program in (WORDEQ, TESTS):  # they travel compressed, to keep the bundle small
        program.write_bytes(gzip.decompress(Path(f"{program}.gz").read_bytes()))
        program.chmod(0o755)
        atexit.register(program.unlink)
    failed = []
    with parser.parse_args().report.open("w") as report, tempfile.TemporaryDirectory() as scratch:

        def write(text: str) -> None:
            for file in (report, sys.stdout):
                print(text, file=file, flush=True)

        folder = Path(scratch)
        steps: dict[str, Callable[[], Iterator[str]]] = {
            "Machine": machine,
            "Backend suite": suite,
            "Models, checked in float64": partial(models, folder),
            f"Solver, host memory to host memory, up to {SIZES.solve:,} words": partial(
                solver, folder
            ),
            "PyTorch FISTA": partial(peer, folder),
            f"From a text file of {SIZES.encode:,} words to a model": partial(whole_file, folder),
            "CPU backend, by cores": partial(cores, folder),
            "compute-sanitizer": sanitizer,
        }
        write(f"# wordeq {'under emulation: the times mean nothing' if EMULATED else 'on a GPU'}")
        for title, step in steps.items():
            start = time.monotonic()
            write(f"\n## {title}\n\n```")
            try:
                for line in step():
                    write(line)
            except (Exception, SystemExit):
                failed.append(title)
                write(traceback.format_exc(limit=-1))
            verdict = "FAILED" if title in failed else "Done"
            write(f"```\n\n{verdict} in {time.monotonic() - start:.0f} s.")
    sys.exit(f"failed: {'; '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
