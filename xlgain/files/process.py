"""A second Python process that answers requests, and can't outlive this one.

`multiprocessing` won't do: it runs the user's script again in each process, and leaves them running if it is killed.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import BinaryIO, NoReturn, cast

Serve = Callable[[BinaryIO, BinaryIO], None]
"""A module-level function that reads requests from one pipe and writes answers to the other."""

_STDIN, _STDOUT, _STDERR = range(3)
_START = """
import sys
sys.path[:] = sys.argv[1:]
from xlgain.files.process import _serve_on_standard_streams
from {module} import {name}
_serve_on_standard_streams({name})
"""


class Process:
    """A running `serve`, and our ends of its pipes."""

    def __init__(self, serve: Serve) -> None:
        self._is_copy = can_fork()
        with ExitStack() as ending:
            self._pid, self.requests, self.answers = (_fork if self._is_copy else _spawn)(serve, ending)
            _tie(self._pid, ending)
            self._ending = ending.pop_all()

    def kill(self) -> None:
        """End the process and any that it started. Reading and writing then stop too."""
        self._ending.close()

    def close(self) -> None:
        """Let go of the pipes, once nothing reads or writes them."""
        with suppress(OSError), self.answers:
            self.requests.close()

    def memory(self) -> int:
        """Return the bytes in use. They are watched from outside, since macOS doesn't enforce a limit on memory."""
        import psutil

        try:
            process = psutil.Process(self._pid)
            # A copy's resident memory includes all that it still shares with this process.
            return process.memory_full_info().uss if self._is_copy else process.memory_info().rss
        except psutil.Error:
            return 0


def can_fork() -> bool:
    """Say whether to copy this process. That is quick, but not safe with macOS's libraries or with other threads."""
    return sys.platform == "linux" and threading.active_count() == 1


def _fork(serve: Serve, ending: ExitStack) -> tuple[int, BinaryIO, BinaryIO]:
    if sys.platform == "win32":
        raise NotImplementedError
    (their_requests, requests), (answers, their_answers) = os.pipe(), os.pipe()
    pid = os.fork()
    if not pid:
        _serve(serve, their_requests, their_answers, unused=(requests, answers))
    ending.callback(_reap, pid)
    ending.callback(os.kill, pid, signal.SIGKILL)
    os.close(their_requests)
    os.close(their_answers)
    os.setpgid(pid, pid)
    return pid, os.fdopen(requests, "wb"), os.fdopen(answers, "rb")


def _spawn(serve: Serve, ending: ExitStack) -> tuple[int, BinaryIO, BinaryIO]:
    from subprocess import DEVNULL, PIPE, Popen

    # -S saves the time of looking for packages: the process is told where they are.
    paths = [*map(str, sys.path), os.path.normpath(f"{__file__}/../../..")]
    words = ["-S", "-c", _START.format(module=serve.__module__, name=serve.__name__), *paths]
    if sys.platform == "win32":
        from subprocess import CREATE_NO_WINDOW

        # A virtual environment's python.exe only starts the real one, and it is the real one that must be watched.
        python = getattr(sys, "_base_executable", sys.executable)
        child = Popen([python, *words], stdin=PIPE, stdout=PIPE, stderr=DEVNULL, creationflags=CREATE_NO_WINDOW)
    else:
        child = Popen([sys.executable, *words], stdin=PIPE, stdout=PIPE, stderr=DEVNULL, process_group=0)
    ending.callback(child.wait)
    ending.callback(child.kill)
    return child.pid, cast("BinaryIO", child.stdin), cast("BinaryIO", child.stdout)


def _tie(pid: int, ending: ExitStack) -> None:
    """Have the system kill a process and its children when `ending` closes, or when this process dies.

    The process can't see to that itself: while it is stuck in a library, none of its Python threads may run.
    """
    if sys.platform == "win32":
        import win32api
        import win32con
        import win32job

        job, kind = win32job.CreateJobObject(None, ""), win32job.JobObjectExtendedLimitInformation
        ending.callback(job.Close)
        limits = win32job.QueryInformationJobObject(job, kind)
        no_crash_dialog = win32job.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        limits["BasicLimitInformation"]["LimitFlags"] = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | no_crash_dialog
        win32job.SetInformationJobObject(job, kind, limits)
        rights = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
        win32job.AssignProcessToJobObject(job, win32api.OpenProcess(rights, False, pid))
    else:
        # A shell in the process's group waits on a pipe that only we can write to, and kills the group when it closes.
        theirs, ours = os.pipe()
        ending.callback(os.close, ours)
        with os.fdopen(theirs, "rb"):
            command, streams = ["sh", "-c", "read line; kill -s KILL 0"], [(os.POSIX_SPAWN_DUP2, theirs, _STDIN)]
            guard = os.posix_spawn("/bin/sh", command, {}, file_actions=streams, setpgroup=pid)
        ending.callback(_reap, guard)
        ending.callback(_kill_group, pid)


def _kill_group(group: int) -> None:
    if sys.platform == "win32":
        raise NotImplementedError
    with suppress(ProcessLookupError, PermissionError):  # macOS gives the second if all in the group have ended.
        os.killpg(group, signal.SIGKILL)


def _reap(pid: int) -> None:
    with suppress(ChildProcessError):  # A program that ignores SIGCHLD has nothing to wait for.
        os.waitpid(pid, 0)


def _serve_on_standard_streams(serve: Serve) -> NoReturn:
    _serve(serve, os.dup(_STDIN), os.dup(_STDOUT))


def _serve(serve: Serve, requests: int, answers: int, unused: tuple[int, ...] = ()) -> NoReturn:
    try:
        for descriptor in unused:
            os.close(descriptor)
        # What a crashing library prints means nothing to the user, and must not get among the answers.
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in {_STDIN, _STDOUT, _STDERR} - {requests, answers}:
            os.dup2(nowhere, stream)
        serve(os.fdopen(requests, "rb"), os.fdopen(answers, "wb"))
    finally:
        os._exit(0)  # A copy must never go back into the code that made it.
