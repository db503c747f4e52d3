"""Time each feature through each interface, beside its peer in the same run, and print a Markdown table.

Run it with the Python of an environment that has the test extras. A peer that is not installed is reported as skipped.
"""

import argparse
import compileall
import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.races import GROUPS, Setting
from bench.timing import Result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)} (default: all)")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10_000), help="for the tables (default: random)")
    parser.add_argument("--workbooks", type=Path, metavar="DIR", help="hand-made workbooks to time the audit on")
    args = parser.parse_args()
    if unknown := set(args.groups) - set(GROUPS):
        parser.error(f"there is no group {unknown.pop()}")
    # An installed package has its bytecode. A checkout may not, and each command would then compile it again.
    compileall.compile_dir(Path(__file__).parents[1] / "xlgain", quiet=1)
    print(f"Seed {args.seed}\n\n| Work | xlgain | Peer | Its figure | Peer ÷ xlgain | Goal |\n{'|---' * 6}|")
    for name in args.groups or GROUPS:
        with TemporaryDirectory() as folder:
            for result in GROUPS[name](Setting(Path(folder), args.seed, args.workbooks)):
                print(_row(result), flush=True)


def _row(result: Result) -> str:
    if result.theirs is None:
        theirs, ratio, verdict = "skipped" if result.peer else "", "", ""
    else:
        times = result.theirs / result.ours
        theirs, ratio = _figure(result.theirs, result.unit), f"{times:.3g}×"
        verdict = "" if result.goal is None or times >= result.goal else ", **missed**"
    goal = f"{result.goal:.3g}×{verdict}" if result.goal else ""
    return f"| {' | '.join([result.work, _figure(result.ours, result.unit), result.peer, theirs, ratio, goal])} |"


def _figure(amount: float, unit: str) -> str:
    if unit == "MB":
        return f"{amount:,.0f} MB"
    scale, name = (1, "s") if amount >= 1 else (1e3, "ms") if amount >= 1e-3 else (1e6, "µs")
    return f"{amount * scale:.3g} {name}"


if __name__ == "__main__":
    main()
