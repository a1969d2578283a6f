"""A word's lemma, its forms and the atoms that it may not use, for check_model.py.

It follows docs/method.md, and has no code in common with wordeq.
"""

import gzip
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import snowballstemmer

TABLES = Path(__file__).resolve().parent.parent / "internal/basis"
ENDINGS = {"s": ["PLURAL-NOUN", "THIRD-PERSON"], "ed": ["PAST-TENSE"], "ing": ["PARTICIPLE"]}
LONGEST_ENDING, STEM, SHORT_STEM = 5, 3, 2


class Derivation(NamedTuple):
    lemma: str | None
    forms: list[str]
    is_guess: bool = False  # its first form comes from a rule alone


@cache
def table(name: str) -> dict[str, list[str]]:
    lines = gzip.decompress((TABLES / f"{name}.tsv.gz").read_bytes()).decode().splitlines()
    return {cells[0]: cells[1:] for cells in (line.split("\t") for line in lines)}


@cache
def ranks() -> dict[str, int]:
    return {word: rank for rank, word in enumerate(table("lexicon"), 1)}


def trim(word: str) -> str:
    marks = "".join(c for c in word if c.isspace() or unicodedata.category(c)[0] == "P")
    return word.strip(marks) or word


def lower(word: str) -> str:
    return "".join(c.lower()[0] for c in word)


def fold(word: str) -> str:
    return lower(trim(word))


def decomposed(word: str) -> str:
    return unicodedata.normalize("NFD", word)


def plain(word: str) -> str:
    return "".join(c for c in decomposed(word) if not "\u0300" <= c <= "\u036f")


def is_spelled(word: str) -> bool:
    return all(unicodedata.category(c)[0] in "LM" for c in word)


def is_all_caps(word: str) -> bool:
    return sum(map(str.isupper, word)) > 1 and not any(map(str.islower, word))


def with_shape(word: str, d: Derivation) -> Derivation:
    """Add the forms of a word's case and marks that its lemma lacks."""
    forms = list(d.forms)
    if is_all_caps(trim(word)):
        forms += ["ALL-CAPS"] * (not is_all_caps(d.lemma or ""))
    elif trim(word)[:1].isupper() and d.lemma and not d.lemma[0].isupper():
        forms.append("CAPITALIZATION")
    return d._replace(forms=forms + ["FRAGMENT"] * (word[:2] == "##" and len(word) > 2))


class Grammar:
    """The rules of a model, with its word atoms. A subclass says where lemmas come from."""

    def __init__(self, atoms: Iterable[str], rules: list[tuple[str, dict[str, Any]]]) -> None:
        self.atoms, self.rules = dict.fromkeys(atoms), rules
        self.by_stem: defaultdict[str, set[str]] = defaultdict(set)
        for atom in self.atoms:
            for stem in self.stems(atom):
                self.by_stem[stem].add(atom)
        self.known: defaultdict[str, list[str]] = defaultdict(list)

    def know(self, words: Iterable[str]) -> None:
        for word in filter(is_spelled, words):
            self.known[plain(word)].append(word)

    def stems(self, word: str) -> set[str]:
        raise NotImplementedError

    def derivations(self, word: str) -> list[Derivation]:
        """List the ways to derive a word, less the forms of its shape. The last is no guess."""
        raise NotImplementedError

    def barred(self, word: str, lemma: str | None) -> set[str]:
        kin = {atom for stem in self.stems(word) for atom in self.by_stem[stem]}
        if lemma in self.atoms and lemma not in kin:
            kin |= {atom for stem in self.stems(lemma) for atom in self.by_stem[stem]}
        return kin - {lemma}

    def bases(self, word: str) -> Iterator[tuple[str, str]]:
        """Yield each known word that a rule turns into this one, with the rule's form."""
        for form, rule in self.rules if is_spelled(word) else []:
            old, new = (decomposed(rule.get(key, "")) for key in ("from", "to"))
            stem = plain(word)[: len(plain(word)) - len(plain(new))]
            if not decomposed(word).endswith(new) or len(stem) < SHORT_STEM:
                continue
            stems = [stem]
            if added := plain(rule.get("prefix", "") + rule.get("infix", "")):
                end = 0 if stem[0].isupper() else len(stem) - len(added) - STEM + 1
                places = range(min(end, 1)) if "prefix" in rule else range(1, end)
                stems = [
                    stem[:k] + stem[k + len(added) :] for k in places if stem[k:].startswith(added)
                ]
            for shorter in stems:
                for base in self.known.get(shorter + plain(old), []):
                    if base != word and decomposed(base).endswith(old):
                        yield base, form


class FromLexicon(Grammar):
    """Lemmas from the English lexicon, or from case alone."""

    def __init__(self, atoms: list[str], rules: list[tuple[str, Any]], lexicon: str) -> None:
        self.lemmas = table("lemmas") if lexicon == "english" else {}
        self.stemmer = snowballstemmer.stemmer("english")
        super().__init__(atoms, rules)
        self.spelled: dict[str, str] = {}
        for atom in atoms:
            if atom == fold(atom) or fold(atom) not in self.spelled:
                self.spelled[fold(atom)] = atom
        self.know(self.spelled)

    def lineage(self, word: str) -> list[str]:
        line = [fold(word)]
        while line[-1] in self.lemmas:
            line.append(self.lemmas[line[-1]][0])
        return line

    def stems(self, word: str) -> set[str]:
        line = self.lineage(word)
        return set(self.stemmer.stemWords({line[0], line[-1]}))

    def readings(self, spelling: str) -> list[str]:
        lemma, form = self.lemmas[spelling][:2]
        for ending, forms in ENDINGS.items():
            is_added = not lemma.endswith(ending) or spelling.startswith(lemma)
            if not form and spelling.endswith(ending) and is_added:
                return forms
        return [form]

    def derivations(self, word: str) -> list[Derivation]:
        line, is_atom = self.lineage(word), word in self.atoms
        first = is_atom and (word == line[0] or line[0] not in self.atoms)
        lemma = next((self.spelled[s] for s in line[first:] if s in self.spelled), None)
        guesses = []
        if lemma is None and is_atom and (len(line) == 1 or word != line[0]):
            return [Derivation(None, [])]
        if not self.atoms and self.lemmas and self.prefers_small(trim(word)):
            lemma = line[-1]
        elif lemma is None and len(line) == 1:
            guesses = [
                Derivation(self.spelled[base], [form], True) for base, form in self.bases(line[0])
            ]
        steps = line[: line.index(fold(lemma))] if lemma else line[:-1]
        readings = product(*map(self.readings, steps))
        return guesses + [Derivation(lemma, list(filter(None, forms))) for forms in readings]

    @staticmethod
    def prefers_small(word: str) -> bool:
        small, own = ranks().get(lower(word)), ranks().get(word)
        return small is not None and (own is None or small < max(3 * own, 10_000))


class FromLinks(Grammar):
    """Lemmas from the links of a model's file."""

    def __init__(
        self, atoms: list[str], rules: list[tuple[str, Any]], links: list[list[str]]
    ) -> None:
        self.links: dict[str, list[Derivation]] = {atom: [] for atom in atoms}
        for word, lemma, *forms in links:
            self.links.setdefault(lemma, [])
            self.links.setdefault(word, []).append(Derivation(lemma, forms))
        self.endings = {plain(rule.get(key, "")) for _, rule in rules for key in ("from", "to")}
        super().__init__(atoms, rules)
        self.know(self.links)

    def stems(self, word: str) -> set[str]:
        stems = set()
        for spelling in [word, *(d.lemma or "" for d in self.links.get(word, []))]:
            whole = plain(fold(spelling))
            cuts = range(max(len(whole) - LONGEST_ENDING, STEM), len(whole))
            stems |= {whole, *(whole[:cut] for cut in cuts if whole[cut:] in self.endings)}
        return stems

    def derivations(self, word: str) -> list[Derivation]:
        bare = trim(word)
        spellings = [word, bare, lower(bare), bare[:1].upper() + lower(bare[1:])]
        if (known := next((s for s in spellings if s in self.links), None)) is not None:
            if known != word and (known in self.atoms or not self.links[known]):
                return [Derivation(known, [])]
            return self.links[known] or [Derivation(None, [])]
        guesses = []
        for base, form in (found for spelling in spellings for found in self.bases(spelling)):
            is_lemma = base in self.atoms or not self.links[base]
            lemma, forms, _ = Derivation(base, []) if is_lemma else self.links[base][0]
            if form not in forms:
                guesses.append(Derivation(lemma, [form, *forms], True))
        return [*guesses, Derivation(None, [])]
