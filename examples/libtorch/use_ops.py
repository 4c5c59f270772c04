"""Checks the extension against PyTorch's own ops. usage: use_ops.py LIBRARY"""

import sys
from collections.abc import Callable

import torch

torch.ops.load_library(sys.argv[1])
strew = torch.ops.strew


def message_of(call: Callable[[], object]) -> str:
    try:
        call()
    except (IndexError, RuntimeError, ValueError) as error:
        return str(error)
    raise AssertionError("the call should have failed")


torch.manual_seed(0)
torch.set_num_threads(2)
rows, columns = torch.randint(-1000, 1000, (2, 1 << 20))
for dtype in (torch.float16, torch.bfloat16, torch.float32, torch.float64):
    x = torch.rand(1000, 1000, dtype=dtype).T
    assert torch.equal(strew.pick(x, rows, columns), x[rows, columns])
    expected = x.masked_fill(x < 0.5, -2.5)
    strew.masked_fill_(x, x < 0.5, -2.5)
    assert torch.equal(x, expected)

small = torch.rand(3, 4, dtype=torch.float64, requires_grad=True)
assert torch.autograd.gradcheck(strew.pick, (small, torch.tensor([0, 2, 2, -1]), torch.tensor([1, 3, 3, 0])))
assert "index 3 is out of range" in message_of(lambda: strew.pick(small, torch.tensor([3]), torch.tensor([0])))

# The product saves `scale` for its backward pass, which must notice the write.
scale = torch.ones(4)
loss = (small * scale).sum()
strew.masked_fill_(scale, torch.tensor(True), 0)
assert "modified by an inplace operation" in message_of(loss.backward)
assert "no gradient" in message_of(lambda: strew.masked_fill_(small, torch.tensor(True), 0))
with torch.inference_mode():
    strew.masked_fill_(torch.ones(4), torch.tensor(True), 0)
print("ok")
