"""The jobs that start from vectors."""

import csv
import io
import itertools
import pathlib
import re
from collections.abc import Iterable
from typing import Any

from ._inputs import Content, Path, Vectors, row_names, source
from ._model import Model
from ._results import Table
from ._worker import Answer, call

OUTPUT = "`model`"


def encode(vectors: Vectors, words: Iterable[str] | Path | None = None, **options: Any) -> Model:
    """Build a basis from the most frequent words, and give every word its equation.

    Parameters
    ----------
    vectors : an array or a tensor of shape (n_words, width); a frame whose index is the words;
        gensim's KeyedVectors; a dict of vectors; or the path of a vector file or a model's folder
    words : the name of each row, or their file. Without any, rows go by their numbers
    options : the flags of `wordeq encode`, such as `alpha=0.2`, `terms=5`, `method="paper"`,
        `only=["cat", "dog"]` or `basis=model`; and `progress`

    >>> model = encode("en.vec", only=["hurricane", "piano"])
    >>> len(model), "storm" in dict(model["hurricane"].terms)
    (2, True)
    """
    return make_model("encode", vectors, words, options)


def explain(
    vectors: Vectors,
    atoms: Vectors | Model,
    names: Iterable[str] | Path | None = None,
    *,
    words: Iterable[str] | Path | None = None,
    **options: Any,
) -> Model:
    """Write any vectors, such as directions, neurons or sentences, as sums of named atoms.

    Terms that do no better than chance are left out. `model[i]` is the equation of row i.

    Parameters
    ----------
    vectors : (n_rows, width) or one vector, in any form that `encode` takes
    atoms : (n_atoms, width), in any such form, or a `Model`
    names : the name of each atom, unless the atoms carry their own
    words : the name of each row of `vectors`, if you like
    options : the flags of `wordeq explain`: `terms=8`, `signed`, `centre` and others

    >>> import numpy as np
    >>> atoms = np.random.default_rng(0).normal(size=(500, 100))
    >>> names = [f"atom{i}" for i in range(500)]
    >>> [label for label, _ in explain(2 * atoms[7] + atoms[42], atoms, names)[0].terms[:2]]
    ['atom7', 'atom42']
    """
    options["names"] = names if isinstance(atoms, Model) else row_names(atoms, names, "names")
    options["atoms"] = atoms if isinstance(atoms, Model) else source(atoms, "atoms")
    return make_model("explain", vectors, words, options)


def sweep(vectors: Vectors, words: Iterable[str] | Path | None = None, **options: Any) -> Table:
    """Encode at many α, for the curve of error against terms.

    Parameters
    ----------
    vectors, words : as for `encode`
    options : the flags of `wordeq sweep`, such as `alphas=[0.2, 0.4]`, `sample=1000`,
        `methods=["readable", "paper"]` or `eval=["questions-words.txt"]`; and `progress`

    Returns
    -------
    A row for each method and α. A score's column has the name of its set's file.

    >>> high, low = sweep("en.vec", alphas=[0.2, 0.4], sample=100)
    >>> high["alpha"], high["terms"] < low["terms"], high["error"] > low["error"]
    (0.4, True, True)
    """
    answer = run("sweep", vectors, words, options)
    for row in answer.value:
        for score in row.pop("scores", []):
            name = pathlib.Path(score["set"]).name
            row[score["set"] if name in row else name] = score.get(
                "accuracy", score.get("spearman")
            )
    return Table(answer.value, answer.text)


def make_model(command: str, vectors: Vectors, words: Any, options: dict[str, Any]) -> Model:
    for name, method in {"output": "save", "best": "best"}.items():
        if name in options:
            raise TypeError(f"there is no parameter `{name}`; call the model's method {method}")
    answer = run(command, vectors, words, {**options, "output": OUTPUT}, OUTPUT)
    return Model(answer.outputs[OUTPUT].getvalue())


def run(
    command: str, vectors: Vectors, words: Any, options: dict[str, Any], *outputs: str
) -> Answer:
    options = {name: as_file(name, value) for name, value in options.items()}
    options["words"] = row_names(vectors, words)
    return call(command, {"vectors": source(vectors, "vectors")}, options, outputs)


def as_file(name: str, value: Any) -> Any:
    """Return a model or a mapping as the file that its flag takes, and anything else as it is."""
    if isinstance(value, Model):
        return value._file
    if name not in ("frequencies", "pos", "axes") or not hasattr(value, "items"):
        return value
    if name == "axes":
        return Content("".join(axis_line(*axis) for axis in value.items()).encode())
    text = io.StringIO()
    header = ("word", "tag" if name == "pos" else "count")
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([header, *value.items()])
    return Content(text.getvalue().encode())


def axis_line(name: str, items: Iterable[str | tuple[str, str]]) -> str:
    groups = [[item] if isinstance(item, str) else list(item) for item in items]
    if isinstance(items, str) or any(len(group) > 2 for group in groups):
        raise TypeError(f"in `axes`, {name} must have a list of words, or of pairs of words")
    if isinstance(items, tuple) and list(map(len, groups)) == [1, 1]:
        raise TypeError(
            f"in `axes`, write {name} as [{items}] for a pair, or {list(items)} for a group"
        )
    for word in itertools.chain([name], *groups):
        if re.search(r'[\s,;|":]', word):
            raise ValueError(f"in `axes`, a word cannot hold a space or a separator: {word!r}")
    return f"{name}: {' '.join(map(':'.join, groups))}\n"
