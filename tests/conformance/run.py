"""Runs generated calls through strew, NumPy, PyTorch, Paddle, ONNX, SciPy, transformers and llama.cpp.

docs/testing.md says what must agree.
"""

import argparse
import logging
import re
import sys
import warnings
import zlib
from pathlib import Path

import torch  # Before Paddle, which would load a libstdc++ that is too old for PyTorch.

# isort: split
import compare
import decoding
import differences
import distributions  # noqa: F401 (adds its ops to OPS)
import fits
import gradients  # noqa: F401
import indexed  # noqa: F401
import numpy as np
import replay
from bridge import Strew
from ops import OPS
from outcome import Tally
from paddle_process import PaddleProcess

ROOT = Path(__file__).resolve().parents[2]
ROWS = {"logits": decoding.generated_row, "model": decoding.model_row}
GROUPS = [*OPS, replay.NAME, fits.NAME, "bits", *ROWS]
DEFAULT_CALLS = 600


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", default=str(ROOT / "build/release/tests/conformance/libstrew_conformance.so"))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--calls", type=int, default=DEFAULT_CALLS, help="for each op")
    parser.add_argument("--only", choices=GROUPS, metavar="OP")
    parser.add_argument("--case", type=int, help="run only the call with this number")
    return parser.parse_args()


def check_rules(tally, all_must_be_used):
    section = (ROOT / "docs/porting.md").read_text().split("## Deliberate differences")[1].split("\n## ")[0]
    documented = set(re.findall(r"^\| `([a-z0-9-]+)` \|", section, re.MULTILINE))
    rules = {(rule.name, rule.peer) for rule in differences.RULES}
    rules |= {(name, peer) for name, peers in decoding.RULES.items() for peer in peers}
    for name in sorted(documented ^ {name for name, _ in rules}):
        tally.fail_rule(f"{name} must be both in the list of rules and in docs/porting.md")
    for name, peer in sorted(rules) if all_must_be_used else []:
        if not tally.rules[name, peer]:
            tally.fail_rule(f"{name} explained no call of {peer}")


def numbers_of(group, calls):
    """A short run takes a share of the fits, and does without the model, which it would have to download."""
    if group == fits.NAME:
        return range(0, len(fits.CASES), max(DEFAULT_CALLS // calls, 1))
    return range({"logits": calls // 2, "model": 100 if calls >= DEFAULT_CALLS else 0}.get(group, calls))


def main():
    options = parse_options()
    warnings.simplefilter("ignore")  # Overflows and deprecated forms are among the calls.
    logging.disable(logging.INFO)  # Paddle turns it on for all.
    torch.set_num_threads(1)  # A process with a thread pool is not safe to fork.
    strew, paddle_process, tally = Strew(options.library), PaddleProcess(), Tally(options.seed)
    for group in [options.only] if options.only else GROUPS:
        for number in numbers_of(group, options.calls) if options.case is None else [options.case]:
            rng = np.random.default_rng([options.seed, zlib.crc32(group.encode()), number])
            if group == replay.NAME:
                replay.check_sequence(number, rng, strew, tally)
            elif group == fits.NAME:
                fits.check_case(number, rng, strew, tally)
            elif group == "bits":
                decoding.check_bits(number, rng, strew, tally)
            elif group in ROWS:
                decoding.check_row(group, ROWS[group], number, rng, strew, tally)
            else:
                compare.check_call(OPS[group], number, rng, strew, paddle_process, tally)
    paddle_process.stop()
    # Only the default run is known to reach every rule.
    check_rules(tally, (options.seed, options.calls, options.only, options.case) == (0, DEFAULT_CALLS, None, None))
    tally.report()
    return tally.total("failed") != 0


if __name__ == "__main__":
    sys.exit(main())
