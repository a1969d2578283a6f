"""The child processes. Go's cmd/wordeq/internal/worker describes the messages.

The program is not loaded as a library, since Go's runtime deadlocks after a fork.
"""

import atexit
import builtins
import contextlib
import io
import json
import math
import os
import subprocess
import sys
import tempfile
import threading
import warnings
import weakref
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import IO, Any, cast

from .__main__ import program
from ._inputs import Input, as_word
from ._progress import Progress

VERSION = "2"
WORKERS = 4  # each uses all cores, so more serve only to keep short calls from waiting on long ones
PIPE_SIZE = 1 << 20  # the most that Linux gives a user by default
WORD_LISTS = ("only", "basis_words")  # where a dict means its keys, and a Series its values
MAPPINGS = ("frequencies", "scale")  # where a Series is a dict, and not a list
OUTPUTS = ("output", "path", "plot", "save_models")  # the options that make the child write a file
GRACE = 3  # seconds for a child to remove what it has half written


class Notice(UserWarning):
    """What the command would print on standard error, such as rows that were skipped."""


@dataclass
class Answer:
    value: Any = None  # what --json would print
    text: str = ""  # what the command would print without it
    outputs: dict[str, io.BytesIO] = field(default_factory=lambda: defaultdict(io.BytesIO))
    notices: list[str] = field(default_factory=list)
    error: Exception | None = None
    under_way: bool = False  # the job has lasted until a beat of progress


class Child:
    """One running program."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.folder = working_folder()
        self.umask = umask()
        self.log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self.process = subprocess.Popen(
            [path, "worker", VERSION],
            bufsize=0,  # a buffer would have a lock, and content, for a fork to inherit
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.sink = cast(IO[bytes], self.process.stdin)
        self.source = cast(io.FileIO, self.process.stdout)
        self.keys: dict[int, weakref.finalize[Any, Any]] = {}  # of the inputs that it keeps
        self.window = 0
        if sys.platform == "linux":
            import fcntl

            with contextlib.suppress(OSError):  # a small pipe is only slower
                size = fcntl.fcntl(self.sink, fcntl.F_SETPIPE_SZ, PIPE_SIZE)
                self.window = size - 8 * os.sysconf("SC_PAGESIZE")  # a write may waste a page

    def suits(self, request: dict[str, Any]) -> bool:
        """Return whether a new child would run the request in the same way."""
        writes = any(name in request["options"] for name in OUTPUTS)
        same_place = (self.path, self.folder) == (program(), working_folder())
        return same_place and (not writes or self.umask == umask())

    def send(self, request: dict[str, Any]) -> None:
        text = json.dumps({**request, "window": self.window}, ensure_ascii=False).encode()
        self.write(len(text).to_bytes(8, "little") + text)

    def write(self, content: bytes | memoryview) -> None:
        left = memoryview(content)
        try:
            while left:
                left = left[self.sink.write(left) :]
        except OSError:  # on Windows, not always BrokenPipeError
            raise EOFError from None

    def receive(self) -> bytearray:
        return self.read(int.from_bytes(self.read(8), "little"))

    def read(self, size: int) -> bytearray:
        content = bytearray(size)
        left = memoryview(content)
        while left:
            count = self.source.readinto(left)
            if not count:
                raise EOFError
            left = left[count:]
        return content

    def converse(self, inputs: Mapping[str, Input], answer: Answer, progress: Progress) -> None:
        """Serve a job until it ends."""
        while True:
            message = json.loads(self.receive())
            match message["kind"]:
                case "read":
                    self.write(inputs[message["path"]].read(message["offset"], message["size"]))
                case "write":
                    answer.outputs[message["path"]].write(self.receive())
                case "notice":
                    answer.notices.append(message["text"])
                case "progress":
                    answer.under_way = True
                    progress.update(message.get("text", ""), message["share"])
                case "done":
                    answer.value, answer.text = message.get("value"), message.get("text", "")
                    if failure := message.get("failure"):
                        answer.error = getattr(builtins, failure["exception"])(failure["text"])
                    return

    def close_pipes(self) -> None:
        self.sink.close()
        self.source.close()
        for finalizer in self.keys.values():
            finalizer.detach()

    def stop(self) -> str:
        """End the process, and say how it ended."""
        self.close_pipes()
        try:
            self.process.wait(GRACE)
        except subprocess.TimeoutExpired:
            pass
        finally:
            self.process.kill()
        status = self.process.wait()
        with self.log:
            self.log.seek(0)
            last_words = (self.log.read(4000) or b"").decode(errors="replace").strip()
        if status == -9:
            return "was killed, perhaps for lack of memory"
        if status == 0:
            return "was terminated"
        return f"ended with status {status}" + (f": {last_words}" if last_words else "")


class Worker:
    """A child that is started on demand. Whatever cuts a job short ends the child too, so that no
    job can meet the leavings of another. Objects lose nothing, as Python holds all their state."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.child: Child | None = None
        self.forgotten: list[int] = []

    def run(
        self, request: dict[str, Any], inputs: Mapping[str, Input], progress: Progress
    ) -> Answer:
        with self.lock:
            if self.child and not self.child.suits(request):
                self.stop()
            while True:
                answer, was_idle = Answer(), self.child is not None
                try:
                    self.serve(request, inputs, answer, progress)
                    break
                except EOFError:
                    ending = self.stop()
                    # An idle child may have been on its way out. A job is safe to run again.
                    if answer.under_way or not was_idle:
                        raise ChildProcessError(f"{program()} {ending}") from None
                except BaseException:
                    self.stop()
                    raise
                finally:
                    progress.clear()
        self.forget()
        return answer

    def serve(
        self,
        request: dict[str, Any],
        inputs: Mapping[str, Input],
        answer: Answer,
        progress: Progress,
    ) -> None:
        if not self.child:
            with _forking:
                self.child = Child(program())
        child = self.child
        for item in inputs.values():
            if item.key and item.key not in child.keys:
                child.keys[item.key] = weakref.finalize(item, self.forget, item.key)
        child.send({**request, "forget": self.take_forgotten(child)})
        child.converse(inputs, answer, progress)

    def stop(self) -> str:
        with _forking:
            child, self.child = self.child, None
            if child:
                child.close_pipes()
        return child.stop() if child else ""

    def take_forgotten(self, child: Child) -> list[int]:
        keys = [self.forgotten.pop() for _ in range(len(self.forgotten))]
        for key in keys:
            child.keys.pop(key, None)
        return keys

    def forget(self, *keys: int) -> None:
        """Free what the child loaded. The collector calls this at any time, so it never waits."""
        self.forgotten.extend(keys)
        if self.forgotten and self.lock.acquire(blocking=False):
            try:
                if self.child:
                    with contextlib.suppress(EOFError):
                        self.child.send({"forget": self.take_forgotten(self.child)})
            finally:
                self.lock.release()


def umask() -> int:
    """It can be read only by setting it. Meanwhile, another thread's new file is private."""
    with _forking:
        mask = os.umask(0o077)
        os.umask(mask)
    return mask


def working_folder() -> str | None:
    try:
        return os.getcwd()  # noqa: PTH109
    except OSError:  # it has been removed
        return None


_workers = [Worker() for _ in range(WORKERS)]
# Held by a fork, and while a child's pipes are open but not yet in _workers.
_forking = threading.RLock()


def _leave_children_to_the_parent() -> None:
    """A fork that kept the pipes open would keep a child alive after its parent."""
    global _forking
    _forking = threading.RLock()
    for worker in _workers:
        if worker.child:
            worker.child.close_pipes()
            worker.child.log.close()
            worker.child.process.returncode = 0  # so that nothing waits for it
    _workers[:] = [Worker() for _ in range(WORKERS)]


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=lambda: _forking.acquire(),
        after_in_parent=lambda: _forking.release(),
        after_in_child=_leave_children_to_the_parent,
    )


@atexit.register
def _stop_idle_children() -> None:
    """A busy one ends by itself, with its pipes."""
    for worker in _workers:
        if worker.lock.acquire(blocking=False):
            worker.stop()
            worker.lock.release()


def call(command: str, /, **options: Any) -> Answer:
    """Run a command, with its operands and options by their names in its request. None is unset."""
    return run(command, options)


def run(
    command: str, options: Mapping[str, Any], *, made: Input | None = None, warn: bool = True
) -> Answer:
    """Do as `call` does. The child keeps the model that it makes under the key of `made`."""
    options = {name: value for name, value in options.items() if value is not None}
    progress = Progress(options.pop("progress", None))
    inputs: dict[str, Input] = {"": made} if made else {}
    request = {
        "command": command,
        "options": {name: place(name, value, inputs) for name, value in options.items()},
        "key": made.key if made else 0,
    }
    # The first that is free has most likely loaded these inputs before.
    free = (worker for worker in _workers if not worker.lock.locked())
    worker = next(free, _workers[threading.get_native_id() % WORKERS])
    answer = worker.run(request, inputs, progress)
    if warn:
        for text in answer.notices:
            warn_caller(text, Notice)
    if answer.error:
        raise answer.error
    return answer


def place(name: str, value: Any, inputs: dict[str, Input]) -> Any:
    """Return an option's value for JSON, and add any files in it to inputs.

    As a closure that calls itself, this would be a cycle, and keep arrays alive after their call.
    """
    if isinstance(value, list) and value and isinstance(value[0], Input):
        return [place(f"{name}[{i}]", item, inputs) for i, item in enumerate(value)]
    if not isinstance(value, Input):
        return plain(name, value)
    path = value.path or f"`{name}`"
    inputs[path] = value
    return {"name": path, "size": value.size, "key": value.key}


def plain(name: str, value: Any) -> Any:
    """Return a value as JSON can hold it."""
    if isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if name in WORD_LISTS and isinstance(value, Iterable) and not isinstance(value, bytes):
        words = value.tolist() if hasattr(value, "tolist") else value
        return [as_word(word, row, name) for row, word in enumerate(words)]
    if isinstance(value, Mapping) or (name in MAPPINGS and hasattr(value, "items")):
        return {str(key): plain(name, item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return plain(name, value.tolist())
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return [item if type(item) is str else plain(name, item) for item in value]
    raise TypeError(f"`{name}` cannot take a value of type {type(value).__name__}")


def warn_caller(text: str, category: type[Warning]) -> None:
    """Warn from the user's line, however deep in the package this is."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, category, stacklevel=level)
