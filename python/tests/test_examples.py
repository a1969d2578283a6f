"""The examples of the docstrings and of the manual."""

import doctest
import importlib
import os
import re
import subprocess
import sys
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


@pytest.mark.filterwarnings("ignore::wordeq.Notice")
def test_the_tutorial(tmp_path, monkeypatch, capfd):
    reviews = Path(os.environ.get("WORDEQ_DATA", ""), "classification", "sst2")
    if not reviews.is_dir():
        pytest.skip("WORDEQ_DATA names no folder with SST-2")
    monkeypatch.chdir(tmp_path)
    stand_ins = f"""pip() {{ :; }}
        curl() {{ cp '{reviews}'/stsa.binary.* .; }}
        wordeq() {{ '{sys.executable}' -m wordeq "$@"; }}
    """
    page = PAGE.with_name("tutorial.md").read_text("utf-8")
    script = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    subprocess.run(["sh", "-ec", stand_ins + script], check=True)
    run(page)
    printed = capfd.readouterr().out
    for claim in (
        r"teachers = \S+ \* teacher \+ \S+ \* PLURAL-NOUN",
        r"sense 2: \S+ \* trout \+ \S+ \* fish\n",
        r"(?s)negative: 3310 texts.* minutes, .*positive: 3610 texts.*entertaining",
        r"accuracy 0\.(7[89]|8\d)",
    ):
        assert re.search(claim, printed), claim
        assert re.search(claim, page), claim
    assert (tmp_path / "findings.png").exists()
