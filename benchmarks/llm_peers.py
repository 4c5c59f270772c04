"""llama.cpp's samplers, and the logits of a real model. The conformance tests use them too."""

import ctypes
import functools
from collections.abc import Mapping
from ctypes import c_bool, c_float, c_int32, c_int64, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
import torch

Array = np.ndarray[Any, Any]
LIBRARY = Path(__file__).resolve().parent.parent / "build/env/hosts/lib/libllama.so"
MODEL = "distilbert/distilgpt2"
TEXT = "The ferry left at dawn. By noon we could see the island, and at 3:45 the captain said: def main(argv):"


class _Candidates(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("size", c_size_t), ("selected", c_int64), ("sorted", c_bool))


class _ChainParameters(ctypes.Structure):
    _fields_ = (("no_perf", c_bool),)


class LlamaChain:
    """The cuts that `options` ask for, in llama.cpp's usual order, and then its draw."""

    def __init__(self, length: int, options: Mapping[str, float]) -> None:
        self.library = ctypes.CDLL(str(LIBRARY))
        self.tokens = np.zeros(length, [("id", "i4"), ("logit", "f4"), ("p", "f4")])
        self.candidates = _Candidates(self.tokens.ctypes.data)
        self.chain = self._make("chain_init", _ChainParameters(True))
        for stage in (
            self._make("init_top_k", c_int32(int(options["top_k"]))),
            self._make("init_top_p", c_float(options["top_p"]), c_size_t(1)),
            self._make("init_min_p", c_float(options["min_p"]), c_size_t(1)),
            self._make("init_temp", c_float(options["temperature"])),
            self._make("init_dist", c_uint32(1)),
        ):
            self.library.llama_sampler_chain_add(self.chain, stage)

    def _make(self, name: str, *arguments: Any) -> c_void_p:
        function = getattr(self.library, f"llama_sampler_{name}")
        function.restype = c_void_p
        return c_void_p(function(*arguments))

    def apply(self) -> None:
        """For `tokens` that have just been filled."""
        self.candidates.size, self.candidates.sorted = len(self.tokens), False
        self.library.llama_sampler_apply(self.chain, ctypes.byref(self.candidates))

    def probabilities(self, logits: Array) -> Array:
        """A finite logit that stays has one above 0."""
        self.tokens["id"], self.tokens["logit"] = np.arange(len(logits)), logits
        self.apply()
        kept, found = self.tokens[: self.candidates.size], np.zeros(len(logits))
        found[kept["id"]] = kept["p"].astype(float) + 1e-300 * np.isfinite(kept["logit"])
        return found


@functools.cache
def model_logits() -> Array:
    """A row for each token of TEXT."""
    import transformers  # which takes seconds

    tokens = transformers.AutoTokenizer.from_pretrained(MODEL)(TEXT, return_tensors="pt")
    with torch.no_grad():
        return np.asarray(transformers.AutoModelForCausalLM.from_pretrained(MODEL)(**tokens).logits[0].numpy())
