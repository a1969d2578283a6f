"""The tests run on an installed package: make test-python."""

import subprocess
import sys

import numpy as np
import pytest

import wordeq


def command(*arguments):
    """Run the wordeq command, and return what it prints."""
    line = [sys.executable, "-m", "wordeq", *map(str, arguments)]
    return subprocess.run(line, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """en.vec, which is the built-in sample as its codes rebuild it, and its model en.npz."""
    folder = tmp_path_factory.mktemp("english")
    command("demo", "-o", folder / "demo.npz")
    command("convert", folder / "demo.npz", "--space", "rebuilt", "-o", folder / "en.vec")
    command("encode", folder / "en.vec", "-o", folder / "en.npz")
    return folder


@pytest.fixture(scope="session")
def model(folder):
    return wordeq.load(folder / "en.npz")


@pytest.fixture(scope="session")
def few(model):
    """The vectors of a few words, and those words."""
    return model.codes[:1000] @ model.atoms, model.words[:1000]


@pytest.fixture
def problem():
    """Signals and atoms."""
    rng = np.random.default_rng(0)
    return unit(rng.normal(size=(50, 20))), unit(rng.normal(size=(60, 20)))
