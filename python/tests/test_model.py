import json
import pickle
import re
import warnings
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import command, unit
from gensim.models import KeyedVectors

import wordeq

pytestmark = pytest.mark.filterwarnings("ignore::wordeq.Notice")  # of how few the words are


def content(model, tmp_path):
    model.save(tmp_path / "saved.npz")
    return (tmp_path / "saved.npz").read_bytes()


@pytest.fixture(scope="module")
def small(few):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", wordeq.Notice)
        return wordeq.encode(*few)


@pytest.fixture(scope="module")
def keyed(few):
    keyed = KeyedVectors(few[0].shape[1])
    keyed.add_vectors(few[1], few[0])
    return keyed


def test_every_form_of_vectors_gives_the_commands_file(few, keyed, tmp_path):
    vectors, words = few
    keyed.save_word2vec_format(tmp_path / "few.bin", binary=True)
    command("encode", tmp_path / "few.bin", "-o", tmp_path / "few.npz", "--alpha", 0.3)
    want = (tmp_path / "few.npz").read_bytes()
    for given in [
        (vectors, words),
        (np.asfortranarray(vectors, np.float64), np.array(words)),
        (vectors, (word.encode() for word in words)),
        (vectors, keyed.key_to_index),
        (keyed,),
        (pd.DataFrame(vectors, index=words),),
        (dict(zip(words, vectors, strict=True)),),
        (tmp_path / "few.bin",),
    ]:
        assert content(wordeq.encode(*given, alpha=0.3), tmp_path) == want


def lines(pairs):
    return "\n".join(f"{key}\t{value}" for key, value in pairs.items())


def test_lists_and_mappings_stand_for_their_files(few, small, tmp_path):
    vectors, words = few
    counts = {word: 5 + i % 7 * 1000 + i for i, word in enumerate(words)}
    tags = {word: "NOUN" if i % 2 else "X" for i, word in enumerate(words)}
    axes = {"GENDER": [("he", "she"), ("his", "her")], "TIME": ["day", "year"]}
    for option, value, text in [
        ("only", {"she", "day"}, "she\nday"),
        ("basis_words", np.array(["she", "day"]), "she\nday"),
        ("frequencies", pd.Series(counts), lines({"WORD": "count", **counts})),
        ("pos", tags, lines(tags)),
        ("lemmas", {"years": "year", "was": "be"}, "years\tyear\nwas\tbe\n"),
        ("axes", axes, "GENDER: he:she his:her\nTIME: day year"),
        ("basis", small, None),
    ]:
        path = tmp_path / option
        path.write_text(text, encoding="utf-8") if text else small.save(path)
        more = {"top": 500} if option == "frequencies" else {"alpha": 0.05}
        want = content(wordeq.encode(vectors, words, **{option: path}, **more), tmp_path)
        assert content(wordeq.encode(vectors, words, **{option: value}, **more), tmp_path) == want


def test_lemmas_come_as_tuples_or_as_a_frame(few):
    vectors, words = few
    steps = [(word + "s", word, "MANY") for word in words if word + "s" in words]
    model = wordeq.encode(vectors, words, lemmas=steps)
    frame = pd.DataFrame(steps, columns=["form", "lemma", "name"]).iloc[:, ::-1]
    assert (wordeq.encode(vectors, words, lemmas=frame).codes != model.codes).nnz == 0
    assert {"year", "MANY"} <= dict(model["years"].terms).keys()
    examples = model.dim("MANY").examples
    assert examples and all(base + "s" == word for base, word in examples)
    with pytest.raises(TypeError, match="a form, its lemma"):
        wordeq.encode(vectors, words, lemmas=["years", "year"])


def test_any_text_is_a_name(few):
    odd = ["new york", "a,b", 'say "x"', "two\nlines", "back\\slash", "東京", "--alpha", "1", " "]
    model = wordeq.encode(few[0], few[1][: -len(odd)] + odd)
    assert model.words[-len(odd) :] == odd
    assert [model[word].word for word in odd] == odd
    with pytest.raises(KeyError, match='"--count" is not in the model'):
        model["--count"]


def test_rows_without_names_go_by_number(few):
    with pytest.warns(wordeq.Notice, match="`words` names them"):
        model = wordeq.encode(pd.DataFrame(few[0]))
    assert model["7"] == model[7] == model[7 - len(model)]
    assert wordeq.encode(few[0], basis=model, only=range(7, 9)).words == ["7", "8"]
    with pytest.raises(IndexError):
        model[len(model)]


@pytest.mark.parametrize(
    ("options", "error", "text"),
    [
        ({"words": ["a", "b"]}, ValueError, "1000 rows, but `words` has 2 names"),
        ({"words": {"a", "b"}}, TypeError, "`words` must have an order"),
        ({"words": pd.Series(["a", None])}, ValueError, "`words`: the name of row 1 is missing"),
        ({"only": []}, TypeError, "`only` must hold something"),
        ({"size": 0}, ValueError, "`size` must be from 1"),
        ({"no_grammar": True, "pos": {"a": "X"}}, ValueError, "`pos` .* `no_grammar=True`"),
        ({"basis": "absent.npz"}, FileNotFoundError, "absent.npz"),
        ({"axes": {"CITY": ["day", ("he", "she")]}}, TypeError, "`axes`"),
        ({"pos": {"day": "NN"}}, TypeError, '`pos` .* "NN" is not a Universal'),
        ({"frequencies": {"day": "many"}}, TypeError, "`frequencies` must be"),
        ({"column": "grade=4"}, TypeError, "`column` .* the roles are"),
        ({"axes": {"GENDER": "he:she"}}, TypeError, "`axes`"),
        ({"output": "x.npz"}, TypeError, "save"),
        ({"help": True}, TypeError, "no parameter `help`"),
    ],
)
def test_errors_name_the_parameter(options, error, text, few):
    with pytest.raises(error, match=text):
        wordeq.encode(few[0], **{"words": few[1], **options})


def test_a_nan_is_named_by_its_row(few):
    vectors = few[0].copy()
    vectors[900, 5] = np.nan
    with pytest.raises(ValueError, match=r"`vectors`: row 900\b"):
        wordeq.encode(vectors, few[1])


def test_an_equation_is_its_row_of_the_codes(model):
    row = model.codes[[model.words.index("running")]]
    weights = {model.labels[j]: x for j, x in zip(row.indices, row.data, strict=True)}
    equation = model["running"]
    assert dict(equation.terms) == pytest.approx(weights)
    assert equation.terms == sorted(equation.terms, key=lambda term: -abs(term.weight))
    assert equation.explained == pytest.approx(1 - model.error[model.words.index("running")])
    with pytest.raises(KeyError, match="try hurricane"):
        model["huricane"]


def test_neighbours_are_those_of_the_rebuilt_vectors(model):
    rebuilt = model.codes @ model.atoms
    cosines = rebuilt @ rebuilt[model.words.index("piano")]
    want = {model.words[row]: cosines[row] for row in np.argsort(-cosines)[1:6]}
    near = model.similar("piano", 5)
    assert dict(near) == pytest.approx(want, abs=1e-5)
    assert list(pd.DataFrame(near).columns) == ["word", "cosine"]
    assert {label for label, _ in near[0].shared} <= dict(model["piano"].terms).keys()


def test_a_dimension_is_its_column_of_the_codes(model):
    column = model.codes[:, [model.labels.index("storm")]].toarray()[:, 0]
    dimension = model.dim("storm", 3)
    assert dimension.positive == (column > 0).sum()
    assert [w for w, _ in dimension.highest] == [model.words[i] for i in np.argsort(-column)[:3]]
    with pytest.raises(KeyError, match="not a dimension"):
        model.dim("no such label")
    with pytest.raises(TypeError, match="`label` must be a str, not list"):
        model.dim(["storm"])


def test_results_print_as_the_commands_do(model, folder):
    path, sum_ = folder / "en.npz", "Paris - France + Italy"
    for result, arguments in [
        (model[sum_], ["show", path, sum_]),
        (model.show("piano", "storm", n=2), ["show", path, "piano", "storm", "-n", 2]),
        (model.show("piano", format="latex"), ["show", path, "piano", "--format", "latex"]),
        (model.similar("piano", space="sparse"), ["similar", path, "piano", "--space", "sparse"]),
        (model.dim("storm"), ["dim", path, "storm"]),
    ]:
        assert f"{result}\n" == command(*arguments)
        assert pickle.loads(pickle.dumps(result)) == result


def test_a_model_needs_no_file_and_pickles(small, tmp_path):
    small.save(tmp_path / "small.npz")
    loaded = wordeq.load(tmp_path / "small.npz")
    (tmp_path / "small.npz").unlink()
    assert pickle.loads(pickle.dumps(loaded))["day"] == loaded["day"] == small["day"]


def test_a_file_of_the_first_release_saves_as_it_was(tmp_path):
    old = Path(__file__).parents[2] / "model" / "testdata" / "v1.npz"
    model = wordeq.load(old)
    assert model.codes.shape == (len(model.words), len(model.labels))
    assert content(model, tmp_path) == old.read_bytes()


def test_bad_files_are_refused(small, tmp_path):
    (tmp_path / "cut.npz").write_bytes(content(small, tmp_path)[:-100])
    with pytest.raises(ValueError, match=r"cut\.npz is not a model"):
        wordeq.load(tmp_path / "cut.npz")
    with pytest.raises(FileNotFoundError, match="absent"):
        small.save(tmp_path / "absent" / "x.npz")


def test_a_sweep_is_the_commands_table(keyed, tmp_path):
    keyed.save_word2vec_format(tmp_path / "few.bin", binary=True)
    (tmp_path / "pairs.txt").write_text("he she 9\nday year 7\nhe day 1\nher year 0\n")
    flags = ["--alphas=0.2,0.3", "--methods=readable,paper", "--eval", tmp_path / "pairs.txt"]
    rows = json.loads(command("sweep", tmp_path / "few.bin", "--json", *flags))
    options = {"alphas": np.array([0.2, 0.3]), "methods": ["readable", "paper"]}
    table = pd.DataFrame(wordeq.sweep(keyed, eval=[tmp_path / "pairs.txt"], **options))
    for column in ("method", "alpha", "terms", "error"):
        assert table[column].tolist() == [row[column] for row in rows]
    assert table["pairs.txt"].tolist() == [row["scores"][0]["spearman"] for row in rows]


def test_explain_recovers_a_mixture_and_not_noise():
    rng = np.random.default_rng(0)
    atoms, names = unit(rng.normal(size=(2000, 200))), [f"atom{i}" for i in range(2000)]
    rows = [50 * (3 * atoms[5] + 2 * atoms[9] + atoms[77]), rng.normal(size=200)]
    for given in [(atoms, names), (pd.DataFrame(atoms, index=names),)]:
        model = wordeq.explain(rows, *given, words=["same", "same"], terms=3)
        assert [label for label, _ in model[0].terms] == ["atom5", "atom9", "atom77"]
        assert model[0].explained > 0.99 > model[0].chance
        assert model[1].terms == []
        assert model.best(1) == [model[0]]
        assert model[0].nearest[0].label == "atom5"
        assert f"nearest: {model[1].nearest[0].label} " in repr(model[1])
        assert f"chance {model[0].chance:.0%})" in repr(model[0])


def test_explain_turns_a_matrix_and_takes_an_alpha():
    atoms = np.random.default_rng(0).normal(size=(500, 100))
    names, columns = [f"atom{i}" for i in range(500)], (atoms[:3] + atoms[3:6]).T
    with pytest.warns(wordeq.Notice, match="its columns are the vectors"):
        model = wordeq.explain(columns, atoms, names, alpha=0.1)
    assert {label for label, _ in model[2].terms} == {"atom2", "atom5"}
    assert model.meta["alpha"] == 0.1


def test_a_zero_row_is_not_among_the_best():
    rng = np.random.default_rng(0)
    atoms = rng.normal(size=(500, 100))
    rows = [np.zeros(100), atoms[7] + 0.2 * rng.normal(size=100)]
    with pytest.warns(wordeq.Notice, match="zero vectors"):
        model = wordeq.explain(rows, atoms, [f"atom{i}" for i in range(500)])
    assert [equation.word for equation in model.best(2)] == ["1", "0"]


def test_explain_on_a_model_and_its_advice(small, few):
    vectors, words = few
    assert wordeq.explain(vectors[words.index("day")], small)[0].terms[0].label == "day"
    with pytest.raises(ValueError, match="`centre=True`"):
        wordeq.explain(vectors + 1, small)
    assert len(wordeq.explain(vectors + 1, small, centre=True)) == len(words)


def test_compare_and_similar_go_by_the_raw_vectors(small, few, keyed):
    vectors = few[0]
    why = small.compare("day", "year", vectors)
    assert why == small.compare("day", few[1].index("year"), keyed)
    assert why.cosine == pytest.approx(keyed.similarity("day", "year"), abs=1e-5)
    assert sum(dict(why.terms).values()) + why.remainder == pytest.approx(why.cosine)
    near = small.similar("day", 3, vectors=keyed)
    assert dict(near) == pytest.approx(dict(keyed.most_similar("day", topn=3)), abs=1e-5)
    assert small.similar(keyed["day"], 1, vectors=vectors)[0].row == few[1].index("day")
    assert small.compare(keyed["day"], "year", vectors).cosine == pytest.approx(why.cosine)
    with pytest.raises(ValueError, match="not the vectors that the model was made from"):
        small.compare("day", "year", vectors[::-1])


def test_edit_changes_only_the_rows_that_use_a_label(small, few):
    label = small["year"].terms[0].label
    users = small.codes[:, [small.labels.index(label)]].toarray()[:, 0] != 0
    edited = small.edit(few[0], {label: 0})
    np.testing.assert_array_equal((edited != few[0]).any(1), users)
    with pytest.raises(KeyError, match="nonsense"):
        small.edit(few[0], {"nonsense": 0})


class Page(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(result._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_names_stay_text_in_a_notebook():
    atoms = unit(np.random.default_rng(0).normal(size=(300, 300)))
    names = [f"<img src=x onerror=alert({i})>&amp;" for i in range(300)]
    rows = np.array([atoms[0] - atoms[1] / 2, atoms[0] + atoms[2]])
    model = wordeq.explain(rows, atoms, names, words=names[:2], signed=True, terms=2)
    table = wordeq.Table([{names[0]: names[1], "error": 0.5}])
    results = [model, model[0], model.show(names[0]), model.dim(names[0]), model.similar(1), table]
    for page in map(Page, [*results, model.compare(0, 1, rows)]):
        assert "img" not in page.tags
        assert names[0] in page.texts
    widths = re.findall(r"width:([\d.]+)em", model[0]._repr_html_())
    assert float(widths[1]) / float(widths[0]) == pytest.approx(0.5, abs=0.01)
