"""Each natural way to write an argument gives what the plainest does, or a clear error."""

import random
import sys
from functools import partial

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


def same_model(a, b):
    return (a.words, a.labels) == (b.words, b.labels) and (a.codes != b.codes).nnz == 0


@pytest.fixture(scope="module")
def tiny(few):
    """Narrow vectors of a few words, and their frame with the words in a column."""
    vectors, words = few[0][:300, :20].astype(np.float32), few[1][:300]
    frame = pd.DataFrame(vectors).add_prefix("dim_")
    frame.insert(0, "word", words)
    return vectors, words, frame


def test_a_frame_is_read_as_its_csv(tiny, tmp_path):
    vectors, words, frame = tiny
    want, counts = wordeq.encode(vectors, words), np.arange(9000, 0, -30)
    in_cells = pd.DataFrame({"text": words, "embedding": list(vectors), "x": 0.5, "y": counts / 7})
    for shape in [
        frame,
        frame.set_index("word").assign(count=counts),
        frame.assign(count_2020=counts, source="news"),
        frame.reset_index(names="Unnamed: 0"),
        frame.iloc[:, [*range(1, 21), 0]].set_axis(range(600, 0, -2)),
        in_cells,
        in_cells.assign(embedding=[str(row.tolist()) for row in vectors]),
    ]:
        assert same_model(wordeq.encode(shape), want)
    assert same_model(wordeq.encode(frame.iloc[:, 1:].assign(count=counts), words), want)
    frame.assign(count=counts).to_csv(tmp_path / "frame.csv")
    with pytest.warns(wordeq.Notice, match='`vectors`: left out .* "count"'):
        read = wordeq.encode(pd.read_csv(tmp_path / "frame.csv", keep_default_na=False))
    assert same_model(read, wordeq.encode(tmp_path / "frame.csv"))
    assert wordeq.explain(vectors[:2], frame.assign(count=counts)).labels == words


def test_the_advice_for_two_columns_of_vectors_works(tiny):
    vectors, words, _ = tiny
    frame = pd.DataFrame({"old": list(vectors[::-1]), "new": list(vectors)}, index=words)
    with pytest.raises(ValueError, match='or `column="dimension=3"`'):
        wordeq.encode(frame)
    for column in ("dimension=3", ["dimension=new"]):
        assert same_model(wordeq.encode(frame, column=column), wordeq.encode(vectors, words))


def test_the_vectors_own_names_in_another_order_are_refused(tiny, tmp_path):
    vectors, words, frame = tiny
    swapped = [*words[:-2], words[-1], words[-2]]
    (tmp_path / "words.txt").write_text("\n".join(swapped), encoding="utf-8")
    ids = {word: row for row, word in enumerate(swapped)}
    for carrier in (dict(zip(words, vectors, strict=True)), frame, frame.set_index("word")):
        for names in (sorted(words), swapped, ids, tmp_path / "words.txt"):
            with pytest.raises(ValueError, match="leave out `words`"):
                wordeq.encode(carrier, names)
        with pytest.raises(ValueError, match="leave out `names`"):
            wordeq.explain(vectors[0], carrier, swapped)
        for names in (words, [word.lower() for word in words]):
            assert wordeq.encode(carrier, names).words == names


def test_lists_and_dicts_are_taken_as_they_are(tiny):
    vectors, words, _ = tiny
    odd = [" became", "\n", "a,b", "word", "apollo 11", '"q"']
    names = [*words[: -len(odd)], *odd]
    # As text, 1.011 would pass for 1011.
    counts = dict.fromkeys(words, 1.011) | dict.fromkeys(odd, 900) | {"became": 0.001}
    model = wordeq.encode(vectors, names, frequencies=counts, top=len(odd), no_grammar=True)
    np.testing.assert_allclose(model._member("mean"), vectors[-len(odd) :].mean(0), atol=1e-6)
    listed = wordeq.encode(vectors, names, only=odd, basis_words=odd[::-1], no_grammar=True)
    assert (listed.words, listed.labels) == (odd, odd[::-1])
    axes = {"odd": [("apollo 11", "a,b")]}
    assert wordeq.encode(vectors, names, axes=axes, no_grammar=True).labels[0] == "ODD"
    with pytest.raises(ValueError, match="`words` has 301 names"):
        wordeq.encode(vectors, ["word", *words])


def test_a_path_may_hold_a_comma(tiny, tmp_path):
    path = tmp_path / "a,b.txt"
    path.write_text("he she 9\nhis her 7\nhe the 1\nher of 0\n", encoding="utf-8")
    for sets in ([path], str(path)):
        assert "a,b.txt" in wordeq.sweep(*tiny[:2], alphas=0.3, eval=sets, space="rebuilt")[0]
    tiny[2].to_csv(tmp_path / "tiny.csv", index=False)
    assert "a,b.txt" in command(
        "sweep", tmp_path / "tiny.csv", "--alphas=0.3", "--space=rebuilt", "--eval", path
    )


@pytest.mark.parametrize("n", [-1, 0])
def test_a_count_must_be_positive(model, n):
    for call in (model.best, partial(model.dim, "storm"), partial(model.similar, "storm")):
        with pytest.raises(ValueError, match="`n` must be from 1"):
            call(n)


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's devices")
@pytest.mark.parametrize("path", ["-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"])
def test_standard_input_is_refused(path, tiny):
    for arguments, options in [((path,), {}), ((tiny[0], path), {}), (tiny[:2], {"only": path})]:
        with pytest.raises(ValueError, match="standard input"):
            wordeq.encode(*arguments, **options)


def test_what_a_model_gives_is_no_way_to_change_it(tiny):
    model = wordeq.encode(*tiny[:2])
    labels, last = list(model.labels), model[299]
    for change in (lambda names: names.sort(), random.shuffle, lambda names: names.clear()):
        change(model.words)
        change(model.labels)
        assert (model.words, list(model), model.labels) == (tiny[1], tiny[1], labels)
        assert model.show(299) == [last]
    mine = model.words
    mine.sort()
    assert mine == sorted(tiny[1])
    with pytest.raises(ValueError, match="read-only"):
        model.error.sort()
