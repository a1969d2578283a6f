"""Compare the methods, and plain lists of nearest neighbours, in OUT/methods.md."""

import json
import zipfile
from pathlib import Path

import numpy as np
import snowballstemmer
from paper import ANALOGIES, TEXTS, WORDS, Program, common_arguments, table

METHODS = ("--method readable", "--terms 7", "--method paper", "--select cover --terms 7")
NEIGHBOURS = 5
BLOCK = 1000  # words to a product


def write_neighbours(readable: Path, dense: Path, path: Path) -> None:
    """Write a model whose codes list each word's nearest lemmas that lack its stem, by cosine."""
    model, stemmer = np.load(readable), snowballstemmer.stemmer("english")
    words, labels = (
        np.array(stemmer.stemWords(model[name].decode().lower().split("\n")[:-1]))
        for name in ("words.txt", "labels.txt")
    )
    _, stems = np.unique(np.r_[words, labels], return_inverse=True)
    word_stems, label_stems = stems[: len(words)], stems[len(words) :]
    vectors, atoms = np.load(dense) - model["mean"], model["atoms"]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    columns, weights = [], []
    for start in range(0, len(words), BLOCK):
        cosines = vectors[start : start + BLOCK] @ atoms.T
        cosines[:, : json.loads(model["meta.json"])["axes"]] = -1
        cosines[word_stems[start : start + BLOCK, None] == label_stems] = -1
        columns.append(np.sort(np.argpartition(-cosines, NEIGHBOURS)[:, :NEIGHBOURS]))
        weights.append(np.take_along_axis(cosines, columns[-1], axis=1))
    codes = {
        "data.npy": np.concatenate(weights).ravel(),
        "indices.npy": np.concatenate(columns).ravel().astype(np.int32),
        "indptr.npy": NEIGHBOURS * np.arange(len(words) + 1),
    }
    with zipfile.ZipFile(readable) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            with target.open(name, "w") as member:
                if name in codes:
                    np.save(member, codes[name])
                else:
                    member.write(source.read(name))


def guess_table(wordeq: Program, models: dict[str, Path], judge: Path) -> str:
    rows = []
    for name, model in models.items():
        score = wordeq("eval", "guess", model, judge)
        rows.append([name, *(f"{score[key]:.3f}" for key in ("first", "top_ten", "related"))])
    return table(f"Judged by {judge.name}", ["Method", "First", "Top ten", "Related"], rows)


def fit_table(wordeq: Program, models: dict[str, Path], judge: Path, data: Path) -> str:
    rows = []
    for name, model in models.items():
        score = wordeq("eval", "guess", model, judge)
        figures = [score[key] for key in ("error", "form_precision", "form_recall")]
        for space in ("rebuilt", "sparse"):
            [analogy] = wordeq("eval", "analogy", model, data / ANALOGIES, "--space", space)
            figures.append(analogy["accuracy"])
        for train, test in TEXTS:
            files = ["--train", data / train, "--test", data / test]
            [texts] = wordeq("eval", "classify", model, *files, "--space", "sparse")
            figures.append(texts["accuracy"])
        rows.append([name, f"{score['terms']:.1f}", *(f"{figure:.3f}" for figure in figures)])
    header = "Method|Terms|Squared error|Form precision|Form recall|Analogy, rebuilt|Analogy, codes"
    return table("Fit, grammar and tasks", [*header.split("|"), "IMDB", "TREC"], rows)


def main() -> None:
    parser = common_arguments(__doc__)
    parser.add_argument("judges", type=Path, nargs="+", help="embeddings that were trained apart")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    wordeq, dense = Program(args.wordeq.resolve()), args.out / "top.npy"
    wordeq("convert", args.vectors, "-o", dense, "--limit", WORDS, "--escape")

    models = {}
    for k, flags in enumerate(METHODS):
        models[f"`{flags}`"] = model = args.out / f"method-{k}.npz"
        wordeq("encode", args.vectors, "-o", model, "--limit", WORDS, *flags.split())
    neighbours = args.out / "neighbours.npz"
    write_neighbours(args.out / "method-0.npz", dense, neighbours)
    listed = models | {"Five nearest neighbours": neighbours}
    parts = [guess_table(wordeq, listed, judge) for judge in args.judges]
    parts.append(fit_table(wordeq, models, args.judges[0], args.data))
    (args.out / "methods.md").write_text("\n".join(parts), encoding="utf-8")
    print(args.out / "methods.md")


if __name__ == "__main__":
    main()
