"""What users hold in memory, presented to the program as the files that it reads."""

import io
import itertools
import os
from collections.abc import Mapping
from typing import Any, TypeGuard

import numpy as np
import scipy.sparse
from numpy.lib import format as npy
from numpy.typing import NDArray

Path = str | os.PathLike[str]
Vectors = Any  # an array, a tensor, a frame, KeyedVectors, a dict of vectors or a path

_keys = itertools.count(1)


class Input:
    """A file's content. The program keeps what it loads from one that has a key."""

    key = 0
    path: str | None = None  # what errors call it, in place of a parameter's name
    size: int

    def read(self, offset: int, size: int) -> bytes | memoryview:
        raise NotImplementedError

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A key means nothing in another process, and a copy must outlive its original.
        vars(self).update(state, key=new_key() if state.get("key") else 0)


def new_key() -> int:
    return next(_keys)


class Content(Input):
    """A whole file, such as a model's."""

    def __init__(self, content: bytes = b"", path: str | None = None) -> None:
        self.path, self.key = path, new_key()
        self.fill(content)

    def fill(self, content: bytes) -> None:
        self.content, self.size = content, len(content)

    def read(self, offset: int, size: int) -> memoryview:
        return memoryview(self.content)[offset : offset + size]


class Matrix(Input):
    """Rows as a .npy file of float32. They are converted a piece at a time, as they are read."""

    def __init__(self, rows: Any, name: str) -> None:
        self.rows = as_rows(rows, name)
        self.shape = count, width = tuple(map(int, self.rows.shape))
        header = io.BytesIO()
        layout = {"descr": "<f4", "fortran_order": False, "shape": self.shape}
        npy.write_array_header_1_0(header, layout)
        self.header = header.getvalue()
        self.size = len(self.header) + 4 * count * width

    def read(self, offset: int, size: int) -> bytes | memoryview:
        head = self.header[offset : offset + size]
        size -= len(head)
        if size == 0:
            return head
        row_size = 4 * self.shape[1]
        first, skip = divmod(offset + len(head) - len(self.header), row_size)
        rows = to_float32(self.rows[first : first + (skip + size - 1) // row_size + 1])
        values = rows.data.cast("B")[skip : skip + size]
        return head + values if head else values


def is_tensor(value: object) -> bool:
    return hasattr(value, "detach") and hasattr(value, "cpu")


def to_float32(rows: Any) -> NDArray[np.float32]:
    if is_tensor(rows):
        rows = rows.cpu().float().numpy()  # NumPy has no bfloat16
    with np.errstate(over="ignore"):  # the program names the row
        return np.ascontiguousarray(rows, dtype="<f4")


def as_rows(value: Any, name: str) -> Any:
    """Return a NumPy array or a tensor of two dimensions, without a copy where that can be."""
    value = keyed_vectors(value).vectors if keyed_vectors(value) is not None else value
    if scipy.sparse.issparse(value) or (is_tensor(value) and getattr(value, "is_sparse", False)):
        raise TypeError(f"`{name}` is sparse, but must be dense")
    rows = value.detach() if is_tensor(value) else as_array(value, name)
    if "complex" in str(rows.dtype) if is_tensor(rows) else rows.dtype.kind in "cmM":
        raise TypeError(f"`{name}` must hold real numbers, not {rows.dtype}")
    if rows.ndim not in (1, 2):
        raise ValueError(f"`{name}` must have a vector a row, not the shape {tuple(rows.shape)}")
    return rows[None] if rows.ndim == 1 else rows


def as_array(value: Any, name: str) -> NDArray[Any]:
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple) and value and is_tensor(value[0]):
        value = [to_float32(row.detach()) for row in value]
    try:
        if np.ma.isMaskedArray(value):
            value = np.ma.filled(value.astype(np.float64), np.nan)
        array = np.asarray(value)
        if holds_vectors(array):
            array = np.stack(list(array))
        return array.astype(np.float64) if array.dtype.kind in "OSU" else array
    except (TypeError, ValueError) as error:
        advice = "; make a column of words the index" if hasattr(value, "set_index") else ""
        raise TypeError(f"`{name}` is not a matrix of numbers: {error}{advice}") from None


def holds_vectors(column: Any) -> bool:
    """Return whether this is a column with a whole vector in each cell, as frames often have."""
    is_column = getattr(column, "ndim", 0) == 1 and str(column.dtype) == "object"
    return is_column and np.ndim(next(iter(column), 0)) == 1


def keyed_vectors(value: Any) -> Any:
    """Return gensim's KeyedVectors if value is or has them, or else None."""
    if hasattr(value, "iloc"):  # a frame's attributes are its columns
        return None
    value = getattr(value, "wv", value)
    return value if hasattr(value, "index_to_key") else None


def is_path(value: object) -> TypeGuard[Path]:
    return isinstance(value, str | os.PathLike)


def source(value: Vectors, name: str) -> str | Input:
    """Return the path that value is, or else its rows."""
    return os.fspath(value) if is_path(value) else Matrix(value, name)


def as_word(value: object, row: int, name: str) -> str:
    if type(value) is str:
        return value
    if isinstance(value, list):
        raise TypeError(f"`{name}` must have one name for each row, and row {row} has a list")
    if value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>")):
        raise ValueError(
            f"`{name}`: the name of row {row} is missing; pandas reads words such as null and NA "
            "so, unless it is given keep_default_na=False"
        )
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
