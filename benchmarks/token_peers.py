"""The peers of token_workloads.cpp."""

import math
from collections.abc import Callable
from typing import Any

import bridge
import llm_peers
import numpy as np
import torch

Ways = dict[str, Callable[[], Any]]
OPS = ("categorical", "softmax", "beta_", "dirichlet_")


def _pytorch_token(logits: Any, temperature: float, top_k: int, top_p: float, min_p: float) -> Any:
    """It sorts only what it must, and searches the sums, which is faster than `multinomial`."""
    ids = None
    if top_k > 0:
        logits, ids = logits.topk(top_k)
    elif top_p < 1:
        logits, ids = logits.sort(descending=True)
    elif min_p > 0:
        ids = (logits >= logits.max() + temperature * math.log(min_p)).nonzero()[:, 0]
        logits = logits[ids]
    shares = (logits / temperature).softmax(0)
    if top_p < 1:
        shares *= (shares.cumsum(0) - shares < top_p) & (shares >= min_p * shares[0])
    sums = shares.cumsum(0)
    place = torch.searchsorted(sums, torch.rand(()) * sums[-1])
    return place if ids is None else ids[place]


def ways(w: bridge.Workload) -> Ways:
    array = w.tensors["x"]
    x, rng = torch.from_numpy(array), np.random.Generator(np.random.SFC64(1))
    if w.op == "beta_":
        pairs = torch.tensor([2.0, 3.0]).expand(array.size, 2).contiguous()
        return {"PyTorch": lambda: torch._sample_dirichlet(pairs)[:, 0], "NumPy": lambda: rng.beta(2, 3, array.size)}
    if w.op == "dirichlet_":
        rows, row = torch.full_like(x, 0.03), np.full(array.shape[1], 0.03)
        return {"PyTorch": lambda: torch._sample_dirichlet(rows), "NumPy": lambda: rng.dirichlet(row, len(array))}
    logits = torch.from_numpy(w.tensors["logits"])
    if w.op == "softmax":
        return {"PyTorch": lambda: torch.softmax(logits, -1, out=x)}
    chain = llm_peers.LlamaChain(len(logits), w.numbers)
    fill = bridge.fill_candidates(chain.tokens, w.tensors["logits"])

    def by_llama() -> Any:
        fill()
        chain.apply()
        return array

    return {"PyTorch": lambda: _pytorch_token(logits, **w.numbers), "llama.cpp": by_llama}
