"""TextVectorizer and contrast."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import wordeq

TEXTS = ["The doctor saw a patient.", "A nurse at the hospital"] * 10
TEXTS += ["The band played a song!", "A singer and a guitar"] * 10
LABELS = [10] * 20 + [2] * 20


@pytest.fixture(scope="module")
def topics(few):
    with pytest.warns(wordeq.Notice, match="forms left out"):
        return wordeq.encode(*few, method="topics")


@pytest.mark.parametrize("use_idf", [True, False])
def test_words_with_atoms_get_scikit_learns_weights(model, use_idf):
    atoms = [word for word in model.labels[100:200] if word.isalpha() and word.islower()]
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(atoms, n % 40)) for n in range(3000)]
    ours = wordeq.TextVectorizer(model, use_idf=use_idf)
    theirs = TfidfVectorizer(sublinear_tf=True, use_idf=use_idf, vocabulary=atoms)
    features = ours.fit(texts[:5]).transform(texts)
    names = list(ours.get_feature_names_out())
    want = theirs.fit(texts[:5]).transform(texts)
    assert features.nnz == want.nnz
    assert abs(features[:, [names.index(word) for word in atoms]] - want).max() < 1e-6


def test_a_pickle_works_in_another_process(folder, topics, tmp_path):
    vectorizer = wordeq.TextVectorizer([folder / "en.npz", topics])
    features = vectorizer.fit_transform(pd.Series(TEXTS))
    assert features.shape[1] == len(set(vectorizer.get_feature_names_out()))
    (tmp_path / "saved").write_bytes(pickle.dumps((vectorizer, TEXTS, features)))
    check = "v, t, x = pickle.load(open('saved', 'rb')); assert (v.transform(t) != x).nnz == 0"
    subprocess.run([sys.executable, "-c", "import pickle; " + check], cwd=tmp_path, check=True)


def test_a_grid_search(model):
    pipeline = make_pipeline(wordeq.TextVectorizer(model), LogisticRegression())
    search = GridSearchCV(pipeline, {"textvectorizer__use_idf": [True, False]}, cv=2)
    assert list(search.fit(TEXTS, LABELS).predict(["doctors", "songs"])) == [10, 2]


def test_what_is_no_list_of_texts(model):
    vectorizer = wordeq.TextVectorizer(model)
    with pytest.raises(NotFittedError):
        vectorizer.transform(TEXTS)
    for texts, message in [
        ("a text", "must be a list"),
        (pd.DataFrame({"text": TEXTS}), "one column"),
        (pd.Series(["a text", None]), "row 1 .*fillna"),
        (["zzz"], "none of the words"),
    ]:
        with pytest.raises(ValueError, match=message):
            vectorizer.fit(texts)
    assert vectorizer.fit(iter(TEXTS)).transform(["", "zzz \ud800"]).nnz == 0
    assert vectorizer.transform([]).shape == (0, len(model.labels))


def test_contrast_of_lists_and_of_a_file(model, tmp_path):
    found = pd.DataFrame(wordeq.contrast(model, TEXTS, np.array(LABELS)))
    assert list(found["group"].unique()) == [2, 10]
    assert "guitar" in set(found[found["group"] == 2]["label"])
    pd.DataFrame({"text": TEXTS, "label": LABELS}).to_csv(tmp_path / "texts.csv")
    from_file = pd.DataFrame(wordeq.contrast(model, tmp_path / "texts.csv"))
    assert from_file.astype({"group": int}).equals(found)
    nothing = wordeq.contrast(model, TEXTS, ["a", "a", "b", "b"] * 10)
    assert (nothing, str(nothing)[:20]) == ([], "Nothing beats chance")


def test_contrast_of_rows(topics):
    plural = [word.endswith("s") for word in topics.words]
    first = next(row for row in wordeq.contrast(topics, labels=plural) if row["group"] is True)
    values = topics.codes[:, [topics.labels.index(first["label"])]].toarray()
    assert first["label"] == "PLURAL-NOUN"
    assert first["mean"] == pytest.approx(values[plural].mean())


def test_what_cannot_be_contrasted(model, tmp_path):
    for arguments, message in [
        ((TEXTS, LABELS[1:]), "40 texts and 39 labels"),
        ((TEXTS, [1] * 40), "two or more groups"),
        ((TEXTS, [*LABELS[1:], np.nan]), "row 39 is missing"),
        ((None, LABELS), "40 labels, and the model has"),
        ((tmp_path / "texts.csv", LABELS), "either labelled texts or `labels`"),
    ]:
        with pytest.raises(ValueError, match=message):
            wordeq.contrast(model, *arguments)
