"""Work that goes wrong in each way, in a module that a worker imports quickly."""

import faulthandler
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from xlgain.files.workers import run_apart


def act(item):
    match item:
        case "abort":
            faulthandler.disable()
            os.abort()
        case "exit":
            os._exit(0)
        case "hang":
            re.match("(a+)+b", "a" * 99)  # No other thread runs meanwhile, as in a library that is stuck.
        case "flood":
            _held = b"x" * 150_000_000
            time.sleep(600)
        case "no memory":
            raise MemoryError
        case "panic":
            raise BaseException("panicked")
        case "print":
            os.write(1, b"noise")
            os.write(2, b"noise")
    return item


def pid(_):
    return os.getpid()


def own_and_nested_pid(_):
    return os.getpid(), run_apart(pid, None, "book.xlsx")


def hang_with_a_child(note):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    Path(note).write_text(f"{os.getpid()} {child.pid}\n")
    act("hang")
