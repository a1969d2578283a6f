"""The examples of the docstrings and of docs/python.md."""

import doctest
import importlib
import re
from pathlib import Path

import pytest
from conftest import command

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


@pytest.fixture(autouse=True)
def _among_the_files(folder, monkeypatch):
    monkeypatch.chdir(folder)


@pytest.mark.parametrize(
    "name", ["", "._solve", "._sklearn", "._model", "._jobs", "._diff", "._texts", "._vectorizer"]
)
def test_the_docstrings(name):
    failed, attempted = doctest.testmod(importlib.import_module("wordeq" + name))
    assert attempted > 0
    assert failed == 0


def run(text):
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})


@pytest.mark.filterwarnings("ignore::wordeq.Notice")
def test_the_page_with_the_package():
    run(PAGE.read_text("utf-8").partition("## Without the package")[0])


def test_the_page_without_the_package(capsys):
    run(PAGE.read_text("utf-8").partition("## Without the package")[2])
    printed = capsys.readouterr().out
    _, _, weight, _, label, *_ = command("show", "en.npz", "hurricane").split()
    nearest = command("similar", "en.npz", "hurricane", "-n", 3).splitlines()
    assert f"hurricane = {float(weight):+.2f} {label} " in printed
    assert "nearest: " + " ".join(line.split()[1] for line in nearest) in printed


@pytest.mark.filterwarnings("ignore::wordeq.Notice")
def test_the_page_on_topics(capsys):
    run(PAGE.with_name("topics.md").read_text("utf-8"))
    assert capsys.readouterr().out.startswith("health music\n")
