import argparse
from pathlib import Path

from .exercises import EXERCISES, exercise
from .slips import SLIPS
from .workbook import HABITS, handmade

parser = argparse.ArgumentParser(description="Write one hand-style workbook.")
parser.add_argument("seed", type=int)
parser.add_argument("slip", nargs="?", choices=SLIPS)
parser.add_argument("--habit", action="append", default=[], choices=HABITS)
parser.add_argument("--typed", action=argparse.BooleanOptionalAction, help="numbers only, or formulas")
parser.add_argument("--exercise", choices=EXERCISES, help="another kind of working, which takes no slip or habit")
parser.add_argument("-o", "--output", type=Path, default=Path("handmade.xlsx"))
args = parser.parse_args()
if args.exercise:
    if args.slip or args.habit or args.typed is not None:
        parser.error("--exercise takes no slip, --habit or --typed")
    args.output.write_bytes(exercise(args.seed, args.exercise).content)
    print(args.output)
else:
    typed = {} if args.typed is None else {"typed": args.typed}
    book = handmade(args.seed, args.slip, habits=tuple(args.habit), **typed)
    args.output.write_bytes(book.content)
    truths = [f"{cell} should be {book.truth[cell]:.6g}" for cell in sorted(book.blamed)]
    print(args.output, book.style, *truths, sep="\n")
