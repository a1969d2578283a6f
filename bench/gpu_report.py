#!/usr/bin/env python3
"""Check and time wordeq's CUDA backend on this machine, and write one report.

It runs in the folder that `make gpu-bundle` builds. It needs NumPy, SciPy, PyTorch and
compute-sanitizer, 20 GB of memory, and 8 GB in the temporary folder. A step that fails does not
stop the others.
"""

import argparse
import atexit
import gzip
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import gpu_tables
import numpy as np
from problems import (
    TOLERANCE,
    Matrix,
    Problem,
    atoms_and_remainders,
    run_wordeq,
    solve_with_wordeq,
    unit,
)

HERE = Path(__file__).resolve().parent
WORDEQ, TESTS, VECTORS = HERE / "wordeq", HERE / "gpu.test", HERE / "en-30k.vec.gz"
CHECKER, GPT2 = HERE / "scripts/check_model.py", HERE / "gpt2.npz"
EMULATED = bool(os.environ.get("EMULATED"))  # by the test driver, which is slow
DEVICE = "cpu" if EMULATED else "cuda"
TOTAL_SECONDS, COMMAND_SECONDS = 450, 150
# Together these launch every kernel, which a rehearsal checks.
SANITIZED_TESTS = "TestTrees|TestParity|TestLargeSupports|TestWithout|TestRefit|TestPursuit"
# A pursuit's mean error may be this much over that of PyTorch's OMP.
EXCESS_ERROR = 0.02
FAULT = "FAULT: "  # a line that starts so fails its step, which goes on


@dataclass(frozen=True)
class Sizes:
    vocabulary: int
    solve: int
    peer: int
    text: int
    array: int
    shrink: int  # the problems with a budget have so many times fewer atoms and signals


CARD = Sizes(30_000, 1_000_000, 30_000, 2_000_000, 3_000_000, shrink=1)
SIZES = Sizes(600, 200, 20, 500, 700, shrink=100) if EMULATED else CARD
DEADLINE = time.monotonic() + TOTAL_SECONDS


def output_of(*command: object, **environment: str) -> str:
    seconds = min(COMMAND_SECONDS, DEADLINE - time.monotonic())
    words = [str(word) for word in command]
    done = subprocess.run(
        words,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=seconds,
        env=os.environ | environment,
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
    lines = output_of(TESTS, "-test.v", "-test.skip=Checker").splitlines()  # a later step runs that
    yield from (line for line in lines if line.startswith("---"))


def encode(folder: Path, name: str, flags: str = "") -> str:
    options = ("--limit", SIZES.vocabulary, "--backend=cuda", *flags.split())
    return output_of(WORDEQ, "encode", VECTORS, "-o", folder / name, *options)


def prepare(folder: Path) -> Iterator[str]:
    """Leaves the vectors, a model of each method and the paper's problem for the later steps."""
    yield encode(folder, "readable.npz")
    yield encode(folder, "paper.npz", "--method=paper")
    yield encode(folder, "topics.npz", "--method=topics")
    output_of(WORDEQ, "convert", VECTORS, "--limit", SIZES.vocabulary, "-o", folder / "vectors.npy")
    atoms, signals = atoms_and_remainders(VECTORS, folder / "paper.npz", SIZES.vocabulary)
    np.save(folder / "atoms.npy", atoms)
    np.save(folder / "signals.npy", np.random.default_rng(0).permutation(signals))


def models(folder: Path) -> Iterator[str]:
    def check(number: int, flags: str) -> str:
        report = encode(folder, f"{number}.npz", flags)
        threads = str(max((os.cpu_count() or 1) // len(cases), 1))
        model = folder / f"{number}.npz"
        verdict = output_of(sys.executable, CHECKER, VECTORS, model, OPENBLAS_NUM_THREADS=threads)
        return f"$ wordeq encode {flags}\n{report}\n{verdict}\n"

    cases = ["", "--refit=false", "--terms=7", "--method=topics"]
    cases += [f"--method=paper {flag}" for flag in ("", "--alpha=0.1", "--solver=dense")]
    with ThreadPoolExecutor(1 if EMULATED else len(cases)) as pool:
        yield from pool.map(check, range(len(cases)), cases)


def benchmark(folder: Path, name: str, rows: int, *flags: str, **environment: str) -> str:
    options = ("-test.run=^$", f"-test.bench={name}", "-problem", folder, "-rows", rows)
    return output_of(TESTS, *options, *flags, *["-test.benchtime=1x"] * EMULATED, **environment)


def rates(text: str) -> Iterator[str]:
    for name, rate in re.findall(r"Benchmark(\S+).* (\S+) signals/s", text):
        yield f"{name:24} {float(rate):12,.0f} words/s"


def solver(folder: Path) -> Iterator[str]:
    for name in ("Solve/cuda", "Solve/cpu/(0|sweep)"):
        yield from rates(benchmark(folder, name, SIZES.solve))
    for title, name, flag in (
        ("The readable method", "Encode", "-model=readable.npz"),
        ("The same with no Gram matrix", "Encode/cuda", "-gram=0"),
        ("Topics", "Encode", "-model=topics.npz"),
    ):
        yield title
        yield from rates(benchmark(folder, name, SIZES.solve, flag))


def cores(folder: Path) -> Iterator[str]:
    """Each count has a process of its own, since -test.cpu misses a benchmark's first run."""
    most = os.cpu_count() or 1
    for count in sorted({min(2**power, most) for power in range(10)}):
        text = benchmark(folder, "Solve/cpu/0.35", SIZES.solve // 10, GOMAXPROCS=str(count))
        yield from (f"{count:3} cores  {line}" for line in rates(text))


def fista_peer(folder: Path) -> Iterator[str]:
    import torch_fista  # here, so that the other steps run without PyTorch

    whole = Problem("basis", np.load(folder / "atoms.npy"), np.load(folder / "signals.npy"), 0.35)
    torch_fista.solve(whole.first(10), DEVICE)  # its first call loads libraries
    for alpha in (0.35, 0.1):
        problem = replace(whole.first(SIZES.peer), alpha=alpha)
        start = time.perf_counter()
        codes, unconverged = torch_fista.solve(problem, DEVICE)
        rate = SIZES.peer / (time.perf_counter() - start)
        yield f"α = {alpha}: {rate:,.0f} words/s, {unconverged} unconverged in float32"
        with tempfile.TemporaryDirectory() as scratch:
            _, ours = solve_with_wordeq(WORDEQ, problem, Path(scratch), "--backend=cuda")
        excess = (problem.objectives(ours) / problem.objectives(codes) - 1).max()
        yield f"wordeq's worst objective over its: {excess:.1e}"
        if not excess <= TOLERANCE:
            raise RuntimeError("that is over the tolerance")


def budget_problems(folder: Path) -> Iterator[tuple[Problem, int]]:
    """Yields each problem with the number of signals to time, for which its own are repeated."""

    def split(name: str, table: Matrix, atoms: int, terms: int) -> Problem:
        atoms //= SIZES.shrink
        signals = table[atoms:][: 5000 // SIZES.shrink]
        return Problem(name, table[:atoms], signals, alpha=0, terms=terms)

    def generated(atoms: int, width: int) -> Problem:
        table = gpu_tables.generate(atoms // SIZES.shrink, 5000 // SIZES.shrink, width)
        return split("generated", table, atoms, 16)

    words = np.load(folder / "vectors.npy")
    words = unit(words - words.mean(0))
    yield split("words", words, 3000, 7), SIZES.solve
    yield split("words", words, 11_500, 7), SIZES.solve
    if GPT2.exists():
        yield split("GPT-2 in four bits", gpu_tables.unpack(GPT2), 45_000, 16), SIZES.solve // 5
    else:
        yield generated(45_000, 768), SIZES.solve // 5
    yield generated(135_000, 4096), SIZES.solve // 20


def compare_pursuits(problem: Problem, rows: int) -> Iterator[str]:
    import torch_omp

    peer = torch_omp.Pursuit(problem.atoms, DEVICE)
    their_error = peer.solve(problem.signals, problem.terms)[-1].mean().item()  # it also warms up
    signals = np.resize(problem.signals, (rows, problem.signals.shape[1]))
    start = time.perf_counter()
    peer.solve(signals, problem.terms)
    theirs = rows / (time.perf_counter() - start)
    peer.close()

    with tempfile.TemporaryDirectory() as scratch:
        run, codes = solve_with_wordeq(WORDEQ, problem, Path(scratch), "--backend=cuda")
        text = benchmark(Path(scratch), "Terms", rows, f"-terms={problem.terms}")
    figures = {name: float(value) for value, name in re.findall(r"(\S+) (s\w*/\w+)", text)}
    ours, error = figures["signals/s"], problem.objectives(codes).mean()
    yield f"{problem}: the whole solve takes {run.seconds:.2f} s, loading {figures['s/load']:.2f} s"
    yield f"  PyTorch OMP {theirs:12,.0f} signals/s, error {their_error:.4f}"
    yield f"  wordeq      {ours:12,.0f} signals/s, error {error:.4f}: {ours / theirs:.1f} times"
    if not error <= (1 + EXCESS_ERROR) * their_error:
        yield FAULT + "wordeq's error is too large"


def budgets(folder: Path) -> Iterator[str]:
    for problem, rows in budget_problems(folder):
        yield from compare_pursuits(problem, rows)


def huge_dimension() -> Iterator[str]:
    """Half precision cannot tell these atoms apart. The card must notice, and the host finish."""
    count = 3000 // SIZES.shrink
    atoms, signals = gpu_tables.with_huge_dimension(10 * count, count, 768)
    problem = Problem("one huge dimension", atoms, signals, alpha=0, terms=8)
    for backend in ("cuda", "cpu"):
        with tempfile.TemporaryDirectory() as scratch:
            run, codes = solve_with_wordeq(WORDEQ, problem, Path(scratch), "--backend", backend)
        found = np.count_nonzero(codes.indices // 3 == codes.tocoo().row)
        yield f"{backend}: {found} of {3 * count} true terms in {codes.nnz}, {run.seconds:.2f} s"
        if found < 3 * count:
            yield FAULT + "true terms are missing"


def whole_encode(title: str, large: Path, *flags: object) -> str:
    run = run_wordeq(WORDEQ, "encode", large, "-o", large.with_name("large.npz"), *flags)
    return f"{title}: {run.seconds:.2f} s, {run.megabytes:,.0f} MB\n  {run.report}"


def text_file() -> Iterator[str]:
    """The real rows come first, and then their numbers again under new names."""
    with gzip.open(VECTORS) as real:
        lines = list(islice(real, 1, min(SIZES.vocabulary, SIZES.text) + 1))
    numbers = islice(cycle([line[line.index(b" ") :] for line in lines]), SIZES.text - len(lines))
    with tempfile.TemporaryDirectory() as scratch:
        large = Path(scratch) / "large.vec"
        with large.open("wb") as file:
            file.writelines(lines)
            file.writelines(b"row_%d%s" % pair for pair in enumerate(numbers))
        for backend in ("cuda", "cpu"):
            yield whole_encode(backend, large, "--method=paper", "--backend", backend)


def array_file(folder: Path) -> Iterator[str]:
    """Rows with no names bar no atom, so those that are atoms, and would be easy, are left out."""
    words, vectors = np.load(folder / "paper.npz")["words.txt"], np.load(folder / "vectors.npy")
    for method in ("paper", "readable", "topics"):
        basis = folder / f"{method}.npz"
        atoms = set(np.load(basis)["labels.txt"].splitlines())
        others = vectors[[word not in atoms for word in words.splitlines()]]
        with tempfile.TemporaryDirectory() as scratch:
            large = Path(scratch) / "large.npy"
            np.save(large, np.resize(others, (SIZES.array, others.shape[1])))
            for _ in range(2):
                yield whole_encode(method, large, "--basis", basis, "--backend=cuda")


def sanitize(kernels: list[str], tool: str) -> str:
    # Only our own kernels. wordeq checks each call's result itself.
    ours = ("--kernel-name", f"regex=^({'|'.join(kernels)})$", "--report-api-errors=no")
    tests = (TESTS, f"-test.run={SANITIZED_TESTS}", f"-pedantic={tool == 'racecheck'}")
    text = output_of("compute-sanitizer", "--tool", tool, "--error-exitcode=1", *ours, *tests)
    return f"{tool}: {text.splitlines()[-1]}"


def sanitizer() -> Iterator[str]:
    kernels = (HERE / "kernels.txt").read_text().split()
    yield f"on {', '.join(kernels)}"
    if EMULATED:
        trace = output_of(
            TESTS, f"-test.run={SANITIZED_TESTS}", "-pedantic=True", EMULATED_TRACE="1"
        )
        yield "not run: it needs a card"
        yield from (
            f"{FAULT}no test launches {name}" for name in kernels if f" {name}," not in trace
        )
        return
    with ThreadPoolExecutor(3) as pool:
        yield from pool.map(partial(sanitize, kernels), ("memcheck", "synccheck", "racecheck"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--report", type=Path, default="report.md")
    with tarfile.open(HERE / "programs.tar.xz") as programs:
        programs.extractall(HERE, filter="data")
    for program in (WORDEQ, TESTS):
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
            "Whole encodes": partial(prepare, folder),
            "Models, checked in float64": partial(models, folder),
            "compute-sanitizer": sanitizer,
            "Lassos, host memory to host memory": partial(solver, folder),
            "Term budgets, host memory to host memory": partial(budgets, folder),
            "A budget on atoms with one huge dimension": huge_dimension,
            f"From .npy of {SIZES.array:,} rows to a model": partial(array_file, folder),
            "PyTorch FISTA": partial(fista_peer, folder),
            f"From a text file of {SIZES.text:,} words to a model": text_file,
            "CPU backend, by cores": partial(cores, folder),
        }
        write(f"# wordeq {'under emulation: the times mean nothing' if EMULATED else 'on a GPU'}")
        for title, step in steps.items():
            start = time.monotonic()
            write(f"\n## {title}\n\n```")
            try:
                if start > DEADLINE:
                    raise TimeoutError(f"the report has taken {TOTAL_SECONDS} s")
                for line in step():
                    write(line)
                    if line.startswith(FAULT):
                        failed.append(title)
            except (Exception, SystemExit):
                failed.append(title)
                write(traceback.format_exc(limit=-1))
            verdict = "FAILED" if title in failed else "Done"
            write(f"```\n\n{verdict} in {time.monotonic() - start:.0f} s.")
    sys.exit(f"failed: {'; '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
