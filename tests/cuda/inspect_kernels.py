"""Checks what nvcc made of strew's kernels. usage: inspect_kernels.py PTXAS_LOG PTX..."""

import re
import subprocess
import sys
from pathlib import Path

WIDE = r"\.global\S*\.(v4\.[ubf]32|v2\.[ubf]64)"
MOVERS = ("copy_kernel", "blend_kernel", "masked_kernel", "indexed_kernel", "reduce_kernel")
# An integer mean, and the surplus of an element whose own bounds are 2^32 or more apart.
MAY_DIVIDE = r"reduce_kernel<[a-z ]*(char|short|int|long), \(reduction\)5|.*delegated<\S+ unsigned long>"
OTHERS = ("element_kernel", "entry_kernel", "pack_kernel", "final_rounds_kernel")
SAMPLERS = ("continuous_kernel", "bernoulli_kernel", "outcome_kernel", "category_kernel")


def own_kernels(pairs):
    """Names strew's kernels as `copy_kernel<4ul>`, and leaves out CUB's."""
    names = subprocess.check_output(["c++filt"], input="\n".join(name for name, _ in pairs), text=True).splitlines()
    for name, (_, text) in zip(names, pairs, strict=True):
        if match := re.search(r"unless_failed<(.*?) ?> ?>\(", re.sub(r"strew::(\w+::)*", "", name)):
            yield re.sub(r"^(from_\w+)<(.*)", r"\2 \1", match[1]), text


def problems(log, listings):
    frames = re.findall(r"Function properties for (\w+)\n\s*(.*)", log)
    for name, frame in own_kernels(frames):
        if frame != "0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads" and "<100ul>" not in name:
            yield f"{name}: {frame}"
    kernels = dict(own_kernels(re.findall(r"\.entry (\w+)\((.*?)\n}\n", listings, re.S)))
    for family in (*MOVERS, *SAMPLERS, *OTHERS):
        if not any(name.startswith(family) for name in kernels):
            yield f"there is no {family}"
    for name, code in kernels.items():
        moves = name.startswith(MOVERS) and not re.search(r"<(3|100)ul|converting_source", name)
        if (moves or name == "pack_kernel") and not re.search("ld" + WIDE, code):
            yield f"{name}: no 16-byte load"
        if moves and not re.search("st" + WIDE, code):
            yield f"{name}: no 16-byte store"
        if inexact := re.findall(r"\w+\.(?:approx|full)\S*", code):
            yield f"{name}: approximate instructions {set(inexact)}"
        if re.search(r"\b(atom|red)\.\S*\.b?f\d", code):
            yield f"{name}: a floating-point atomic"
        if re.search(r"\b(div|rem)\.[us]\d", code) and not re.match(MAY_DIVIDE, name):
            yield f"{name}: an integer division"
    print(f"{len(kernels)} kernels")


found = list(problems(Path(sys.argv[1]).read_text(), "".join(Path(path).read_text() for path in sys.argv[2:])))
sys.exit("\n".join(found) if found or len(sys.argv) < 3 else 0)
