"""The bare lasso."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ._inputs import Input, Matrix, Vectors, as_rows, new_key, source, to_float32
from ._worker import Answer, run


def solve(
    signals: Vectors,
    atoms: Vectors,
    alpha: float | None = None,
    *,
    terms: int | None = None,
    nonneg: bool | None = None,
    backend: str | None = None,
    **options: Any,
) -> csr_array:
    """For each signal y, find the code x that minimises ‖y − xB‖² + α‖x‖₁, where B is the atoms.

    Nothing is normalised. For many calls on the same atoms, a `Coder` loads them only once.

    Parameters
    ----------
    signals : (n_signals, width), or one vector, or the path of a .npy or .safetensors
    atoms : (n_atoms, width), or such a path
    alpha : the penalty, 0.35 by default. It is twice scikit-learn's and SPAMS's
    terms : at most so many terms a code, fitted by least squares, in place of `alpha`
    nonneg : allow no negative terms
    backend : "auto", "cpu" or "cuda"
    options : `tol`, `refit`, `solver`, `devices`, `threads` and `progress`

    Returns
    -------
    The codes, of shape (n_signals, n_atoms), in float32.

    >>> atoms = [[1.0, 0.0], [0.0, 1.0], [0.6, 0.8]]
    >>> solve([[1.2, 1.6], [0.0, -3.0]], atoms, terms=1).toarray().round(2)
    array([[ 0.,  0.,  2.],
           [ 0., -3.,  0.]], dtype=float32)
    """
    options.update(alpha=alpha, terms=terms, nonneg=nonneg, backend=backend)
    return solve_on(source(atoms, "atoms"), source(signals, "signals"), options)[0]


class Coder:
    """Atoms that stay loaded, so that a call costs only its signals. It keeps a copy of them.

    Parameters
    ----------
    atoms : (n_atoms, width)
    options : as for `solve`

    >>> coder = Coder([[1.0, 0.0], [0.0, 1.0]], alpha=1)
    >>> coder.solve([3.0, 0.1]).toarray().round(2)
    array([[2.5, 0. ]], dtype=float32)
    >>> coder.solve([3.0, 0.1], alpha=2).toarray().round(2)
    array([[2., 0.]], dtype=float32)
    """

    def __init__(self, atoms: Vectors, **options: Any) -> None:
        self._atoms = kept_matrix(to_float32(as_rows(atoms, "atoms")).copy(), "atoms")
        self._options = options

    def solve(self, signals: Vectors, **options: Any) -> csr_array:
        """Return the codes of signals. Options here take the place of the coder's own."""
        if fixed := options.keys() & {"backend", "devices"}:
            raise TypeError(f"give `{min(fixed)}` to Coder itself, which loads the atoms there")
        own = dict(self._options)
        if options.keys() & {"alpha", "terms"}:  # either replaces both
            own.update(alpha=None, terms=None)
        return solve_on(self._atoms, source(signals, "signals"), own | options)[0]


def kept_matrix(rows: Any, name: str) -> Matrix:
    """Return rows that the program may keep. They must never change."""
    matrix = Matrix(rows, name)
    matrix.key = new_key()
    return matrix


def solve_on(
    atoms: str | Input,
    signals: str | Input,
    options: dict[str, Any],
    *,
    warn: bool = True,
) -> tuple[csr_array, int]:
    """Return the codes, and how many did not converge."""
    if "output" in options:
        raise TypeError("there is no parameter `output`; scipy.sparse.save_npz saves the codes")
    answer = run("solve", {**options, "atoms": atoms, "signals": signals}, warn=warn)
    return sent_codes(answer), answer.value["unconverged"]


def sent_codes(answer: Answer) -> csr_array:
    types = {"data": "f4", "indices": "i4", "indptr": "i8"}
    data, indices, indptr = (
        np.frombuffer(answer.outputs[name].getbuffer(), dtype) for name, dtype in types.items()
    )
    if len(data) < 2**31:  # scikit-learn refuses 64-bit indices in many places
        indptr = indptr.astype(np.int32)
    return csr_array((data, indices, indptr), shape=(len(indptr) - 1, answer.value["atoms"]))
