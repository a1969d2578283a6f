import pickle
import subprocess
import sys
import warnings

import joblib
import numpy as np
import pandas as pd
import pytest
from conftest import unit
from sklearn import decomposition
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils._test_common import instance_generator
from sklearn.utils.estimator_checks import estimator_checks_generator

from wordeq import SparseCoder

LASSO = {"transform_algorithm": "lasso_lars", "transform_alpha": 0.1}


def theirs(dictionary, X, **parameters):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of its own trouble with awkward dictionaries
        return decomposition.SparseCoder(dictionary, **parameters).transform(X)


def awkward():
    rng = np.random.default_rng(0)
    wide, X = rng.normal(size=(80, 30)), rng.normal(size=(20, 30))
    return {
        "unit": (unit(wide), X),
        "unnormalised": (wide * np.geomspace(1e-2, 1e2, 80)[:, None], X),
        "more features than atoms": (wide[:7], X),
        "one atom": (wide[:1], X),
        "near copies": (unit(np.repeat(wide[:8], 10, axis=0) + 1e-2 * wide), X),
        "copies and zeros": (np.vstack([wide[:20], wide[:20], np.zeros((1, 30))]), X * (X > 1)),
        "pixels": (unit(abs(wide)), 255 * rng.random((20, 30))),
    }


@pytest.mark.parametrize("positive", [False, True])
@pytest.mark.parametrize("alpha", [None, 0.05, 1e-6])
@pytest.mark.parametrize("name", awkward())
def test_the_lasso_reaches_scikit_learns_objective_on_every_row(name, alpha, positive):
    dictionary, X = awkward()[name]

    def objective(codes):
        return ((X - codes @ dictionary) ** 2).sum(1) / 2 + (alpha or 1) * abs(codes).sum(1)

    parameters = {"transform_alpha": alpha, "positive_code": positive}
    for algorithm in ("lasso_lars", "lasso_cd"):
        parameters["transform_algorithm"] = algorithm
        codes = SparseCoder(dictionary, **parameters).transform(X)
        peer = theirs(dictionary, X, **parameters)
        assert not positive or codes.min() >= 0
        feasible = peer.min(1) >= 0 if positive else slice(None)  # its LARS can go negative
        assert (objective(codes) <= objective(peer) * (1 + 1e-4))[feasible].all()


@pytest.mark.parametrize("terms", [None, 1, 7])
@pytest.mark.parametrize("name", awkward())
def test_omp_gives_scikit_learns_codes(name, terms):
    dictionary, X = awkward()[name]
    terms = terms and min(terms, len(dictionary))
    codes = SparseCoder(dictionary, transform_n_nonzero_coefs=terms).transform(X)
    peer = theirs(dictionary, X, transform_n_nonzero_coefs=terms)
    np.testing.assert_allclose(codes, peer, atol=1e-4 * abs(peer).max())


def test_omp_goes_on_where_tiny_signals_stop_scikit_learn():
    dictionary, X = awkward()["unit"]
    assert not theirs(dictionary, 1e-9 * X).any()
    codes = SparseCoder(dictionary).transform(1e-9 * X)
    np.testing.assert_allclose(1e9 * codes, theirs(dictionary, X), atol=1e-4)


def test_omp_stops_at_an_exact_fit(problem):
    atoms = problem[1]
    codes = SparseCoder(atoms, transform_n_nonzero_coefs=9).transform([3 * atoms[4] - atoms[7]])
    assert codes[0].nonzero()[0].tolist() == [4, 7]


def test_omp_with_positive_code(problem):
    X, atoms = problem
    codes = SparseCoder(atoms, transform_n_nonzero_coefs=3, positive_code=True).transform(X)
    assert codes.min() == 0
    assert set((codes > 0).sum(1)) == {3}


def test_scikit_learns_own_example():
    dictionary = np.array([[0, 1, 0], [-1, -1, 2], [1, 1, 1], [0, 1, 1], [0, 2, 1]], float)
    coder = SparseCoder(dictionary, transform_algorithm="lasso_lars", transform_alpha=1e-10)
    codes = coder.transform(np.array([[-1, -1, -1], [0, 0, 3]]))
    np.testing.assert_allclose(codes, [[0, 0, -1, 0, 0], [0, 1, 1, 0, 0]], atol=1e-6)


def checks():
    """Each check, with the dictionary that scikit-learn gives its own coder for it."""
    dictionaries = instance_generator.PER_ESTIMATOR_CHECK_PARAMS[decomposition.SparseCoder]
    plain = instance_generator.INIT_PARAMS[decomposition.SparseCoder]
    for _, check in estimator_checks_generator(SparseCoder(**plain)):
        name = check.func.__name__
        yield pytest.param(check, dictionaries.get(name, plain), id=name)


@pytest.mark.parametrize("settings", [{}, LASSO], ids=["omp", "lasso"])
@pytest.mark.parametrize(("check", "parameters"), list(checks()))
@pytest.mark.filterwarnings("ignore")
def test_the_estimator_checks_that_scikit_learns_coder_passes(check, parameters, settings):
    try:
        check(decomposition.SparseCoder(**parameters, **settings))
    except Exception as error:
        pytest.skip(f"scikit-learn's own coder does not pass: {error}")
    check(SparseCoder(**parameters, **settings))


def test_the_parameters_and_defaults_are_scikit_learns():
    ours = SparseCoder(None).get_params()
    assert ours == {**decomposition.SparseCoder(None).get_params(), "tol": None, "backend": None}


def test_split_sign_and_its_inverse_and_names(problem):
    X, atoms = problem
    coder = SparseCoder(atoms, split_sign=True).set_output(transform="pandas")
    codes = coder.fit_transform(pd.DataFrame(X, columns=[f"x{i}" for i in range(20)]))
    np.testing.assert_allclose(codes, theirs(atoms, X, split_sign=True), atol=1e-5)
    np.testing.assert_allclose(coder.inverse_transform(codes), theirs(atoms, X) @ atoms, atol=1e-5)
    assert codes.columns[-1] == "sparsecoder119"
    assert coder.feature_names_in_[0] == "x0"


def test_a_changed_dictionary_or_parameter_counts(problem):
    X, atoms = problem
    coder = SparseCoder(atoms, **LASSO)
    first = coder.transform(X)
    atoms *= -1
    np.testing.assert_allclose(coder.transform(X), -first, atol=1e-2)
    coder.set_params(dictionary=atoms.T.copy().T[:30], transform_algorithm="omp")
    np.testing.assert_allclose(coder.transform(X), theirs(atoms[:30], X), atol=1e-5)


def test_clone_pickle_and_joblib(problem, tmp_path):
    X, atoms = problem
    coder = SparseCoder(atoms, **LASSO).fit(X)
    want = coder.transform(X)
    joblib.dump(coder, tmp_path / "coder")
    mapped = joblib.load(tmp_path / "coder", mmap_mode="r")
    for copy in (clone(coder), pickle.loads(pickle.dumps(coder)), mapped):
        np.testing.assert_array_equal(copy.transform(X), want)


def test_a_search_over_a_pipeline_in_other_processes(problem):
    atoms, y = problem[1], np.arange(40) % 2
    X = atoms[y] + 0.1 * problem[0][:40]
    pipeline = make_pipeline(SparseCoder(atoms, **LASSO), LogisticRegression())
    grid = {"sparsecoder__transform_alpha": [10, 0.1]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2).fit(X, y)
    assert search.cv_results_["mean_test_score"].tolist() == [0.5, 1]


@pytest.mark.parametrize(
    "wrong",
    [
        {"transform_algorithm": "lars"},
        {"transform_algorithm": "threshold"},
        {"transform_alpha": 0},
        {"transform_alpha": "1"},
        {"transform_n_nonzero_coefs": 0, "transform_algorithm": "omp"},
        {"positive_code": "yes"},
        {"n_jobs": 0},
        {"backend": "tpu"},
        {"dictionary": np.full((3, 20), np.nan)},
    ],
    ids=lambda wrong: next(iter(wrong)),
)
def test_errors_name_the_parameter(wrong, problem):
    X, atoms = problem
    with pytest.raises(ValueError, match=next(iter(wrong))):
        SparseCoder(**{"dictionary": atoms, **LASSO, **wrong}).transform(X)


def test_only_numpy_and_scipy_are_needed():
    script = """
import sys
import wordeq
assert "numpy" not in sys.modules
sys.modules.update(dict.fromkeys(["sklearn", "pandas", "torch", "gensim", "joblib"]))
from wordeq import *
print(SparseCoder([[1, 0], [0, 1]]).fit_transform([[1, 2]]))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[[0. 2.]]\n"
