"""Vectors with the names of their rows, as the options of a job."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._inputs import Content, Input, Vectors, as_word, holds_vectors, is_path, keyed_vectors, source
from ._worker import call

SAMPLE = 64  # the rows of a frame that show what its columns hold


def named(
    vectors: Vectors,
    words: Any,
    options: Mapping[str, Any],
    keys: tuple[str, str] = ("vectors", "words"),
) -> dict[str, Any]:
    """Return the two options that give vectors and their names. `keys` are what they are called."""
    name, words_name = keys
    if vectors is None:
        return {words_name: words}
    rows, own = split(vectors, name, words is not None, options.get("column"))
    if is_path(words) and any(isinstance(word, str) for word in own or ()):
        raise ValueError(f"`{name}` has names of its own; leave out `{words_name}`")
    if isinstance(words, set | frozenset):
        raise TypeError(f"`{words_name}` must have an order, which a set lacks")

    names: Any = words
    if isinstance(words, Mapping):
        names = {"source": f"`{words_name}`", "byID": by_id(words, words_name)}
        check_order(own, names["byID"], keys)
    elif not is_path(words) and (words is not None or own is not None):
        listed = own if words is None else words.tolist() if hasattr(words, "tolist") else words
        listed = [as_word(word, row, words_name) for row, word in enumerate(listed or ())]
        names = {"source": f"`{words_name}`", "list": listed}
        if words is not None and own:
            check_order(own, dict(enumerate(listed)), keys)
    return {name: rows if isinstance(rows, Input) else source(rows, name), words_name: names}


def split(vectors: Vectors, name: str, has_words: bool, column: Any) -> tuple[Any, Any]:
    """Return the rows, and the list of names that they carry, or None."""
    if (keyed := keyed_vectors(vectors)) is not None:
        return vectors, keyed.index_to_key
    if isinstance(vectors, Mapping):
        return vectors, list(vectors)
    if not hasattr(vectors, "iloc") or (vectors.ndim == 1 and not holds_vectors(vectors)):
        return vectors, None
    names = vectors.index.tolist()
    if vectors.ndim == 2:
        found = find_columns(vectors, name, has_words, column)
        first = found["First"] - 1  # the program counts the index as a column
        if found["Word"] > 0:
            names = vectors.iloc[:, found["Word"] - 1].tolist()
        vectors = vectors.iloc[:, first : first + found["Count"]]
        if found["InCell"]:
            vectors = vectors_in_cells(vectors.iloc[:, 0])
    return vectors, None if names == list(range(len(names))) else names


def vectors_in_cells(column: Any) -> Any:
    """Where read_csv has left each vector as text, the program reads it, as it would the file."""
    if not isinstance(column.iloc[0], str):
        return column
    text = Content(
        column.reset_index(drop=True).to_csv(header=["vector"], index_label="id").encode()
    )
    text.key = 0  # only a model has one
    return text


def find_columns(frame: Any, name: str, has_words: bool, column: Any) -> Any:
    """Ask the program, so that a frame is read as its CSV would be."""

    def cell(value: Any) -> str:
        return str(np.asarray(value).tolist() if np.ndim(value) == 1 else value)

    table = {
        "name": f"`{name}`",
        "header": [str(label) for label in (frame.index.name or "", *frame.columns)],
        "rows": [list(map(cell, row)) for row in frame.head(SAMPLE).itertuples(name=None)] or None,
    }
    return call("frame", **table, named=has_words, column=column).value


def by_id(vocabulary: Mapping[Any, Any], name: str) -> dict[int, str]:
    """Take a tokenizer's dict of tokens to ids, or of ids to tokens."""
    is_inverse = any(isinstance(value, str) for value in vocabulary.values())
    names: dict[int, str] = {}
    for key, value in vocabulary.items():
        row, word = (key, value) if is_inverse else (value, key)
        if not str(row).isdecimal():
            raise TypeError(f"`{name}` must give each word its row, not {word!r} to {row!r}")
        if int(row) in names:
            raise ValueError(f"in `{name}`, {names[int(row)]!r} and {word!r} both name row {row}")
        names[int(row)] = as_word(word, row, name)
    return names


def check_order(own: Any, given: dict[int, str], keys: tuple[str, str]) -> None:
    """Refuse names that the vectors give to other rows. New ones, as in lower case, may stand."""
    carried = [os.fsdecode(word) if isinstance(word, bytes) else str(word) for word in own or ()]
    in_carried, in_given = set(carried), set(given.values())
    for row, word in enumerate(carried):
        if given.get(row, word) != word and given[row] in in_carried and word in in_given:
            raise ValueError(
                f"row {row} is {word!r} in `{keys[0]}`, but {given[row]!r} in `{keys[1]}`; "
                f"leave out `{keys[1]}`, or put both in one order"
            )
