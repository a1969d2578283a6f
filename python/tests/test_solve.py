import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from conftest import command

import wordeq
from wordeq._inputs import Matrix


class Tensor:
    """Like a PyTorch tensor of bfloat16 on a GPU that needs a gradient: NumPy takes it only after
    detach, cpu and float. PyTorch itself is too large to install for this."""

    def __init__(self, values, needs=frozenset({"detach", "cpu", "float"})):
        self.values, self.needs = values, needs
        self.shape, self.ndim, self.dtype = values.shape, values.ndim, "torch.bfloat16"

    def __getitem__(self, index):
        return Tensor(self.values[index], self.needs)

    def __getattr__(self, name):
        if name not in ("detach", "cpu", "float"):
            raise AttributeError(name)
        return lambda: Tensor(self.values, self.needs - {name})

    def numpy(self):
        assert not self.needs
        return self.values


def same(a, b):
    return a.shape == b.shape and (a != b).nnz == 0


def test_orthonormal_atoms_give_the_soft_threshold():
    rng = np.random.default_rng(1)
    atoms, signals = np.linalg.qr(rng.normal(size=(9, 9)))[0], rng.normal(size=(30, 9))
    products = signals @ atoms.T
    want = np.sign(products) * np.maximum(abs(products) - 0.4, 0)
    codes = wordeq.solve(signals, atoms, alpha=0.8, tol=1e-9)
    assert isinstance(codes, scipy.sparse.csr_array)
    np.testing.assert_allclose(codes.toarray(), want, atol=1e-5)
    positive = wordeq.solve(signals, atoms, alpha=0.8, tol=1e-9, nonneg=True)
    np.testing.assert_allclose(positive.toarray(), np.maximum(want, 0), atol=1e-5)


@pytest.mark.parametrize("options", [{}, {"terms": 4}, {"alpha": 0.1, "refit": True}])
def test_the_codes_are_the_commands(options, problem, tmp_path):
    signals, atoms, codes = tmp_path / "y.npy", tmp_path / "b.npy", tmp_path / "x.npz"
    np.save(signals, problem[0])
    np.save(atoms, problem[1])
    flags = [f"--{name}={value}" for name, value in options.items()]
    command("solve", "--atoms", atoms, "--signals", signals, "-o", codes, *flags)
    want = scipy.sparse.csr_array(scipy.sparse.load_npz(codes))
    assert same(wordeq.solve(*problem, **options), want)
    assert same(wordeq.solve(signals, str(atoms), **options), want)
    assert same(wordeq.Coder(problem[1], **options).solve(problem[0]), want)


FORMS = {
    "float16": lambda a: a.astype(np.float16),
    "long double": lambda a: a.astype(np.longdouble),
    "big-endian": lambda a: a.astype(">f4"),
    "integers": lambda a: a.astype(np.int8),
    "Fortran": np.asfortranarray,
    "strided": lambda a: np.repeat(a[::-1], 2, axis=1)[::-1, ::2],
    "lists": np.ndarray.tolist,
    "frame": pd.DataFrame,
    "nullable frame": lambda a: pd.DataFrame(a).astype("Float64"),
    "tensor": Tensor,
    "list of tensors": lambda a: [Tensor(row) for row in a],
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_any_form_of_matrix(form, problem):
    signals, atoms = (np.round(10 * rows) for rows in problem)
    assert same(wordeq.solve(form(signals), form(atoms)), wordeq.solve(signals, atoms))


def test_any_range_of_a_matrix_is_that_of_its_file(tmp_path):
    rng = np.random.default_rng(2)
    rows = rng.normal(size=(11, 7))
    np.save(tmp_path / "rows.npy", rows.astype("<f4"))
    want, matrix = (tmp_path / "rows.npy").read_bytes(), Matrix(rows, "rows")
    assert matrix.size == len(want)
    for start, end in np.sort(rng.integers(0, len(want) + 1, (500, 2))).tolist():
        assert bytes(matrix.read(start, end - start)) == want[start:end]


def test_one_vector_is_one_row(problem):
    signals, atoms = problem
    assert same(wordeq.solve(signals[3], atoms), wordeq.solve(signals, atoms)[[3]])


def test_the_codes_are_the_users_to_change(problem):
    codes = wordeq.solve(*problem)
    codes.data[:] = 0
    codes.eliminate_zeros()
    assert codes.nnz == 0
    assert codes.indices.dtype == codes.indptr.dtype == np.int32


def test_a_coder_keeps_its_atoms_as_they_were(problem):
    signals, atoms = problem[0], problem[1].astype(np.float32)
    coder, want = wordeq.Coder(atoms, alpha=0.2), wordeq.solve(signals, atoms, terms=3)
    atoms *= -1
    assert same(coder.solve(signals, terms=3), want)
    copy = pickle.loads(pickle.dumps(coder))
    del coder
    assert same(copy.solve(signals, terms=3), want)


@pytest.mark.parametrize(
    ("change", "error", "text"),
    [
        ({"alpha": -1}, ValueError, "alpha"),
        ({"alpha": float("nan")}, TypeError, "`alpha` must be a finite number"),
        ({"alpha": [1, 2]}, TypeError, "`alpha` must be a finite number"),
        ({"tol": 2}, ValueError, "tol"),
        ({"terms": 0}, ValueError, "`terms` must be from 1"),
        ({"terms": 2.5}, TypeError, "`terms` must be a whole number"),
        ({"terms": 2, "alpha": 1}, ValueError, "`alpha` has no effect with `terms`"),
        ({"nonneg": "no"}, TypeError, "`nonneg` must be True or False"),
        ({"backend": "tpu"}, ValueError, "`backend` must be one of"),
        ({"devices": [0], "backend": "cpu"}, ValueError, '`devices` .* `backend="cpu"`'),
        ({"refitt": True}, TypeError, "no parameter `refitt`; try refit"),
        ({"tol": object()}, TypeError, "`tol` cannot take"),
        ({"signals": np.ones((2, 3))}, ValueError, "signals have 3 columns but the atoms have 20"),
        ({"signals": [[1] * 20, [np.nan] * 20]}, ValueError, "row 1 of the signals"),
        ({"signals": np.full(20, 1e39)}, ValueError, "row 0 of the signals"),
        ({"signals": np.ma.masked_less(np.arange(20), 1)}, ValueError, "row 0 of the signals"),
        ({"signals": np.ones((2, 2, 20))}, ValueError, "`signals` must have a vector a row"),
        ({"signals": None}, ValueError, "`signals` must have a vector a row"),
        ({"signals": np.ones(20, complex)}, TypeError, "`signals` must hold real numbers"),
        ({"signals": [[1, 2], [3]]}, TypeError, "`signals` is not a matrix"),
        ({"signals": scipy.sparse.eye(20)}, TypeError, "`signals` is sparse"),
        ({"atoms": pd.DataFrame({"word": ["a"], "x": [1]})}, TypeError, "`atoms` .* the index"),
        ({"atoms": np.ones((0, 20))}, ValueError, "atoms"),
        ({"atoms": "absent.npy"}, FileNotFoundError, "absent.npy"),
        ({"atoms": "-"}, ValueError, "standard input"),
    ],
)
def test_errors_name_the_parameter(change, error, text, problem):
    signals, atoms = problem
    with pytest.raises(error, match=text) as raised:
        wordeq.solve(**{"signals": signals, "atoms": atoms, **change})
    assert "--" not in str(raised.value)
    assert wordeq.solve(signals, atoms).nnz > 0


def test_a_notice_is_a_warning_whose_advice_works(problem):
    with pytest.warns(wordeq.Notice, match="codes are empty; try `alpha=") as caught:
        wordeq.solve(*problem, alpha=5)
    assert caught[0].filename == __file__
    better = float(str(caught[0].message).split("`alpha=")[1].rstrip("`"))
    assert wordeq.solve(*problem, alpha=better).nnz > len(problem[0])
    assert wordeq.Coder(problem[1], alpha=5).solve(problem[0][0]).nnz == 0  # and no warning
