"""Checks softmax and categorical against Hugging Face transformers and llama.cpp, and bits against np.packbits."""

import sys
from pathlib import Path

import numpy as np
import torch
import transformers
from arrays import FLOATS, convert, epsilon, to_torch, widen, with_random_layout
from fits import SIGNIFICANCE, fit_counts
from replay import pick

sys.path.append(str(Path(__file__).resolve().parents[2] / "benchmarks"))
import llm_peers

RELATIVE, ABSOLUTE = 1e-4, 1e-12
RULES = {
    "tied-cut": ("transformers", "llama.cpp"),
    "zero-temperature": ("transformers",),
    "temperature-last": ("llama.cpp",),
}


def generated_row(rng):
    length = pick(rng, [1, 2, 7, 64, 257, 1000, 5000, 32_000, 151_936])
    row = rng.normal(rng.normal(0, 20), pick(rng, [0.1, 2, 2, 10]), length)
    row = np.round(row) if rng.random() < 0.2 else row
    row[1:][rng.random(length - 1) < pick(rng, [0, 0, 0.5, 0.999])] = -np.inf
    return convert(rng.permutation(row), dtype := pick(rng, [*FLOATS, "float32", "float32"])), dtype


def model_row(rng):
    return pick(rng, llm_peers.model_logits()), "float32"


def random_options(rng, length):
    return {
        "temperature": pick(rng, [0.0, 0.1, 0.7, 0.8, 1.0, 1.0, 1.0, 2.0, 100.0]),
        "top_k": pick(rng, [0, 0, 1, 40, int(rng.integers(1, length + 2))]),
        "top_p": pick(rng, [1.0, 1.0, 0.95, 0.9, 0.0, rng.random()]),
        "min_p": pick(rng, [0.0, 0.0, 0.05, rng.random()]),
    }


def by_transformers(logits, temperature, top_k, top_p, min_p):
    """In double, with the warpers that `generate` would list."""
    warpers = [
        transformers.TemperatureLogitsWarper(temperature),
        *([transformers.TopKLogitsWarper(top_k)] if top_k > 0 else []),
        *([transformers.TopPLogitsWarper(top_p)] if top_p < 1 else []),
        transformers.MinPLogitsWarper(min_p),
    ]
    return transformers.LogitsProcessorList(warpers)(None, torch.from_numpy(logits)[None]).softmax(-1)[0].numpy()


def by_llama(logits, **options):
    return llm_peers.LlamaChain(len(logits), options).probabilities(logits)


def are_close(ours, theirs, dtype, relative):
    least = 2.0**-24 if dtype == "float16" else ABSOLUTE
    return np.allclose(ours, theirs, rtol=relative + epsilon(dtype), atol=least)


def without_broken_ties(theirs, logits):
    """As if each logit that equals a kept one had been kept."""
    least = logits[theirs > 0].min()
    mended = np.where(logits == least, theirs[logits == least].max(), theirs)
    return mended / mended.sum()


def verdict_of(peer, options, logits, dtype, softmax, relative):
    """The verdict and its rule. A cut may fall either way within the tolerance."""
    nudged = [
        options | {name: min(options[name] * factor, 1.0) for name in ("top_p", "min_p") if options[name] < 1}
        for factor in (1, 1 - relative, 1 + relative)
    ]
    theirs, ours = peer(logits, **options), [softmax(each) for each in nudged]
    for rule, due in ((None, theirs), ("tied-cut", without_broken_ties(theirs, logits))):
        least = logits[due > 0].min()
        # Between the nudged cuts, the same cut by count must give the same probabilities.
        kept = [np.count_nonzero(each) for each in ours]
        between = [softmax(options | {"top_k": int((logits >= least).sum()), "top_p": 1.0, "min_p": 0.0})]
        between = [each for each in between if min(kept) <= np.count_nonzero(each) <= max(kept)]
        if any(are_close(each, due, dtype, relative) for each in ours + between):
            return "by rule" if rule else "agreed", rule
    return "failed", None


def check_row(group, row_of, number, rng, strew, tally):
    row, dtype = row_of(rng)
    logits, options = widen(row), random_options(rng, len(row))

    def softmax(given):
        return widen(strew.call("softmax", False, dtype, [with_random_layout(rng, row), *given.values()])[0])

    def report(peer, verdict, rule=None):
        if verdict == "failed":
            tally.fail(group, peer, number, f"{len(row)} logits of {dtype}, with {options}")
        else:
            tally.add(group, peer, verdict, rule)

    draws = min(20_000, 20_000_000 // len(row))
    strew.seed(int(rng.integers(2**63)))
    tokens = strew.call("categorical", False, dtype, [to_torch(row).expand(draws, -1), *options.values()], "int64")[0]
    if options["temperature"] == 0:
        is_greedy = (tokens == logits.argmax()).all() and softmax(options).argmax() == logits.argmax()
        return report("transformers", "by rule" if is_greedy and refuses_zero() else "failed", "zero-temperature")
    report("transformers", *verdict_of(by_transformers, options, logits, dtype, softmax, RELATIVE))
    exact = strew.call("softmax", False, "float64", [to_torch(logits), *options.values()])[0]
    report("SciPy", "agreed" if fit_tokens(tokens, exact) > SIGNIFICANCE else "failed")
    if dtype == "float32":
        report("llama.cpp", *llama_verdict(options, logits, softmax))
    return None


def refuses_zero():
    try:
        transformers.TemperatureLogitsWarper(0.0)
    except ValueError:
        return True
    return False


def llama_verdict(options, logits, softmax):
    """llama.cpp sums in float, so its tolerance is wider."""
    verdict = verdict_of(by_llama, options, logits, "float32", softmax, 30 * RELATIVE)
    theirs, plain = by_llama(logits, **options), options | {"temperature": 1.0}
    if verdict[0] == "failed" and options != plain:
        late = by_transformers(
            np.where(by_llama(logits, **plain) > 0, logits, -np.inf), options["temperature"], 0, 1, 0
        )
        if are_close(late, theirs, "float32", 30 * RELATIVE) and llama_verdict(plain, logits, softmax)[0] != "failed":
            return "by rule", "temperature-last"
    elif verdict[0] == "failed":
        # Its top k are k exactly, so that top-p then has another sum.
        alone = np.where(by_llama(logits, **options | {"top_p": 1.0, "min_p": 0.0}) > 0, logits, -np.inf)
        due, found = (without_broken_ties(each, alone) for each in (by_transformers(alone, **options), theirs))
        if logits[alone < logits].max(initial=-np.inf) in alone[alone > -np.inf] and are_close(
            due, found, "float32", 30 * RELATIVE
        ):
            return "by rule", "tied-cut"
    return verdict


def fit_tokens(tokens, probabilities):
    """Tokens are merged, from the likeliest down, into cells that expect 20 draws or more."""
    if (probabilities[tokens] == 0).any():
        return 0.0
    order = np.argsort(-probabilities)
    before = np.cumsum(probabilities[order]) - probabilities[order]
    width = max(20 / len(tokens), 1e-3)
    cells = np.empty(len(order), int)
    cells[order] = np.minimum(before, 1 - width) // width
    chances = np.bincount(cells, probabilities)
    found = np.bincount(cells[tokens], minlength=len(chances))
    small = (chances < width / 2) & (chances > 0)
    for counts in (chances, found):
        counts[0] += counts[1:][small[1:]].sum()
        counts[1:][small[1:]] = 0
    return fit_counts(found, chances)


def check_bits(number, rng, strew, tally):
    """Each word size meets each length up to 150."""
    dtype = ("uint8", "int16", "int32", "int64")[number % 4]
    length, size = number // 4 + pick(rng, [0, 0, 0, 1024]), np.dtype(dtype).itemsize
    rows = pick(rng, [(), (1,), (3,), (2, 2)])
    padded = rng.random((*rows, -(-length // (8 * size)) * 8 * size + pick(rng, [0, 64]))) < pick(rng, [0.02, 0.5, 1])
    words = np.packbits(padded, axis=-1, bitorder="little").view(dtype)
    inverts, x = int(rng.integers(2)), rng.random((2, *rows, length), np.float32)
    mask = padded[..., :length] != inverts
    arguments = [with_random_layout(rng, words), length, inverts, with_random_layout(rng, x)]
    expected = [np.where(mask, -1, x), x[np.broadcast_to(mask, x.shape)], np.argwhere(mask)]
    if all(map(np.array_equal, strew.call("bits", False, dtype, arguments, "float32"), expected)):
        tally.add("bits", "NumPy", "agreed")
    else:
        tally.fail("bits", "NumPy", number, f"{length} bits in {dtype}{list(words.shape)}")
