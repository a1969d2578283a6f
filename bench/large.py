"""Time `wordeq encode --basis` on more and more of a large text file, beside gensim's load."""

import argparse
import sys
import tempfile
from pathlib import Path

from problems import Run, run_process, run_wordeq

SIZES = (50_000, 100_000, 250_000, 500_000)
GENSIM = """
import json, sys, time
from gensim.models import KeyedVectors
start = time.perf_counter()
loaded = KeyedVectors.load_word2vec_format(sys.argv[1])
print(json.dumps({"words": len(loaded), "seconds": time.perf_counter() - start}))
"""


def print_row(job: str, words: int, seconds: float, megabytes: float) -> None:
    each = 1e6 * seconds / words
    print(f"| {job} | {words:,} | {seconds:.2f} | {each:.1f} | {megabytes:.0f} |", flush=True)


def time_wordeq(job: str, runs: int, program: Path, *arguments: object) -> Run:
    """Print the least time and the most memory of a few runs, and return the fastest."""
    results = [run_wordeq(program, *arguments) for _ in range(runs)]
    best = min(results, key=lambda run: run.seconds)
    if best.report.get("unconverged"):
        raise SystemExit(f"{best.report['unconverged']} codes did not converge")
    print_row(job, best.report["words"], best.seconds, max(run.megabytes for run in results))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordeq", type=Path, help="the program")
    parser.add_argument("vectors", type=Path, help="a word2vec text file of English vectors")
    parser.add_argument("--runs", type=int, default=3, help="of wordeq; the fastest counts")
    args = parser.parse_args()

    print("| Job | Words | Seconds | µs a word | Peak MB |")
    print("|---|---:|---:|---:|---:|")
    # Reading comes first, so that everything after it finds the file in the cache.
    words = time_wordeq("wordeq info", args.runs, args.wordeq, "info", args.vectors).report["words"]
    with tempfile.TemporaryDirectory() as scratch:
        basis, model = Path(scratch) / "basis.npz", Path(scratch) / "model.npz"
        run_wordeq(args.wordeq, "basis", args.vectors, "-o", basis)
        encode = (args.wordeq, "encode", args.vectors, "-o", model, "--backend=cpu")
        for size in (size for size in SIZES if size < words):
            time_wordeq("encode --basis", args.runs, *encode, "--basis", basis, "--limit", size)
        whole = time_wordeq("encode --basis", args.runs, *encode, "--basis", basis)
        time_wordeq("encode, with its basis", args.runs, *encode)

    gensim = run_process(sys.executable, "-c", GENSIM, args.vectors)
    if gensim.report["words"] != words:
        raise SystemExit(f"gensim read {gensim.report['words']} words, and wordeq {words}")
    print_row("gensim, loading only", words, gensim.report["seconds"], gensim.megabytes)
    ratio = gensim.report["seconds"] / whole.seconds
    print(f"\nencode --basis is {ratio:.1f} times as fast as gensim's load")


if __name__ == "__main__":
    main()
