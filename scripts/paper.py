"""Make the paper's Tables 1 and 2, and the proxy for its Table 3, as Markdown in OUT/tables.md."""

import argparse
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

WORDS = 30_000
QUESTIONS = 1000
ANALOGIES = "analogy/questions-words.txt"
TEXTS = (
    ("classification/imdb/train.tsv.gz", "classification/imdb/test.tsv.gz"),
    ("classification/trec/train_5500.label", "classification/trec/TREC_10.label"),
)

# What the paper reports for each space: Table 1, Table 2 and, where it asked people, Table 3.
PAPER = {
    "dense": ("300 0.88 0.85 0.94", "85.35 84.2", "0.31"),
    "learned": ("136 0.65 0.60 0.73", "85.54 84.4", "0.77"),
    "sparse, α = 0.1": ("127 0.50 0.46 0.59", "87.51 86.2", ""),
    "rebuilt, α = 0.1": ("300 0.83 0.80 0.88", "85.08 81.4", ""),
    "sparse, α = 0.35": ("20 0.20 0.22 0.15", "86.46 84.0", "0.80"),
    "rebuilt, α = 0.35": ("300 0.33 0.38 0.25", "83.00 75.8", ""),
}
HINTED, PAPER_HINTED = "sparse, α = 0.35", "0.84"


@dataclass(frozen=True)
class Program:
    path: Path

    def __call__(self, *arguments: object) -> Any:
        words = [str(argument) for argument in arguments]
        print("wordeq", *words, file=sys.stderr, flush=True)
        done = subprocess.run([self.path, *words, "--json"], stdout=subprocess.PIPE, check=False)
        if done.returncode != 0:
            raise SystemExit(done.returncode)
        return json.loads(done.stdout)


@dataclass(frozen=True)
class Space:
    name: str
    nonzeros: float
    source: tuple[object, ...]  # the operand and flags that choose it


def make_spaces(wordeq: Program, vectors: Path, out: Path) -> list[Space]:
    dense = out / "dense.bin"
    width = wordeq("convert", vectors, "-o", dense, "--limit", WORDS)["width"]

    def sparse(name: str, command: str, alpha: float) -> Space:
        model = out / f"{command}-{alpha}.npz"
        wordeq(command, dense, "-o", model, "--alpha", alpha)
        info = wordeq("info", model)
        return Space(name, info["nonzeros"] / info["words"], (model,))

    spaces = [Space("dense", width, (dense, "--centre")), sparse("learned", "learn", 0.1)]
    for alpha in (0.1, 0.35):
        codes = sparse(f"sparse, α = {alpha}", "encode", alpha)
        spaces += [codes, Space(f"rebuilt, α = {alpha}", width, (*codes.source, "--space=rebuilt"))]
    return spaces


def table(title: str, header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def beside(ours: list[str], paper: str) -> list[str]:
    return [f"{mine} ({theirs})" for mine, theirs in zip(ours, paper.split(), strict=True)]


def analogy_table(wordeq: Program, spaces: list[Space], data: Path) -> str:
    rows = []
    for space in spaces:
        [score] = wordeq("eval", "analogy", *space.source, data / ANALOGIES)
        parts = [f"{score[part]:.3f}" for part in ("accuracy", "grammatical", "semantic")]
        rows.append([space.name, *beside([f"{space.nonzeros:.0f}", *parts], PAPER[space.name][0])])
    title = f"Table 1: analogies, on {score['covered']:,} of {score['total']:,} questions"
    return table(title, ["Space", "Nonzeros", "Total", "Grammatical", "Semantic"], rows)


def classification_table(wordeq: Program, spaces: list[Space], data: Path) -> str:
    rows = []
    for space in spaces:
        ours = []
        for train, test in TEXTS:
            files = ("--train", data / train, "--test", data / test)
            [score] = wordeq("eval", "classify", *space.source, *files)
            ours.append(f"{100 * score['accuracy']:.1f}")
        rows.append([space.name, *beside(ours, PAPER[space.name][1])])
    return table("Table 2: classification, in percent", ["Space", "IMDB", "TREC"], rows)


def intrusion_table(wordeq: Program, spaces: list[Space], judge: Path, out: Path) -> str:
    def row(name: str, people: str, *source: object) -> list[str]:
        questions = out / "intrusion.csv"
        wordeq("intrusion", "make", *source, "-o", questions, "-n", QUESTIONS)
        grade = wordeq("intrusion", "score", questions, "--proxy", judge)
        proxy = f"{grade['accuracy']:.2f}", "{:.2f} to {:.2f}".format(*grade["interval"])
        return [name, str(grade["covered"]), *proxy, f"({people})"]

    rows = [row(s.name, PAPER[s.name][2], *s.source) for s in spaces if PAPER[s.name][2]]
    [hinted] = (space for space in spaces if space.name == HINTED)
    rows.append(row(f"{HINTED}, with hints", PAPER_HINTED, *hinted.source, "--hints"))
    header = ["Space", "Questions", "Proxy accuracy", "95% interval", "The paper's people"]
    return table("Proxy for Table 3: word intrusion, answered by a second embedding", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordeq", type=Path, help="the program")
    parser.add_argument("vectors", type=Path, help="English vectors, the most frequent first")
    parser.add_argument("data", type=Path, help="the folder that docs/evaluation.md describes")
    parser.add_argument("out", type=Path, help="a folder for the tables and the models")
    parser.add_argument(
        "--judge", type=Path, help="the proxy's embedding; by default, a forest of DATA/corpus"
    )
    args = parser.parse_args()
    for path in (args.vectors, args.data / ANALOGIES, *(args.data / f for t in TEXTS for f in t)):
        if not path.exists():
            parser.error(f"there is no {path}; docs/evaluation.md says where to get the data")
    corpora = sorted(args.data.glob("corpus/*.txt*"))
    if not (args.judge.exists() if args.judge else corpora):
        parser.error(f"name a --judge that exists, or put a .txt file in {args.data / 'corpus'}")

    args.out.mkdir(parents=True, exist_ok=True)
    wordeq, judge = Program(args.wordeq.resolve()), args.judge or args.out / "judge.npz"
    if not args.judge:
        wordeq("forest", corpora[0], "-o", judge, "--trees", 4)
    spaces = make_spaces(wordeq, args.vectors, args.out)
    parts = [
        f"Measured on {args.vectors.name}. In brackets are the paper's figures, for its vectors.\n",
        analogy_table(wordeq, spaces, args.data),
        classification_table(wordeq, spaces, args.data),
        intrusion_table(wordeq, spaces, judge, args.out),
    ]
    (args.out / "tables.md").write_text("\n".join(parts), encoding="utf-8")
    print(args.out / "tables.md")


if __name__ == "__main__":
    main()
