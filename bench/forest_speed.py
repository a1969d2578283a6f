"""Time `wordeq forest` from text to a model of 52 dimensions, beside gensim's skip-gram."""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from baselines import skip_gram, tokenise
from gensim.utils import open as open_packed
from problems import run_wordeq

EPOCHS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordeq", type=Path, help="the program")
    parser.add_argument("corpus", type=Path, help="text; it is unpacked before any timing")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--epochs", type=int, default=EPOCHS, help="to time, and scale to five")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        text, tokens, model = (Path(scratch) / name for name in ("text", "tokens", "forest.npz"))
        with open_packed(args.corpus, "rb") as packed, text.open("wb") as plain:
            shutil.copyfileobj(packed, plain)
        flags = ("-o", model, "--threads", args.threads, "--backend", "cpu")
        ours = run_wordeq(args.wordeq, "forest", text, *flags)
        stages = ", ".join(
            f"{name} {ours.report['seconds'][name]:.1f}" for name in ("count", "train")
        )
        print(
            f"wordeq forest: {ours.seconds:.1f} s ({stages}), {ours.megabytes:.0f} MB", flush=True
        )
        tokenise(text, tokens)
        peer = skip_gram(tokens, ours.report["dimensions"], args.epochs, args.threads)

    seconds = peer.vocabulary_seconds + peer.training_seconds * EPOCHS / args.epochs
    print(f"gensim skip-gram, {EPOCHS} epochs, without tokenising: {seconds:.1f} s")
    if args.epochs != EPOCHS:
        print(f"  scaled from {args.epochs} in {peer.training_seconds:.1f} s, plus the vocabulary")
    print(f"wordeq is {seconds / ours.seconds:.1f} times as fast, on {args.threads} threads")


if __name__ == "__main__":
    main()
