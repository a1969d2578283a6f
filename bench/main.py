"""Time wordeq beside its peers, on the same problems and the same cores, and print one table."""

import os

# SPAMS runs its own threads, and is 30 times slower if OpenBLAS runs more inside them.
# scikit-learn, on products this small, also loses more to those threads than it gains.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
for setting in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(setting, None)

import argparse
import tempfile
from pathlib import Path

from table import HEADING, Bench
from threadpoolctl import threadpool_info

# SPAMS's own OpenBLAS is from 2021, and runs at half speed on processors that it does not know.
for library in threadpool_info():
    if library["internal_api"] == "openblas":
        os.environ["OPENBLAS_CORETYPE"] = library["architecture"]

import evals
import explaining
import jobs
import package
import solving

PARTS = {
    "solve": solving.headline,
    "readable": solving.readable,
    "terms": solving.budgets,
    "gpt2": solving.gpt2,
    "generated": solving.generated,
    "corners": solving.corners,
    "encode": jobs.encode,
    "large": jobs.large,
    "learn": solving.learn,
    "sweep": jobs.sweep,
    "eval": evals.evaluations,
    "forest": jobs.forest,
    "explain": explaining.neurons,
    "look": jobs.look,
    "python": package.compare,
    "texts": package.texts,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordeq", type=Path, help="the program")
    parser.add_argument("vectors", type=Path, help="a text file of 30,000 or more English vectors")
    usual = [part for part in PARTS if part != "generated"]  # which needs 8 GB
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=usual)
    parser.add_argument("--data", type=Path, help="the folder of evaluation sets and the corpus")
    parser.add_argument("--large", type=Path, help="a text file of half a million vectors or more")
    parser.add_argument("--matrices", type=Path, nargs="*", default=[], help="more .npy embeddings")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--runs", type=int, default=3, help="the fastest counts")
    args = parser.parse_args()

    os.environ["GOMAXPROCS"] = str(args.threads)
    print(HEADING)
    with tempfile.TemporaryDirectory() as folder:
        inputs = (args.vectors, args.data, args.large, args.matrices)
        bench = Bench(args.wordeq, *inputs, Path(folder), args.threads, args.runs)
        for part in args.parts:
            for line in PARTS[part](bench):
                print(line, flush=True)


if __name__ == "__main__":
    main()
