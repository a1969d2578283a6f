"""A drop-in for scikit-learn's SparseCoder."""

import math
import numbers
import os
import weakref
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._inputs import Matrix, as_rows, is_tensor, to_float32
from ._solve import kept_matrix, solve_on
from ._worker import Notice, warn_caller

try:
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils import validation

    class Transformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
        def _checked(self, X: Any, reset: bool) -> Any:
            if hasattr(validation, "validate_data"):
                return validation.validate_data(self, X, reset=reset)
            return self._validate_data(X, reset=reset)  # before scikit-learn 1.6

except ImportError:
    ConvergenceWarning = Notice

    class Transformer:  # type: ignore[no-redef]
        def _checked(self, X: Any, reset: bool) -> Any:
            return as_rows(X, "X")

        def fit_transform(self: Any, X: Any, y: None = None) -> Any:
            return self.fit(X).transform(X)


Self = TypeVar("Self", bound="SparseCoder")


class SparseCoder(Transformer):
    """Sparse codes on a fixed dictionary, with scikit-learn's parameters and defaults.

    The dictionary stays loaded from one call to the next. scikit-learn need not be installed.

    Parameters
    ----------
    dictionary : (n_components, n_features)
    transform_algorithm : "omp", or "lasso_lars" or "lasso_cd", which are the same solver here.
        "lars" and "threshold" are not offered
    transform_n_nonzero_coefs : for "omp", the terms of a code; by default n_features / 10
    transform_alpha : for the lasso, the α of ½‖y − xB‖² + α‖x‖₁; by default 1
    split_sign : give the positive parts of the codes, and then the negative parts
    n_jobs : the cores to use. Unlike in scikit-learn, None is all of them
    positive_code : allow no negative terms. With "omp", which scikit-learn refuses, the
        pursuit is that of `solve`
    transform_max_iter : has no effect, since a code ends at a duality gap
    tol : that gap, as a share of the objective; by default 1e-4
    backend : "auto", "cpu" or "cuda". Plain "omp" always runs on the CPU

    >>> coder = SparseCoder(np.eye(2), transform_algorithm="lasso_lars", transform_alpha=0.5)
    >>> coder.transform([[3.0, 0.1]]).round(2)
    array([[2.5, 0. ]])
    """

    _ALGORITHMS: ClassVar = ("omp", "lasso_lars", "lasso_cd")

    def __init__(
        self,
        dictionary: Any,
        *,
        transform_algorithm: str = "omp",
        transform_n_nonzero_coefs: int | None = None,
        transform_alpha: float | None = None,
        split_sign: bool = False,
        n_jobs: int | None = None,
        positive_code: bool = False,
        transform_max_iter: int = 1000,
        tol: float | None = None,
        backend: str | None = None,
    ) -> None:
        self.dictionary = dictionary
        self.transform_algorithm = transform_algorithm
        self.transform_n_nonzero_coefs = transform_n_nonzero_coefs
        self.transform_alpha = transform_alpha
        self.split_sign = split_sign
        self.n_jobs = n_jobs
        self.positive_code = positive_code
        self.transform_max_iter = transform_max_iter
        self.tol = tol
        self.backend = backend

    def fit(self: Self, X: Any, y: None = None) -> Self:
        """Check the parameters and X. There is nothing to learn."""
        dictionary = self._dictionary()
        self._options(dictionary)
        self._signals(X, dictionary, reset=True)
        self.n_components_ = len(dictionary)
        return self

    def transform(self, X: Any, y: None = None) -> NDArray[np.floating[Any]]:
        """Return dense codes, of shape (n_samples, n_components): float32 if X is, else float64."""
        dictionary = self._dictionary()
        options = self._options(dictionary)
        X = self._signals(X, dictionary, reset=False)
        atoms = _loaded(self, dictionary, (options.get("omp"), self.backend))
        try:
            codes, unconverged = solve_on(atoms, Matrix(X, "X"), options, warn=False)
        except ValueError as error:
            text = str(error).replace("the atoms", "`dictionary`").replace("the signals", "`X`")
            raise ValueError(text.replace("`atoms`", "`dictionary`")) from None
        if unconverged:
            text = f"{unconverged} of the {len(X)} codes did not reach the duality gap `tol`"
            warn_caller(text + "; a larger `transform_alpha` is easier", ConvergenceWarning)
        rows = np.repeat(np.arange(len(X)), np.diff(codes.indptr))
        columns, weights, width = codes.indices, codes.data, len(dictionary)
        if self.split_sign:
            columns, weights, width = columns + width * (weights < 0), abs(weights), 2 * width
        dense = np.zeros((len(X), width), np.float32 if X.dtype == np.float32 else np.float64)
        dense[rows, columns] = weights
        return dense

    def inverse_transform(self, X: Any) -> NDArray[np.floating[Any]]:
        """Return the vectors that codes rebuild, of shape (n_samples, n_features)."""
        codes, dictionary = np.asarray(as_rows(X, "X")), self._dictionary()
        if codes.shape[1] != self._n_features_out:
            raise ValueError(
                "The number of components in the code is different from the number of components "
                f"in the dictionary. Expected {self._n_features_out}, got {codes.shape[1]}."
            )
        if self.split_sign:
            codes = codes[:, : len(dictionary)] - codes[:, len(dictionary) :]
        return np.asarray(codes @ dictionary)

    @property
    def _n_features_out(self) -> int:
        return len(self._dictionary()) * (2 if self.split_sign else 1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _dictionary(self) -> NDArray[Any]:
        rows = as_rows(self.dictionary, "dictionary")
        return to_float32(rows) if is_tensor(rows) else rows

    def _signals(self, X: Any, dictionary: NDArray[Any], reset: bool) -> Any:
        X = self._checked(to_float32(X.detach()) if is_tensor(X) else X, reset)
        if X.shape[1] != dictionary.shape[1]:
            raise ValueError(
                "Dictionary and X have different numbers of features: "
                f"dictionary.shape: {dictionary.shape} X.shape: {X.shape}"
            )
        return X

    def _options(self, dictionary: NDArray[Any]) -> dict[str, Any]:
        """Translate scikit-learn's parameters into those of `solve`."""
        algorithm, alpha = self.transform_algorithm, self.transform_alpha
        terms, jobs = self.transform_n_nonzero_coefs, self.n_jobs
        offered = "'omp', 'lasso_lars' or 'lasso_cd' ('lars' and 'threshold' are not offered)"
        self._require("transform_algorithm", offered, algorithm in self._ALGORITHMS)
        self._require("n_jobs", "a whole number but 0", jobs is None or (_whole(jobs) and jobs))
        for name in ("positive_code", "split_sign"):
            self._require(name, "True or False", isinstance(getattr(self, name), bool | np.bool_))
        if jobs is not None and jobs < 0:
            jobs = None if jobs == -1 else max((os.cpu_count() or 1) + 1 + jobs, 1)
        options = {"threads": jobs, "nonneg": self.positive_code, "backend": self.backend}

        if algorithm != "omp":
            positive = alpha is None or (isinstance(alpha, numbers.Real) and 0 < alpha < math.inf)
            self._require("transform_alpha", "a positive number", positive)
            return {**options, "alpha": 2 * float(alpha or 1), "tol": self.tol}
        counted = terms is None or (_whole(terms) and terms > 0)
        self._require("transform_n_nonzero_coefs", "a positive whole number", counted)
        terms = min(terms or max(dictionary.shape[1] // 10, 1), max(len(dictionary), 1))
        if self.positive_code:
            return {**options, "terms": terms}
        return {"omp": True, "threads": jobs, "terms": terms}

    def _require(self, name: str, what: str, holds: object) -> None:
        if not holds:
            value = getattr(self, name)
            raise ValueError(f"The '{name}' parameter of SparseCoder must be {what}, not {value!r}")


def _whole(value: object) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


# Kept outside the coders, whose attributes scikit-learn copies, pickles and compares.
_copies: "weakref.WeakKeyDictionary[SparseCoder, tuple[object, bytearray, Matrix]]"
_copies = weakref.WeakKeyDictionary()


def _loaded(coder: SparseCoder, dictionary: NDArray[Any], place: object) -> Matrix:
    """Return the program's copy of a dictionary, or a new one if a byte of it has changed."""
    order: Any = "F" if dictionary.flags.f_contiguous else "C"
    content = dictionary.ravel(order).view(np.uint8).data
    form = (place, dictionary.shape, dictionary.dtype, order)
    known = _copies.get(coder)
    if not known or known[0] != form or known[1] != content:  # a bytearray compares by memcmp
        copy = bytearray(content)
        rows = np.frombuffer(copy, dictionary.dtype).reshape(dictionary.shape, order=order)
        known = _copies[coder] = (form, copy, kept_matrix(rows, "dictionary"))
    return known[2]
