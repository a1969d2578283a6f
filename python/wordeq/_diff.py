"""What changed between two embeddings."""

from collections.abc import Iterable, Iterator
from typing import Any

from ._inputs import Path, Vectors
from ._model import Model
from ._results import Table, terms
from ._vectors import named
from ._worker import call


class Changes(Table):
    """A row for each word, the most changed first: `word`, `cosine`, `score` and `terms`.

    Attributes
    ----------
    shared : how many words both embeddings have
    cosine, shuffled : their mean cosine once aligned, and what it is with the words shuffled
    topics : a `Table` of the topics that moved most: `label`, `moved`, `gained` and `lost`
    """

    shared: int
    cosine: float
    shuffled: float
    topics: Table


def diff(
    before: Vectors | Model,
    after: Vectors | Model,
    words: Iterable[str] | Path | None = None,
    **options: Any,
) -> Changes:
    """List the words that changed most between two embeddings, with the topics gained and lost.

    Parameters
    ----------
    before, after : vectors in any form that `encode` takes, or models. Their widths and
        vocabularies may differ
    words : the name of each row of both. `before_words` and `after_words` name one alone
    options : the flags of `wordeq diff`, such as `n=100` or `only=["cloud"]`; and `progress`

    >>> import wordeq
    >>> model = wordeq.load("en.npz")
    >>> before, row = model.codes @ model.atoms, model.words.index
    >>> after = before.copy()
    >>> after[row("piano")] += after[row("hurricane")]
    >>> change = diff(before, after, model.words)[0]
    >>> change["word"], "storm" in max(change["terms"], key=lambda term: term.weight).label
    ('piano', True)
    """
    if isinstance(words, Iterator):  # both sides read it
        words = list(words)
    for name, vectors in {"before": before, "after": after}.items():
        own = options.pop(f"{name}_words", None)
        if isinstance(vectors, Model):
            options[name] = vectors._file
        else:
            options |= named(
                vectors, words if own is None else own, options, (name, f"{name}_words")
            )
    answer = call("diff", **options)
    rows = ({**row, "terms": terms(row["terms"])} for row in answer.value["words"])
    changes, summary = Changes(rows, answer.text), answer.value["summary"]
    changes.shared, changes.cosine, changes.shuffled = (
        summary["shared"],
        summary["cosine"],
        summary["shuffled"],
    )
    changes.topics = Table(summary["topics"], answer.value["topics_text"])
    return changes
