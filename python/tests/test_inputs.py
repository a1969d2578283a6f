"""Each natural way to write an argument gives what the plainest does, or a clear error."""

import numpy as np
import pandas as pd
import pytest
from conftest import command

import wordeq

pytestmark = pytest.mark.filterwarnings("ignore::wordeq.Notice")  # of how few the words are


def test_alpha_may_go_by_its_place(problem):
    assert (wordeq.solve(*problem, 0.2) != wordeq.solve(*problem, alpha=0.2)).nnz == 0


def test_the_package_has_a_version():
    assert wordeq.__version__[0].isdigit()


@pytest.mark.parametrize("collection", [pd.Series, pd.Index, np.array, dict.fromkeys, iter])
def test_a_list_of_words_may_be_any_collection(model, few, collection):
    listed = ["day", "she"]
    assert model.dim("storm", only=collection(listed)) == model.dim("storm", only=listed)
    assert sorted(wordeq.encode(*few, only=collection(listed))) == listed
    assert model.show(collection(listed)) == model.show(*listed)


def test_a_column_may_hold_a_vector_in_each_cell(problem):
    signals, atoms = problem
    names = [f"atom{i}" for i in range(len(atoms))]
    want = wordeq.explain(signals, atoms, names, all_terms=True)
    got = wordeq.explain(pd.Series(signals.tolist()), pd.Series(list(atoms), names), all_terms=True)
    assert (got.words, got.labels, (got.codes != want.codes).nnz) == (want.words, names, 0)
    one = wordeq.explain(pd.Series(signals[0], names[:20]), atoms, names, all_terms=True)
    assert one[0].terms == want[0].terms


def test_a_number_picks_its_row_whatever_the_names(problem):
    atoms = problem[1]
    rows, words = atoms[:3], ["#2", "0", "#0"]
    model = wordeq.explain(rows, atoms, words=words)
    assert [equation.word for equation in model.show(0, 1, 2)] == words
    assert model.compare(0, 1, rows).cosine == pytest.approx(rows[0] @ rows[1], abs=1e-6)
    assert sorted(near.row for near in model.similar(2, vectors=rows)) == [0, 1]


def test_ids_are_names_and_not_places(problem):
    atoms = problem[1]
    for ids in ([2, 0, 1], [1990, 2000, 2010]):
        model = wordeq.explain(atoms[:3], atoms, words=ids)
        assert model.compare(0, 1, atoms[:3]).cosine == pytest.approx(atoms[0] @ atoms[1], abs=1e-6)


def test_a_forests_word_prints_as_an_equation(few, tmp_path):
    text = np.random.default_rng(0).choice(few[1][:100], 5000)
    (tmp_path / "text").write_text(" ".join(text), encoding="utf-8")
    command("forest", tmp_path / "text", "--rounds", 1, "-o", tmp_path / "forest.npz")
    assert str(wordeq.load(tmp_path / "forest.npz")["the"]).startswith("the = ")


def test_an_edit_keeps_every_row_whatever_its_name(few):
    vectors, words = few
    words = [*words[:-5], " lead", "two\nlines", "", "day", "day"]
    edited = wordeq.encode(vectors, words).edit(vectors, {"day": 1}, words)
    assert np.array_equal(edited, vectors)
    assert edited.flags.writeable


def test_either_side_of_a_comparison_may_be_new(model, few, folder):
    vector, raw = few[0][500], folder / "en.vec"
    assert model.compare("day", vector, raw) == model.compare(vector, "day", raw)


def test_what_could_be_misread_is_refused(model, few):
    vectors, words = few
    for message, call in {
        "for a pair": lambda: wordeq.encode(*few, axes={"GENDER": ("he", "she")}),
        "one name for each row": lambda: wordeq.encode(vectors, np.array(words)[:, None]),
        "only with `vectors`": lambda: model.similar(vectors[0]),
        "one of `a` and `b`": lambda: model.compare(vectors[0], vectors[1], vectors),
        "`scale` must": lambda: model.edit(vectors, "storm"),
    }.items():
        with pytest.raises(TypeError, match=message):
            call()
