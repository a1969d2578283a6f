"""The jobs that start from vectors."""

import os
import pathlib
from collections.abc import Iterable
from typing import Any

from ._inputs import Path, Vectors
from ._model import Model
from ._results import Table
from ._vectors import named
from ._worker import call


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

    Terms that only cancel another, or do no better than chance, are left out. `model[i]` is the
    equation of row i, and `model[i].nearest` its nearest atoms.

    Parameters
    ----------
    vectors : (n_rows, width) or one vector, in any form that `encode` takes
    atoms : (n_atoms, width), in any such form, or a `Model`. A decoder's folder means its output
        table with the last norm folded in, and signed terms
    names : the name of each atom, unless the atoms carry their own
    words : the name of each row of `vectors`, if you like
    options : the flags of `wordeq explain`: `terms=8`, `alpha`, `signed`, `centre` and others

    >>> import numpy as np
    >>> atoms = np.random.default_rng(0).normal(size=(500, 100))
    >>> names = [f"atom{i}" for i in range(500)]
    >>> [label for label, _ in explain(2 * atoms[7] + atoms[42], atoms, names)[0].terms[:2]]
    ['atom7', 'atom42']
    """
    if isinstance(atoms, Model):
        if names is not None:
            raise ValueError("`names` is for vectors, and `atoms` is a model")
        options["atoms"] = atoms
    else:
        options |= named(atoms, names, options, ("atoms", "names"))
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
    answer = call("sweep", **request(vectors, words, options))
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
    return Model._make(command, request(vectors, words, options))


def request(vectors: Vectors, words: Any, options: dict[str, Any]) -> dict[str, Any]:
    if vectors is None:
        raise TypeError("`vectors` cannot be None")
    contents = {name: content(name, value) for name, value in options.items()}
    return contents | named(vectors, words, options)


def content(name: str, value: Any) -> Any:
    """Return a model or a dict in the shape that its option takes, and anything else as it is."""
    if isinstance(value, Model):
        return value._file
    if name == "pos" and hasattr(value, "items"):
        return [(str(word), tag) for word, tag in value.items()]  # whose order is kept
    if name == "lemmas" and not (value is None or isinstance(value, (str, bytes, os.PathLike))):
        return lemmas(value)
    if name == "axes" and hasattr(value, "items"):
        return [axis(*item) for item in value.items()]
    return value


def lemmas(value: Any) -> list[dict[str, str]]:
    """Take a dict from forms to lemmas, a data frame, or tuples of a form, a lemma and a name."""
    roles = ["form", "lemma", "name"]
    if hasattr(value, "itertuples"):
        if "form" not in value or "lemma" not in value:
            raise TypeError("a frame of `lemmas` needs the columns form, lemma and perhaps name")
        value = value.reindex(columns=roles).fillna("").itertuples(index=False)
    lines = list(value.items() if hasattr(value, "items") else value)
    if any(isinstance(line, str) or len(line) not in (2, 3) for line in lines):
        raise TypeError("each of `lemmas` must be a form, its lemma and perhaps a name")
    return [dict(zip(roles, line, strict=False)) for line in lines]


def axis(name: str, items: Iterable[str | tuple[str, str]]) -> dict[str, Any]:
    groups = [[item] if isinstance(item, str) else list(item) for item in items]
    sizes = list(map(len, groups))
    if isinstance(items, str) or set(sizes) not in ({1}, {2}):
        raise TypeError(f"in `axes`, {name} must have a list of words, or of pairs of words")
    if isinstance(items, tuple) and sizes == [1, 1]:
        raise TypeError(
            f"in `axes`, write {name} as [{items}] for a pair, or {list(items)} for a group"
        )
    low = {"from": [pair[0] for pair in groups]} if sizes[0] == 2 else {}
    return {"name": name.upper(), "to": [group[-1] for group in groups], **low}
