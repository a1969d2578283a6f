"""The `wordeq` command: the program inside the package, or the one that WORDEQ_PROGRAM names."""

import os
import sys


def program() -> str:
    # Without pathlib, whose import would add a third to the command's start.
    own = os.path.join(os.path.dirname(__file__), "wordeq.exe" if os.name == "nt" else "wordeq")
    chosen = os.environ.get("WORDEQ_PROGRAM")
    path = os.path.abspath(os.path.expanduser(chosen) if chosen else own)
    if os.path.isfile(path):
        return path
    if chosen:
        raise FileNotFoundError(f"WORDEQ_PROGRAM names {path}, which is not a file")
    raise FileNotFoundError(f"{path} is missing; install wordeq with pip, or set WORDEQ_PROGRAM")


def main() -> None:
    try:
        path = program()
    except FileNotFoundError as error:
        sys.exit(f"wordeq: {error}")
    if os.path.exists(sys.argv[0]) and os.path.samefile(path, sys.argv[0]):
        sys.exit("wordeq: WORDEQ_PROGRAM names this launcher, not a program that Go built")
    if os.name != "nt":
        os.execv(path, [path, *sys.argv[1:]])
    # Windows cannot replace a process. Ctrl-C reaches both, and is for the program to act on.
    import signal
    import subprocess

    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call([path, *sys.argv[1:]]))


if __name__ == "__main__":
    main()
