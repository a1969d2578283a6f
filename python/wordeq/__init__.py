"""Dense embeddings as sparse ones that people can read, and a fast batched lasso.

>>> import wordeq
>>> wordeq.solve([[3.0, 0.1]], [[1.0, 0.0], [0.0, 1.0]], alpha=1).toarray().round(2)
array([[2.5, 0. ]], dtype=float32)

The work is done by the wordeq program, in a child process. A function's further options are the
flags of its command, so `no_grammar=True` is `--no-grammar`.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._diff import Changes, diff
    from ._jobs import encode, explain, sweep
    from ._model import Model, load
    from ._results import Comparison, Dimension, Equation, Neighbour, Table, Term
    from ._sklearn import SparseCoder
    from ._solve import Coder, solve
    from ._texts import contrast
    from ._vectorizer import TextVectorizer
    from ._worker import Notice

__all__ = [
    "Changes",
    "Coder",
    "Comparison",
    "Dimension",
    "Equation",
    "Model",
    "Neighbour",
    "Notice",
    "SparseCoder",
    "Table",
    "Term",
    "TextVectorizer",
    "contrast",
    "diff",
    "encode",
    "explain",
    "load",
    "solve",
    "sweep",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import on first use: the command needs no NumPy, and only two classes scikit-learn."""
        if name == "__version__":
            from importlib.metadata import version

            return version(__name__)
        if name not in __all__:
            raise AttributeError(f"module 'wordeq' has no attribute {name!r}")
        plain = ("_worker", "_results", "_solve", "_model", "_jobs", "_diff", "_texts")
        for module in (*plain, "_sklearn", "_vectorizer"):
            names = vars(__import__(module, globals(), level=1))
            if name in names:
                globals()[name] = names[name]
                break
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
