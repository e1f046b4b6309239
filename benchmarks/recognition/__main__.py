"""Run every part, or those named. Exits with 1 when a bar is missed."""

import argparse
import asyncio
import json
import sys

from benchmarks.recognition import answers, calls, dictated, everyday, peers, plot, speed
from benchmarks.recognition.data import CACHE, DATA
from benchmarks.recognition.rows import Row

CURVES = CACHE / "curves.json"


def measure_calls(stt):
    rows, answered = asyncio.run(calls.measure(stt))
    if stt == "moonshine":
        save_curves({name: {"Lapel": [calls.shares(each)]} for name, each in answered.items()})
    return rows


def measure_other_names(stt):
    """The same test on another book and other requests, whose failures nobody has studied."""
    rows, _ = asyncio.run(calls.measure(stt, draw=7))
    return rows


def measure_peers(_):
    rows, curves = peers.measure()
    save_curves(curves)
    return rows


def measure_live(_):
    from benchmarks import live

    return [Row(row.measure, row.value, row.unit, most=row.bar) for row in live.measure()]


def save_curves(curves):
    """The plot needs two parts, which may be run apart."""
    known = json.loads(CURVES.read_text()) if CURVES.exists() else {}
    CURVES.write_text(json.dumps({name: known.get(name, {}) | curves[name] for name in curves}))


PARTS = {
    "calls": measure_calls,
    "other-names": measure_other_names,
    "peers": measure_peers,
    "everyday": lambda stt: asyncio.run(everyday.measure(stt)),
    "answers": lambda stt: asyncio.run(answers.measure(stt)),
    "dictated": lambda stt: asyncio.run(dictated.measure(stt)),
    "speed": lambda stt: asyncio.run(speed.measure(stt)),
    "live": measure_live,
}


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.recognition", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--stt", default="moonshine", help="the engine, as in vosk:FOLDER")
    parser.add_argument("--plot", action="store_true", help="redraw the plot in the docs")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    if not (DATA / "names").is_dir():
        sys.exit("The public data is absent; set LAPEL_DATA to its folder.")
    met = True
    for part in arguments.parts or PARTS:
        rows = PARTS[part](arguments.stt)
        print(*rows, sep="\n", flush=True)
        met &= all(row.met for row in rows)
    if arguments.plot:
        plot.draw(json.loads(CURVES.read_text()))
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
