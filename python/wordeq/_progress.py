"""One line of progress on standard error, in a terminal or a notebook."""

import sys
import time

PATIENCE = 1.0  # seconds before a job counts as long
BAR = 30


class Progress:
    def __init__(self, show: bool | None) -> None:
        """None shows only a long job, and only where someone may be watching."""
        self.show = show
        self.start = time.monotonic()
        self.line = ""

    def update(self, title: str, share: float) -> None:
        seconds = time.monotonic() - self.start
        if self.show is None and seconds >= PATIENCE:
            self.show = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        if self.show:
            bar = ("#" * int(share * BAR)).ljust(BAR, ".")
            self.draw(f"{title or 'Working'} {bar} {share:4.0%}, {seconds:.0f} s")

    def draw(self, line: str) -> None:
        line = line.ljust(len(self.line))
        if line != self.line:
            self.line = line
            print("\r" + line, end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.line:
            print("\r" + " " * len(self.line), end="\r", file=sys.stderr, flush=True)
