"""Doing one job on each of many files in worker processes, so that a crash, a hang or a flood of memory costs one."""

import gc
import os
import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import Any, BinaryIO, NamedTuple, NoReturn, TypeVar

from xlgain.core.errors import FileError, InputError

from .limits import MAX_WORK_BYTES, MAX_WORK_SECONDS, MEGABYTE
from .process import Process, can_fork

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORTH_SECONDS = 0.5
"""Starting a worker takes a few tenths of a second on Windows, so less work than this is left to the first."""
_MOST_WORKERS = 8
_SECONDS_UNWATCHED = 0.25
"""Most files are done by then, which saves importing psutil."""
_SECONDS_BETWEEN_LOOKS = 0.05
_LONGEST_STEP_SECONDS = 1.0
"""A longer time between two looks means that the computer was asleep, which is not the file's fault."""
_SIMPLIFY = "open it in a spreadsheet, clear any formula that builds a huge text or range, and save it again"

_is_worker = False
_started_early: list[Process] = []


class Loss(NamedTuple):
    """Why an item has no result."""

    cause: str
    cure: str = _SIMPLIFY

    def message(self, name: str) -> str:
        return f"{name} {self.cause}; {self.cure}"


class _Raised(NamedTuple):
    error: Exception


def map_in_order(
    job: Callable[[Item], Result], items: Sequence[Item], lost: Callable[[Item, Loss], Result], allowances: int = 1
) -> Generator[Result, None, None]:
    """Yield `job(item)` for each item in order, or `lost(item, loss)` if it crashed, met a fault or passed a limit.

    `job` is a module-level function or a `functools.partial` of one, and the items and results can be pickled.
    An InputError or an OSError in it is raised here. Each item may use `allowances` times the limits.
    """
    pool = _Pool(job, items, allowances)
    try:
        for index, item in enumerate(items):
            answer = pool.answer(index)
            if isinstance(answer, _Raised):
                raise answer.error
            yield lost(item, answer) if isinstance(answer, Loss) else answer
    finally:
        pool.close()


def run_apart(job: Callable[[Item], Result], item: Item, name: str, *, allowances: int = 1) -> Result:
    """Return `job(item)` from a worker, which may be this process. A loss is a FileError about the file `name`."""

    def refuse(_: Item, loss: Loss) -> NoReturn:
        raise FileError(loss.message(name))

    (result,) = [job(item)] if _is_worker else map_in_order(job, [item], refuse, allowances)
    return result


@contextmanager
def worker_ready(*, shared: str, own: Sequence[str] = ()) -> Iterator[None]:
    """Start the first worker now, so that it imports its modules while this process gets ready.

    Both need the module `shared`, and only the worker needs its `own`.
    """
    if can_fork():
        import_module(shared)  # The copy then has it already.
    _started_early.append(_start([shared, *own]))
    try:
        yield
    finally:
        while _started_early:
            unused = _started_early.pop()
            unused.kill()
            unused.close()


def _start(modules: Sequence[str] = ()) -> Process:
    process = Process(_serve)
    with suppress(OSError):  # If it has ended already, its first item finds that out.
        _send(pickle.dumps(modules), process.requests)
    return process


class _Worker:
    """A process, and a thread that talks to it, since Windows can't wait on a pipe for a limited time."""

    def __init__(self, job: bytes, finished: "SimpleQueue[tuple[_Worker, bytes | None]]") -> None:
        self.process = _started_early.pop() if _started_early else _start()
        self.index: int | None = None
        """The item in hand."""
        self.seconds = 0.0
        self.memory = 0
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._finished = finished
        self._thread = Thread(target=self._talk, args=(job,), daemon=True)
        self._thread.start()

    def give(self, index: int, item: object) -> None:
        self.index, self.seconds = index, 0.0
        self._requests.put(pickle.dumps(item))

    def close(self) -> None:
        self.process.kill()
        self._requests.put(None)
        self._thread.join()
        self.process.close()

    def _talk(self, job: bytes) -> None:
        try:
            with suppress(OSError, EOFError, pickle.UnpicklingError):  # The process has ended.
                _send(job, self.process.requests)
                while request := self._requests.get():
                    _send(request, self.process.requests)
                    self._finished.put((self, pickle.load(self.process.answers)))
        finally:
            self._finished.put((self, None))


class _Pool:
    """The workers of one batch. Each has one item at a time, so it is plain which item a loss belongs to."""

    def __init__(self, job: Callable[[Any], object], items: Sequence[object], allowances: int) -> None:
        self.most_seconds, self.most_bytes = allowances * MAX_WORK_SECONDS, allowances * MAX_WORK_BYTES
        self.job = pickle.dumps(job)
        self.waiting = deque(enumerate(items))
        self.answers: dict[int, Any] = {}
        self.workers: list[_Worker] = []
        self.finished: SimpleQueue[tuple[_Worker, bytes | None]] = SimpleQueue()
        self.most_workers = min(os.cpu_count() or 1, _MOST_WORKERS)
        self.started = self.looked = monotonic()

    def answer(self, index: int) -> Any:
        """Keep the workers busy until an item has its answer."""
        while index not in self.answers:
            self._hand_out()
            with suppress(Empty):
                self._take(*self.finished.get(timeout=_SECONDS_BETWEEN_LOOKS))
            self._look()
        return self.answers.pop(index)

    def close(self) -> None:
        while self.workers:
            self.workers.pop().close()

    def _hand_out(self) -> None:
        for worker in self.workers:
            if self.waiting and worker.index is None:
                worker.give(*self.waiting.popleft())
        wanted = self.most_workers if monotonic() - self.started > _WORTH_SECONDS else 1
        while self.waiting and len(self.workers) < wanted:
            self.workers.append(_Worker(self.job, self.finished))
            self.workers[-1].give(*self.waiting.popleft())

    def _take(self, worker: _Worker, answer: bytes | None) -> None:
        if worker not in self.workers or worker.index is None:
            return
        if answer is None:
            self._dismiss(worker, Loss("crashed the calculation, most likely for lack of memory"))
        elif worker.memory > self.most_bytes / 2:  # It may keep that memory, and the next item would be blamed.
            self._dismiss(worker, pickle.loads(answer))
        else:
            self.answers[worker.index], worker.index = pickle.loads(answer), None

    def _look(self) -> None:
        step = monotonic() - self.looked
        if step < _SECONDS_BETWEEN_LOOKS:
            return
        self.looked += step
        for worker in [worker for worker in self.workers if worker.index is not None]:
            worker.seconds += min(step, _LONGEST_STEP_SECONDS)
            if worker.seconds > _SECONDS_UNWATCHED:
                worker.memory = worker.process.memory()
            if loss := self._excess(worker):
                self._dismiss(worker, loss)

    def _excess(self, worker: _Worker) -> Loss | None:
        if worker.memory > self.most_bytes:
            return Loss(f"needs more than the limit of {self.most_bytes // MEGABYTE:,} MB of memory to calculate")
        if worker.seconds > self.most_seconds:
            return Loss(f"takes longer than the limit of {self.most_seconds:,} seconds to calculate")
        return None

    def _dismiss(self, worker: _Worker, answer: object) -> None:
        assert worker.index is not None
        self.answers[worker.index] = answer
        worker.close()
        self.workers.remove(worker)


def _send(message: bytes, pipe: BinaryIO) -> None:
    pickle.dump(message, pipe)  # Pickled again, it carries its length.
    pipe.flush()


def _serve(requests: BinaryIO, answers: BinaryIO) -> None:
    global _is_worker
    _is_worker = True
    # A workbook is millions of objects, which the search for cycles would go through again and again. So it runs only
    # between items, and leaves out what a copied process was born with.
    gc.disable()
    gc.freeze()
    for module in pickle.loads(pickle.load(requests)):
        with suppress(Exception):  # The job meets the same fault, and can report it.
            import_module(module)
    job = pickle.loads(pickle.load(requests))
    while True:
        _send(_answer(job, pickle.load(requests)), answers)
        gc.collect(generation=0)


def _answer(job: Callable[[Any], object], item: bytes) -> bytes:
    try:
        return pickle.dumps(job(pickle.loads(item)))
    except (InputError, OSError) as error:
        return pickle.dumps(_Raised(error))
    except MemoryError:
        return pickle.dumps(Loss("needs more memory to calculate than the computer has free"))
    except BaseException as error:  # A panic in Rust is not an Exception.
        return pickle.dumps(Loss(f"met a fault in xlgain ({error!r})", "check this file by hand, and report the fault"))
