"""The features of texts, and what sets groups of them apart."""

import os
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from ._inputs import Content, Input, Path, is_path
from ._model import Model, load
from ._results import Table
from ._worker import call

Models = Model | Path | Sequence[Model | Path]


def contrast(
    model: Models,
    texts: Iterable[str] | Path | None = None,
    labels: Iterable[Hashable] | Path | None = None,
    **options: Any,
) -> Table:
    """Find the dimensions that set each group of texts apart, by more than shuffled labels would.

    Parameters
    ----------
    model : a model or its path, or a list of them. One of `method="topics"` finds the most
    texts : the texts, or the path of a file of labelled texts, which may be of any size.
        Without any, the model's own rows are compared, such as explained sentences
    labels : one for each text, or for each row of the model
    options : the flags of `wordeq contrast`, such as `plot="findings.svg"` or `label_column`

    Returns
    -------
    A row for each finding, the strongest of a group first, or none if nothing beats chance. It has
    `group`, `rows` (the group's size), `label`, `score`, `p`, `mean`, `others`, `words` and
    `examples`.

    >>> texts = ["a storm at sea"] * 20 + ["a piano at home"] * 20
    >>> found = contrast("en.npz", texts, [1] * 20 + [2] * 20)
    >>> sorted(row["label"] for row in found if row["group"] == 1)
    ['sea', 'storm']
    """
    names: dict[Hashable, str] = {}
    given: Path | list[str] | None = None
    if labels is None or is_path(labels):
        given = labels
    else:
        listed = as_list(labels, "labels")
        given = [names.setdefault(label, label_name(label, i)) for i, label in enumerate(listed)]
    source: Path | Input | None = None
    if texts is None or is_path(texts):
        source = texts
    elif not isinstance(given, list):
        raise TypeError("`labels` must be a list with a label for each of `texts`")
    elif len(texts := as_list(texts, "texts")) != len(given):
        raise ValueError(f"there are {len(texts)} texts and {len(given)} labels: each needs one")
    else:
        source = packed(texts, "texts")
    if given == []:
        raise ValueError("`labels` is empty, so there is nothing to compare")
    answer = call("contrast", **request(loaded(model)), texts=source, labels=given, **options)
    originals = {name: label for label, name in names.items()}
    rows = (
        {"group": originals.get(group["group"], group["group"]), "rows": group["rows"], **finding}
        for group in answer.value
        for finding in group["findings"]
    )
    return Table(rows, answer.text)


def loaded(models: Models) -> list[Model]:
    items = models if isinstance(models, list | tuple) else [models]
    if not items or not all(isinstance(item, Model) or is_path(item) for item in items):
        raise TypeError("expected a `Model` or the path of one, or a list of those")
    return [item if isinstance(item, Model) else load(item) for item in items]  # type: ignore[arg-type]


def request(models: list[Model]) -> dict[str, Any]:
    return {"model": models[0]._file, "with": [model._file for model in models[1:]] or None}


def as_list(values: Any, name: str) -> list[Any]:
    """Iterating over a string would give its letters, and over a frame the names of its columns."""
    if isinstance(values, str | bytes | os.PathLike):
        raise ValueError(f"`{name}` must be a list, not one {type(values).__name__}")
    if getattr(values, "ndim", 1) != 1:
        raise ValueError(f"`{name}` must be one column, not the shape {tuple(values.shape)}")
    return list(values.tolist() if hasattr(values, "tolist") else values)


def label_name(label: Hashable, row: int) -> str:
    if label is None or (not isinstance(label, str) and str(label) in ("nan", "<NA>", "NaT")):
        raise ValueError(f"`labels`: that of row {row} is missing; leave out the rows with none")
    return str(label)


def packed(texts: list[Any], name: str) -> Input:
    """Return texts as the program reads them: each ends with the byte 255, which UTF-8 lacks."""
    parts = []
    for row, text in enumerate(texts):
        if isinstance(text, bytes):
            parts.append(text.replace(b"\xff", b"?"))
        elif isinstance(text, str):
            parts.append(text.encode(errors="replace"))
        else:
            advice = '; pandas reads an empty cell so, and `fillna("")` mends that'
            missing = text is None or str(text) in ("nan", "<NA>")
            raise ValueError(f"`{name}`: row {row} is {text!r:.40}, not a text{advice * missing}")
    content = Content(b"\xff".join([*parts, b""]))
    content.key = 0  # so that the program keeps nothing of it
    return content
