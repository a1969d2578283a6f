"""Make the paper's Tables 1 and 2 and the proxy for its Table 3, in OUT/tables.md, and Figure 1."""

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
        method = ("--method", "paper") if command == "encode" else ()
        wordeq(command, dense, "-o", model, "--alpha", alpha, *method)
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


def options_table(wordeq: Program, vectors: Path, data: Path, out: Path) -> str:
    """The words after the top ones, if the file has any, played no part in the basis."""
    rows, dense, model, later = [], out / "dense.bin", out / "option.npz", out / "later.txt"
    wordeq("convert", vectors, "-o", out / "more.npy", "--limit", 2 * WORDS, "--escape")
    names = (out / "more.npy.words.txt").read_bytes().splitlines(keepends=True)[WORDS:]
    later.write_bytes(b"".join(names))
    for select, *flags in (
        r.split() for r in ("paper", "cover", "cover --refit", "cover --terms 7")
    ):
        ours = wordeq("encode", dense, "-o", model, "--select", select, *flags)
        [score] = wordeq("eval", "analogy", model, data / ANALOGIES, "--space=rebuilt")
        row = [f"{ours['mean_terms']:.1f}", f"{ours['mean_error']:.3f}", f"{score['accuracy']:.3f}"]
        if names:
            reuse = ("--basis", model, "--only", later, "--limit", 2 * WORDS, *flags)
            row.append(
                f"{wordeq('encode', vectors, '-o', out / 'later.npz', *reuse)['mean_error']:.3f}"
            )
        rows.append([f"`{' '.join(['--select', select, *flags])}`", *row])
    header = ["Flags", "Word terms", "Squared error", "Analogy, rebuilt", "Error on the next words"]
    return table("Beyond the paper", header[: len(rows[0])], rows)


def figure(wordeq: Program, out: Path) -> None:
    curves = (
        "--methods",
        "paper,cover,cover+refit,learn",
        "--alphas",
        "0.1,0.15,0.2,0.25,0.35,0.5",
    )
    wordeq(
        "sweep",
        out / "dense.bin",
        *curves,
        "-o",
        out / "figure1.csv",
        "--plot",
        out / "figure1.svg",
    )


def common_arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("wordeq", type=Path, help="the program")
    parser.add_argument("vectors", type=Path, help="English vectors, the most frequent first")
    parser.add_argument("data", type=Path, help="the folder that docs/evaluation.md describes")
    parser.add_argument("out", type=Path, help="a folder for the tables and the models")
    return parser


def main() -> None:
    parser = common_arguments(__doc__)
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
        options_table(wordeq, args.vectors, args.data, args.out),
    ]
    (args.out / "tables.md").write_text("\n".join(parts), encoding="utf-8")
    figure(wordeq, args.out)
    print(args.out / "tables.md")


if __name__ == "__main__":
    main()
