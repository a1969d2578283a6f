"""A scikit-learn transformer from texts to features that can be read."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ._inputs import Content
from ._model import Model
from ._solve import sent_codes
from ._texts import Models, as_list, loaded, packed, request
from ._worker import Answer, call

try:
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.exceptions import NotFittedError

    class Transformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
        pass

except ImportError:
    NotFittedError = ValueError
    Transformer = object  # type: ignore[assignment,misc]


class TextVectorizer(Transformer):
    """Texts as sparse features, named by a model's words or topics.

    It stands where `TfidfVectorizer(sublinear_tf=True)` would. A word that has an atom is that
    atom, and any other word is its equation. A text is the sum of its words, each weighted by
    (1 + ln count) × IDF, at unit length. scikit-learn need not be installed.

    Parameters
    ----------
    models : a `Model` or its path, or a list such as `[words, topics]`, whose features then stand
        side by side. A pickle of the fitted vectorizer holds them
    use_idf : weigh a word by how few of the texts given to `fit` have it

    >>> vectorizer = TextVectorizer("en.npz")
    >>> features = vectorizer.fit_transform(["A good film.", "A bad film."])
    >>> names = vectorizer.get_feature_names_out()
    >>> "good" in names[features[[0]].indices], "good" in names[features[[1]].indices]
    (True, False)
    """

    def __init__(self, models: Models, *, use_idf: bool = True) -> None:
        self.models = models
        self.use_idf = use_idf

    def fit(self, X: Iterable[str], y: object = None) -> "TextVectorizer":
        """Count the texts that have each word."""
        self._fit(X, transform=False)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> csr_array:
        """Do as `fit` and then `transform` do, but read the texts once."""
        return sent_codes(self._fit(X, transform=True))

    def transform(self, X: Iterable[str]) -> csr_array:
        """Return float32 of shape (n_texts, n_features). A text with no known word is zeros."""
        return sent_codes(self._ask(texts=packed(as_list(X, "X"), "X"), transform=True))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Return the label of each column, such as `good` or `piano/violin/guitar`."""
        return np.array(self._ask(names=True).value, dtype=object)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _fit(self, X: Iterable[str], transform: bool) -> Answer:
        if not isinstance(self.use_idf, bool | np.bool_):
            raise ValueError(f"`use_idf` must be True or False, not {self.use_idf!r}")
        models, texts = loaded(self.models), packed(as_list(X, "X"), "X")
        job = {"texts": texts, "fit": self.use_idf, "transform": transform}
        answer = call("vectorize", **request(models), idf=Content(), **job)
        if not answer.value["known"]:
            raise ValueError("the model knows none of the words of the texts")
        # The IDF is in the order of the models' own words, so a later release can use it.
        self._fitted: tuple[list[Model], Content] = (
            models,
            Content(answer.outputs["idf"].getvalue()),
        )
        return answer

    def _ask(self, **job: Any) -> Answer:
        if self.use_idf and not self.__sklearn_is_fitted__():
            raise NotFittedError(
                "this TextVectorizer is not fitted yet; call `fit` with some texts"
            )
        models, idf = getattr(self, "_fitted", None) or (loaded(self.models), Content())
        return call("vectorize", **request(models), idf=idf, **job)
