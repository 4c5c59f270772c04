"""Uses the extension on NumPy and PyTorch arrays, and checks what it wrote."""

from collections.abc import Callable

import in_place
import numpy as np
import torch


def message_of(kind: type[Exception], call: Callable[[], None]) -> str:
    try:
        call()
    except kind as error:
        return str(error)
    raise AssertionError("the call should have failed")


for dtype in (np.float16, np.float32, np.float64):
    x = np.zeros((2, 4), dtype)
    in_place.index_fill_(x[:, ::-2], [0], 1, 7)
    assert x.tolist() == [[0, 0, 0, 7]] * 2

embeds = torch.zeros(2, 3, dtype=torch.bfloat16).T
in_place.masked_scatter_(embeds, torch.tensor([[False], [True], [True]]), torch.arange(1.0, 5.0))
assert embeds.tolist() == [[0, 0], [1, 2], [3, 4]]

array, tensor = np.zeros(100, np.float32), torch.zeros(100)
for noise in (array, tensor):
    in_place.log_normal_(noise, 0, 1, seed=42)
assert array.tolist() == tensor.tolist() and array.min() > 0

message = message_of(IndexError, lambda: in_place.index_fill_(x, [0, 9], 1, 1))
assert message == "index_fill_: index 9 is out of range for axis 1 of length 4" and x[0, 0] == 0
assert "std" in message_of(ValueError, lambda: in_place.log_normal_(tensor, 0, -1, seed=1))
assert "float32" in message_of(TypeError, lambda: in_place.index_fill_(np.zeros(3, int), [0], 0, 1))
x.flags.writeable = False
message_of(TypeError, lambda: in_place.index_fill_(x, [0], 0, 1))
print("ok:", message)
