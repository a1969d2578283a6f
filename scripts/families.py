"""Score how well a model's equations respect the families of its words, in any language.

It needs simplemma, whose dictionaries are the truth here and must play no part in the model.
docs/results.md defines the figures.
"""

import argparse
import json

import numpy as np
import scipy.sparse
import simplemma

WORDS, STRIDE = 30_000, 4


def score(path: str, language: str) -> dict[str, float]:
    model, codes = np.load(path), scipy.sparse.load_npz(path).tocsr()[:WORDS]
    words, labels = (model[n].decode().split("\n")[:-1] for n in ("words.txt", "labels.txt"))
    meta, words = json.loads(model["meta.json"]), words[:WORDS]
    spelled = filter(str.isalpha, {*words, *labels})
    lemma = {word: simplemma.lemmatize(word, lang=language).lower() for word in spelled}
    present = {word.lower() for word in words if lemma.get(word) == word.lower()}

    circles, formed = [], []
    for row in range(0, len(words), STRIDE):
        word, columns = words[row], codes[row].indices
        if word not in lemma:
            continue
        own = lemma[word]
        terms = [labels[j] for j in columns if j >= meta["axes"] and labels[j] in lemma]
        families = [lemma[term] for term in terms]
        by_inflection = word.lower() == own and own in families and own not in map(str.lower, terms)
        circles.append(len(set(families)) < len(families) or by_inflection)
        if word.lower() != own and own in present:
            formed.append(families.count(own) == 1 and (columns < meta.get("forms", 0)).any())
    return {
        "circles": float(np.mean(circles)),
        "formed": float(np.mean(formed)),
        "terms": codes.nnz / len(words),
        "error": float(model["error"][:WORDS].mean()),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("language", help="its code, such as de")
    args = parser.parse_args()
    print(json.dumps({k: round(x, 3) for k, x in score(args.model, args.language).items()}))
