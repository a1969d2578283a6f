import json
import pickle

import pandas as pd
import pytest
from conftest import command

import wordeq

pytestmark = pytest.mark.filterwarnings("ignore::wordeq.Notice")


@pytest.fixture(scope="module")
def pair(few):
    """Vectors, a copy in which water has gained music, and their words."""
    before, words = few[0][:, :100], few[1]
    after = before.copy()
    after[words.index("water")] += after[words.index("music")]
    return before, after, words


def test_the_table_is_the_commands(pair, tmp_path):
    before, after, words = pair
    paths = [tmp_path / "before.csv", tmp_path / "after.csv"]
    for vectors, path in zip((before, after), paths, strict=True):
        pd.DataFrame(vectors, index=words).to_csv(path)
    changes = wordeq.diff(before, after, iter(words), n=3)
    assert f"{changes}\n" == command("diff", *paths, "-n", 3)
    first = json.loads(command("diff", *paths, "--json"))[0]
    assert (changes[0]["word"], changes[0]["cosine"]) == ("water", first["cosine"])
    assert changes[0]["terms"] == [(term["label"], term["weight"]) for term in first["terms"]]
    assert list(pd.DataFrame(changes).columns) == ["word", "cosine", "score", "terms"]
    assert (changes.shared, changes.topics[0]["gained"][0]) == (1000, "water")
    assert pickle.loads(pickle.dumps(changes)).topics == changes.topics
    assert first["terms"][0]["label"] in changes._repr_html_()


def test_each_side_may_carry_or_be_given_its_own_names(pair):
    before, after, words = pair
    want = wordeq.diff(before, after, words, only=["water"])
    frame = pd.DataFrame(after, index=words)
    for got in (
        wordeq.diff(dict(zip(words, before, strict=True)), frame, only=["water"]),
        wordeq.diff(before, frame, before_words=words, only=["water"]),
    ):
        assert got == want
    assert wordeq.diff(wordeq.encode(before, words), frame).shared == 1000
    with pytest.raises(ValueError, match="hardly better than with their words shuffled"):
        wordeq.diff(before, after[::-1], words)
    with pytest.raises(ValueError, match="too few words are shared"):
        wordeq.diff(before, frame)


def test_senses_are_groups_of_the_word_terms(model, tmp_path):
    bank = model["bank"]
    axes = model.labels[: model.meta["axes"]]
    grouped = [term for sense in bank.senses for term in sense]
    assert sorted(grouped) == sorted(term for term in bank.terms if term.label not in axes)
    assert model[model.words.index("bank")].senses == bank.senses
    assert not any(label in axes for sense in model["running"].senses for label, _ in sense)
    shown = model.show("bank", "piano", senses=True, plot=tmp_path / "senses.svg")
    assert str(shown[0]).count("sense") == len(bank.senses)
    assert all(f">{word}<" in (tmp_path / "senses.svg").read_text() for word in ("bank", "piano"))
