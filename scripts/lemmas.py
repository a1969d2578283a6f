"""Find the English words that are a form, or another spelling, of some lemma.

LemmInflect's dictionary gives most of them. Rules propose the rest, such as `Nigerians` and
`colour`, and a proposal stands only if the two words' vectors bear it out.
"""

import re
import unicodedata
from collections.abc import Iterator

import lemminflect
import numpy as np
from numpy.typing import NDArray

FORMS = {
    "NNS": "PLURAL-NOUN",
    "VBD": "PAST-TENSE",
    "VBN": "PAST-TENSE",
    "VBG": "PARTICIPLE",
    "VBZ": "THIRD-PERSON",
    "VBP": "",
    "JJR": "COMPARATIVE",
    "RBR": "COMPARATIVE",
    "JJS": "SUPERLATIVE",
    "RBS": "SUPERLATIVE",
}
ENDINGS = {
    "PLURAL-NOUN": [(r"(?<!s)s$", ""), (r"(?<=[sxzh])es$", ""), (r"ies$", "y")],
    "PAST-TENSE": [(r"ed$", ""), (r"ed$", "e"), (r"(.)\1ed$", r"\1")],
    "PARTICIPLE": [(r"ing$", ""), (r"ing$", "e"), (r"(.)\1ing$", r"\1")],
}
SPELLINGS = [
    (r"(?<=..)our", "or"),
    (r"(?<=...[iy])s(?=e|ation)", "z"),
    (r"(?<=.[tb])re$", "er"),
    (r"(?<=...)ence$", "ense"),
    (r"(?<=...)ogue$", "og"),
    (r"(?<=...)ll(?=er$|or$|ment$|ous$|ful$)", "l"),
    (r"(?<=..(?:fi|ro|ti))ll$", "l"),
    (r"(?<=..)mme$", "m"),
    (r"(?<=dg)e(?=ment$)", ""),
    (r"[ao]e(?=...)", "e"),
    (r"^grey", "gray"),
    (r"eable$", "able"),
    (r"(?<=ward)s$", ""),
    (r"(?<=\D)[-.'\u2019\u0300-\u036f]", ""),
]
# The least cosines: of a word with a meaning of its own, such as `ground`, with the lemma that
# the dictionary also gives it; and of the two words of a proposal.
HOMOGRAPH, PROPOSED_FORM, PROPOSED_SPELLING = 0.3, 0.55, 0.7
# A form that is about as frequent as its lemma, and no closer to it than this, is a lemma too
# if the dictionary has it as this part of speech: `building`, `tired`.
ALSO_LEMMA = {"NOUN": 0.75, "ADJ": 0.55}
# How far the step from lemma to word must go along its form's direction. `Williams` falls short.
LEAST_STEP = 0.15


def fold(word: str) -> str:
    marks = "".join(c for c in word if unicodedata.category(c).startswith("P"))
    return (word.strip(marks) or word).lower()


class Finder:
    def __init__(self, words: list[str], vectors: NDArray[np.float32]) -> None:
        """Take words, the most frequent first, with their centred unit vectors."""
        self.vectors = vectors
        self.row = {word: row for row, word in enumerate(words)}
        self.found: dict[str, tuple[str, str]] = {}

    def cosine(self, a: str, b: str) -> float:
        return float(self.vectors[self.row[a]] @ self.vectors[self.row[b]])

    def step(self, word: str, lemma: str) -> NDArray[np.float32]:
        return np.asarray(self.vectors[self.row[word]] - self.vectors[self.row[lemma]])

    def add(self, word: str, lemma: str, form: str) -> None:
        # The table has no case, so `US` must not make `us` a spelling of `U.S.`
        if fold(word) in self.row and self.row[fold(word)] < self.row[word]:
            return
        word, lemma = fold(word), fold(lemma)
        ancestor = lemma
        while ancestor != word and ancestor in self.found:
            ancestor = self.found[ancestor][0]
        if ancestor != word:
            self.found.setdefault(word, (lemma, form))

    def look_up(self, word: str) -> None:
        lemmas = {lemma for group in lemminflect.getAllLemmas(word).values() for lemma in group}
        others = sorted(lemma for lemma in lemmas if lemma != word and lemma in self.row)
        if not others:
            return
        lemma = max(others, key=lambda other: self.cosine(word, other))
        inflections = lemminflect.getAllInflections(lemma).items()
        forms = {FORMS[tag] for tag, spellings in inflections if tag in FORMS and word in spellings}
        if forms and (word not in lemmas or self.cosine(word, lemma) >= HOMOGRAPH):
            self.add(word, lemma, forms.pop() if len(forms) == 1 else "")

    def rewrite(self, word: str, rules: list[tuple[str, str]]) -> Iterator[str]:
        for pattern, replacement in rules:
            other = re.sub(pattern, replacement, unicodedata.normalize("NFD", word))
            other = unicodedata.normalize("NFC", other)
            if other != word and other in self.row and len(other) > 1:
                yield other

    def propose_forms(self, words: list[str], form: str) -> None:
        steps = [
            self.step(word, lemma)
            for word, (lemma, f) in self.found.items()
            if f == form and word in self.row
        ]
        direction = np.mean(steps, axis=0)
        direction /= np.linalg.norm(direction)
        for word in words:
            for lemma in self.rewrite(word, ENDINGS[form]):
                if (
                    self.cosine(word, lemma) >= PROPOSED_FORM
                    and self.step(word, lemma) @ direction >= LEAST_STEP
                ):
                    self.add(word, lemma, "")

    def propose_dropped_g(self, word: str) -> None:
        full = fold(word) + "g"
        is_participle = full in self.row and self.found.get(full, ("", ""))[1] == "PARTICIPLE"
        if is_participle and fold(word) + "s" not in self.row:  # as `statins` is
            self.add(word, full, "")

    def is_also_lemma(self, word: str) -> bool:
        lemma = self.found[word][0]
        if word not in self.row or lemma not in self.row or self.row[word] > 1.5 * self.row[lemma]:
            return False
        return any(
            word in lemmas and self.cosine(word, lemma) < ALSO_LEMMA.get(pos, -1)
            for pos, lemmas in lemminflect.getAllLemmas(word).items()
        )

    def propose_spellings(self, word: str) -> None:
        for other in self.rewrite(word, SPELLINGS):
            if self.cosine(word, other) >= PROPOSED_SPELLING:
                commoner, rarer = sorted((word, other), key=self.row.__getitem__)
                if fold(commoner) not in self.found:
                    self.add(rarer, commoner, "")


def find(words: list[str], vectors: NDArray[np.float32]) -> list[tuple[str, str, str, bool]]:
    """List words with their lemmas, both folded as package basis folds them.

    With each goes its form, if the dictionary gives just one, and whether it is a lemma too.
    """
    finder = Finder(words, vectors)
    for word in filter(str.islower, words):
        finder.look_up(word)
    unknown = [word for word in words if not lemminflect.getAllLemmas(word.lower())]
    for form in ENDINGS:
        finder.propose_forms(unknown, form)
    for word in unknown:
        finder.propose_dropped_g(word)
    for word in words:
        finder.propose_spellings(word)
    return [
        (word, *finder.found[word], finder.is_also_lemma(word)) for word in sorted(finder.found)
    ]
