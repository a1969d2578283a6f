"""What a model answers. Each prints as its command does, and shows as bars in a notebook."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from . import _html

Item = TypeVar("Item")


class Term(NamedTuple):
    """A part of an equation, or of a cosine."""

    label: str
    weight: float


class Use(NamedTuple):
    """A word's weight on a dimension."""

    word: str
    weight: float


class _WordAndCosine(NamedTuple):
    word: str
    cosine: float


class Neighbour(_WordAndCosine):
    """A pair of a word and a cosine, as in gensim, that also knows why the word is near.

    `shared` has the word's terms that the query has too. If raw vectors were compared, `terms` and
    `remainder` split the cosine as in a `Comparison`, and `row` is the word's row of the model.
    """

    shared: list[Term]
    terms: list[Term]
    remainder: float | None
    row: int | None

    @property
    def label(self) -> str:
        """The same as `word`, for a neighbour that is an atom."""
        return self.word


class Printed:
    text: str  # as the command prints it

    def __repr__(self) -> str:
        return self.text


@dataclass(repr=False)
class Equation(Printed):
    """A word as a sum of terms, the heaviest first.

    `explained` is the share of the vector's squared length that they account for; a sum of words
    has none, but has `nearest`. In a model from `explain`, as many terms seldom explain more than
    `chance` of a random direction, and a row's `nearest` are atoms, each a label and a cosine.
    `senses` has the terms in groups whose atoms are alike, the heaviest group first. Forms and axes
    are in none.
    """

    word: str
    terms: list[Term]
    explained: float | None
    chance: float | None
    nearest: list[Neighbour]
    text: str = field(compare=False)
    senses: list[list[Term]] = field(default_factory=list)

    def _repr_html_(self) -> str:
        notes = re.findall(r"\((explains [^()]*|no better than chance)\)", self.text)
        if self.nearest and not (self.chance and self.terms):
            notes.append("nearest: " + ", ".join(word for word, _ in self.nearest))
        return _html.bars(self.word, ", ".join(notes), [(*term, "") for term in self.terms])


@dataclass(repr=False)
class Dimension(Printed):
    """A column of a model, by the words that use it.

    `positive` and `negative` count those words. `ranking` has every word of `only`, if that was
    given. `companions` are the labels that the same words use most. A form or a built-in axis
    has a `description`, and a form has `examples`, each a base and a word.
    """

    label: str
    positive: int
    negative: int
    highest: list[Use]
    lowest: list[Use]
    ranking: list[Use]
    companions: list[str]
    description: str
    examples: list[tuple[str, str]]
    text: str = field(compare=False)

    def _repr_html_(self) -> str:
        note = f"positive in {self.positive:,} words and negative in {self.negative:,}"
        uses = self.ranking or self.highest + self.lowest[::-1]
        return _html.bars(self.label, note, [(*use, "") for use in uses])


@dataclass(repr=False)
class Comparison(Printed):
    """A cosine, which is the sum of what each of `terms` contributes and the `remainder`."""

    cosine: float
    terms: list[Term]
    remainder: float
    text: str = field(compare=False)

    def _repr_html_(self) -> str:
        parts = [(*term, "") for term in self.terms] + [("", self.remainder, "the remainder")]
        return _html.bars(f"cosine {self.cosine:.3f}", "", parts)


class PrintedList(Printed, list[Item]):
    def __init__(self, items: Iterable[Item] = (), text: str = "") -> None:
        super().__init__(items)
        self.text = text


class Equations(list[Equation]):
    def __repr__(self) -> str:
        return "\n".join(map(repr, self))

    def _repr_html_(self) -> str:
        return "".join(equation._repr_html_() for equation in self)


class Neighbours(PrintedList[Neighbour]):
    def _repr_html_(self) -> str:
        def reasons(n: Neighbour) -> str:
            return ", ".join(label for label, _ in (n.terms or n.shared)[:5])

        return _html.bars("", "", [(n.word, n.cosine, reasons(n)) for n in self])


class Table(PrintedList[dict[str, Any]]):
    """A list of rows, each a dict. `pandas.DataFrame(table)` takes it."""

    def _repr_html_(self) -> str:
        return _html.grid(self)


def terms(items: list[dict[str, Any]] | None, key: str = "weight") -> list[Term]:
    return [Term(item["label"], item[key]) for item in items or []]


def senses(items: list[dict[str, Any]]) -> list[list[Term]]:
    groups: dict[int, list[dict[str, Any]]] = {}
    for item in items:
        groups.setdefault(item.get("sense", 0), []).append(item)
    return [terms(groups[number]) for number in sorted(groups) if number > 0]


def neighbour(value: dict[str, Any]) -> Neighbour:
    near = Neighbour(value["word"], value["cosine"])
    near.shared = terms(value.get("shared"))
    near.terms = terms(value.get("terms"), "contribution")
    near.remainder = value.get("remainder")
    near.row = value.get("row")
    return near


def equation(value: dict[str, Any], text: str) -> Equation:
    atoms = [{"word": atom["label"]} | atom for atom in value.get("nearest_atoms", [])]
    nearest = [neighbour(item) for item in value.get("nearest", atoms)]
    fit = value.get("explained"), value.get("chance")
    return Equation(
        value["word"], terms(value["terms"]), *fit, nearest, text, senses(value["terms"])
    )


def dimension(value: dict[str, Any], text: str) -> Dimension:
    def uses(key: str) -> list[Use]:
        return [Use(item["word"], item["weight"]) for item in value.get(key) or []]

    counts = value["positive"], value["negative"]
    ends = uses("highest"), uses("lowest")
    about = value.get("description", {})
    meaning = about.get("text", ""), [(p["base"], p["word"]) for p in about.get("examples", [])]
    others = uses("ranking"), value["companions"]
    return Dimension(value["label"], *counts, *ends, *others, *meaning, text)


def comparison(value: dict[str, Any], text: str) -> Comparison:
    parts = terms(value["terms"], "contribution")
    return Comparison(value["cosine"], parts, value["remainder"], text)
