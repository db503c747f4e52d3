"""The `xlgain` command. Each subcommand is a module here with `add_arguments(parser)` and `run(args)`."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from typing import NoReturn

from xlgain import __version__
from xlgain.core.errors import InputError

from .console import printable

COMMANDS = {
    "solve": "write the step-by-step workbook for a table",
    "rank": "list a table's attributes by gain",
    "audit": "check hand calculations in other people's workbooks",
    "lesson": "write the self-checking lesson workbook",
    "assign": "write a different exercise, and its key, for each student",
    "grade": "mark the students' workbooks and write the gradebook",
    "embed": "copy a workbook, with the six measures built in",
    "install": "install the cell functions in Excel or LibreOffice",
    "uninstall": "remove what install put there",
    "doctor": "find what is wrong with an installed add-in",
}
BAD_INPUT = 2
INTERRUPTED = 130
OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""A table is a great many small objects, and at Python's usual 700 the search for cycles among them is slow."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see '{self.prog} --help'")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    _prepare_streams()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        if not words:
            _parser(None).print_help()
            return 0
        with _preparation(words[0]):
            args = _parser(words[0]).parse_args(words)
            status: int = args.run(args)
        sys.stdout.flush()
        return status
    except InputError as error:
        return _fail(str(error), BAD_INPUT)
    except KeyboardInterrupt:
        return _fail("stopped; nothing half-written was left", INTERRUPTED)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return _fail(f"{error.filename or 'output'}: {error.strerror or error}; check it and try again", BAD_INPUT)
    except MemoryError:
        return _fail("out of memory; close other programs, or use a smaller file", BAD_INPUT)
    finally:
        if argv is None:  # The program is about to end, and Python's last search for cycles would only delay that.
            gc.freeze()


def _preparation(command: str) -> AbstractContextManager[None]:
    """Most of a small audit's time goes on imports, so its worker starts on them first of all."""
    if command != "audit":
        return nullcontext()
    from xlgain.files.workers import worker_ready

    return worker_ready(shared="xlgain.auditing.run", own=["xlgain.auditing.check", "xlgain.books.read"])


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = _Parser(prog="xlgain", description="Learn, teach and check decision trees in spreadsheets.")
    parser.add_argument("--version", action="version", version=f"xlgain {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name == chosen:  # Only the command that runs is imported, which keeps start-up short.
            module = import_module(f"{__package__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _prepare_streams() -> None:
    # Redirected on Windows, Python would write the ANSI code page and fail on any label outside it.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            keeps_encoding = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=stream.encoding if keeps_encoding else "utf-8", errors="backslashreplace")


def _fail(message: str, status: int) -> int:
    print(f"xlgain: {printable(message)}", file=sys.stderr)
    return status
