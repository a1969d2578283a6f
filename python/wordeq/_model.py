"""A model in memory."""

import copy
import io
import operator
import os
import pathlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal, SupportsIndex, TypeGuard, TypeVar, cast, overload

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from . import _html, _results
from ._inputs import Content, Path, Vectors, source
from ._results import Comparison, Dimension, Equation, Equations, Neighbours
from ._vectors import named
from ._worker import Answer, call, run

PREVIEW = 3  # equations that stand for a model in a notebook

T = TypeVar("T")
Row = str | int  # a word, a sum of words, or a row's number
Rows = Row | Iterable[Row]


def load(path: Path) -> "Model":
    """Read a model's file, as any command or `Model.save` wrote it. The file may then go.

    >>> "storm" in dict(load("en.npz")["hurricane"].terms)
    True
    """
    return Model(pathlib.Path(path).read_bytes(), os.fspath(path))


def is_row(value: object) -> TypeGuard[Row]:
    return isinstance(value, str | int | np.integer)


class Names(list[str]):
    """A list that knows when it has been changed, so that it need not be copied for each use."""

    changed = False


def _marking(method: Callable[..., Any]) -> Callable[..., Any]:
    def marked(self: Names, *arguments: Any, **keywords: Any) -> Any:
        self.changed = True
        return method(self, *arguments, **keywords)

    return marked


for _name in (
    *("append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"),
    *("__delitem__", "__iadd__", "__imul__", "__setitem__"),
):
    setattr(Names, _name, _marking(getattr(list, _name)))


class Model:
    """Words and their equations, from `encode`, `explain` or `load`. It never changes.

    `model[word]` is an `Equation`, and so is `model["king - man + woman"]`, or `model[4]` for a
    row by its number. Iterating gives the words.

    >>> model = load("en.npz")
    >>> "carbon" in model, model.codes.shape == (len(model), len(model.labels))
    (True, True)
    """

    def __init__(self, content: bytes, name: str | None = None) -> None:
        """Check the bytes of a model's file, which errors call by name."""
        file = Content(content, name)
        self._set(file, call("describe", model=file).value)
        file.path = None

    @classmethod
    def _make(cls, command: str, options: dict[str, Any]) -> "Model":
        """Run a job whose result is a model, which the child keeps too."""
        model, file = cls.__new__(cls), Content()
        answer = run(command, options, made=file)
        file.fill(answer.outputs["file"].getvalue())
        model._set(file, answer.value)
        return model

    def _set(self, file: Content, facts: dict[str, Any]) -> None:
        self._file = file
        self._meta: dict[str, Any] = facts["meta"]
        self._cache: dict[str, object] = {}
        self._shape: tuple[int, int] = facts["words"], facts["labels"]

    @property
    def meta(self) -> dict[str, Any]:
        """The settings that shaped the model, as its file's meta.json has them."""
        return self._once("meta", lambda: copy.deepcopy(self._meta))

    @property
    def words(self) -> list[str]:
        """The name of each row."""
        return self._listed("words")

    @property
    def labels(self) -> list[str]:
        """The name of each column: first `meta["axes"]` forms and axes, and then words."""
        return self._listed("labels")

    @property
    def codes(self) -> scipy.sparse.csr_array:
        """The weights, of shape (words, labels). `codes @ atoms` rebuilds the unit vectors."""
        file = io.BytesIO(self._file.content)
        return self._once("codes", lambda: scipy.sparse.csr_array(scipy.sparse.load_npz(file)))

    @property
    def atoms(self) -> NDArray[np.float32]:
        """A vector for each label, of shape (labels, width)."""
        return self._once("atoms", lambda: self._member("atoms"))

    @property
    def error(self) -> NDArray[np.float32]:
        """For each word, the squared error of its unit vector: the share that is not explained."""
        return self._once("error", lambda: self._member("error"))

    def __len__(self) -> int:
        return self._shape[0]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names()["words"])

    def __contains__(self, word: object) -> bool:
        return word in self._once("known", lambda: frozenset(self))

    def __getitem__(self, word: str | SupportsIndex) -> Equation:
        if isinstance(word, str):
            answer = call("show", model=self._file, words=[word])
        else:
            answer = call("describe", model=self._file, row=self._row(word))
        return _results.equation(answer.value[0], answer.text)

    @overload
    def show(
        self, *words: Rows, n: int | None = None, format: Literal["text"] = "text", **options: Any
    ) -> Equations: ...
    @overload
    def show(
        self, *words: Rows, n: int | None = None, format: Literal["latex", "csv"], **options: Any
    ) -> str: ...
    def show(
        self, *words: Rows, n: int | None = None, format: str = "text", **options: Any
    ) -> Equations | str:
        """Return the equations of words, sums or rows, or lists of them, cut to `n` terms.

        With a `format` of "latex" or "csv", return text to paste. `senses=True` prints the groups
        of terms too, and `plot="terms.svg"` saves a picture of them all.

        >>> [len(equation.terms) for equation in load("en.npz").show("carbon", "piano", n=2)]
        [2, 2]
        """

        def answer(*words: str, plot: Path | None = None) -> Any:
            given = {**options, "n": n, "format": format, "plot": plot}
            return call("show", model=self._file, words=words, **given)

        lists = ([item] if is_row(item) else cast(Iterable[Row], item) for item in words)
        texts = [self._word(row) for rows in lists for row in rows]
        if format != "text" or options.get("plot"):
            whole = answer(*texts, plot=options.get("plot"))
            if format != "text":
                return str(whole.text)
        return Equations(_results.equation(a.value[0], a.text) for a in map(answer, texts))

    def best(self, n: int = 10) -> Equations:
        """Return the equations of the `n` best explained rows, the best first.

        >>> first, second = load("en.npz").best(2)
        >>> first.explained >= second.explained
        True
        """
        return Equations(self[row] for row in call("describe", model=self._file, n=n).value)

    def dim(
        self, label: str, n: int | None = None, *, only: Iterable[str] | Path | None = None
    ) -> Dimension:
        """Return the `n` words, by default 10, that are highest and lowest on a dimension.

        With `only`, a list of words or its file, rank just those.

        >>> load("en.npz").dim("storm", only=["piano", "hurricane"]).ranking[0].word
        'hurricane'
        """
        if not isinstance(label, str):
            raise TypeError(f"`label` must be a str, not {type(label).__name__}")
        answer = call("dim", model=self._file, labels=[label], n=n, only=only)
        return _results.dimension(answer.value[0], answer.text)

    def similar(
        self,
        word: Row | Vectors,
        n: int | None = None,
        *,
        vectors: Vectors = None,
        words: Iterable[str] | Path | None = None,
        **options: Any,
    ) -> Neighbours:
        """Return the `n` nearest words, by default 10, as a list of `Neighbour`.

        Parameters
        ----------
        word : a word, a sum of words, a row's number or, with `vectors`, a new vector
        vectors, words : what the model was made from, as for `encode`. Words are then ranked by
            these, and not by what their codes rebuild
        options : `space="sparse"` ranks by the codes themselves

        >>> "violin" in dict(load("en.npz").similar("piano"))
        True
        """
        if vectors is None and not is_row(word):
            raise TypeError("`word` can be a vector only with `vectors`, the model's raw vectors")
        answer = self._ask("similar", "word", word, [], vectors, words, {"n": n, **options})
        return Neighbours(map(_results.neighbour, answer.value), answer.text)

    def compare(
        self,
        a: Row | Vectors,
        b: Row | Vectors,
        vectors: Vectors,
        words: Iterable[str] | Path | None = None,
        **options: Any,
    ) -> Comparison:
        """Split the cosine of two rows' raw vectors into what each term contributes.

        `vectors` and `words` are what the model was made from, as for `encode`. One of `a` and
        `b` may be a new vector.

        >>> why = load("en.npz").compare("piano", "violin", "en.vec")
        >>> round(sum(part for _, part in why.terms) + why.remainder - why.cosine, 6) == 0
        True
        """
        if not is_row(b):
            a, b = b, a
        if not is_row(b):
            raise TypeError("one of `a` and `b` must be a word or a row's number")
        answer = self._ask("compare", "a", a, [self._word(b)], vectors, words, options)
        return _results.comparison(answer.value, answer.text)

    def edit(
        self,
        vectors: Vectors,
        scale: Mapping[str, float],
        words: Iterable[str] | Path | None = None,
        **options: Any,
    ) -> NDArray[np.float32]:
        """Return the raw vectors, row for row, with some terms scaled and all else as it was.

        Parameters
        ----------
        vectors, words : what the model was made from, as for `encode`
        scale : a factor for each label. 0 removes it

        >>> model = load("en.npz")
        >>> model.edit("en.vec", {"storm": 0}).shape == (len(model), 300)
        True
        """
        if not hasattr(scale, "items") or len(scale) == 0:
            raise TypeError('`scale` must give a label its factor, as {"GENDER": 0} does')
        for name in options.keys() & {"output", "no_header", "escape"}:
            raise TypeError(f"there is no parameter `{name}`, since the result is an array")
        options |= named(vectors, words, options)
        answer = call("edit", **options, model=self._file, scale=scale)
        values = np.frombuffer(answer.outputs["rows"].getbuffer(), np.float32)
        return values.reshape(-1, answer.value["width"])

    def save(self, path: Path) -> None:
        """Write the model's file, whole or not at all. The commands read it."""
        call("save", model=self._file, path=os.fspath(path))

    def __repr__(self) -> str:
        return "<wordeq.Model of {:,} words on {:,} labels>".format(*self._shape)

    def _repr_html_(self) -> str:
        first = (self[row]._repr_html_() for row in range(min(len(self), PREVIEW)))
        return f"<p>{_html.text(self)}</p>" + "".join(first)

    def __deepcopy__(self, memo: object) -> "Model":
        """It never changes, and scikit-learn copies a transformer's parameters for each fold."""
        return self

    def __reduce__(self) -> tuple[type["Model"], tuple[bytes]]:
        return Model, (self._file.content,)

    def _once(self, name: str, make: Callable[[], T]) -> T:
        """Before Python 3.12, cached_property has a lock, which a fork could inherit as held."""
        if name not in self._cache:
            self._cache[name] = make()
        return cast(T, self._cache[name])

    def _names(self) -> dict[str, list[str]]:
        return self._once(
            "names", lambda: dict(call("describe", model=self._file, names=True).value)
        )

    def _listed(self, name: str) -> list[str]:
        """Return a list that is the user's to change. After that, the next call makes another."""
        names = self._cache.get(name)
        if not isinstance(names, Names) or names.changed:
            names = self._cache[name] = Names(self._names()[name])
        return names

    def _member(self, name: str) -> NDArray[np.float32]:
        with np.load(io.BytesIO(self._file.content)) as members:
            if name not in members:
                raise ValueError(f"a forest has no {name}")
            values = np.asarray(members[name])
        values.flags.writeable = False  # every later use gets the same array
        return values

    def _row(self, number: SupportsIndex) -> int:
        row = operator.index(number)
        if not -len(self) <= row < len(self):
            raise IndexError(f"the model has {len(self)} rows, and so no row {row}")
        return row % len(self)

    def _word(self, word: str | SupportsIndex) -> str:
        if isinstance(word, str):
            return word
        row = self._row(word)
        if self._meta.get("method") == "explain":
            return f"#{row:019}"  # a name comes first, and a row may well be named #1
        if self.words.index(self.words[row]) != row:
            raise ValueError(f"row {row} has the name of an earlier one, {self.words[row]!r}")
        return self.words[row]

    def _ask(
        self,
        command: str,
        name: str,
        query: Any,
        rows: list[str],
        vectors: Vectors,
        words: Any,
        options: dict[str, Any],
    ) -> Answer:
        """Run a command whose first operand is a row, or else a new vector."""
        options |= named(vectors, words, options)
        if is_row(query):
            rows = [self._word(query), *rows]
        else:
            options["query"] = source(query, name)
        return call(command, **options, model=self._file, rows=rows or None)
