"""What each workload aims for, and which of them docs/performance.md shows."""

from dataclasses import dataclass

AVX2 = "strew on AVX2"
SAME_OP = "PyTorch's own op"
NARROW = "PyTorch and NumPy, with strew on AVX2"
PLAIN_CALL = "plain call"  # strew's own, on the easiest form of the same job
HAND = "hand loop"
STANDARD = "<random>"
SEARCH = "binary search"

# How many times as fast as another way strew aims to be, by the start of the workload's name. A peer's name stands
# for its fastest way.
GOALS: dict[str, dict[str, float]] = {
    "job/masked_fill_ of logits": {HAND: 1 / 1.3},
    "job/masked_fill_ of padded": {HAND: 1 / 2},
    "job/mask from arange": {PLAIN_CALL: 1 / 1.3},
    "job/triangles": {HAND: 1 / 2},
    "job/paged cache": {HAND: 1 / 1.5},
    "job/max into bins": {HAND: 1 / 2},
    "job/columns in place": {HAND: 1 / 1.2},
    "job/count_nonzero": {PLAIN_CALL: 1 / 1.2},
    "job/uniform_ by row": {PLAIN_CALL: 1 / 1.5},
    "job/uniform_ by column": {PLAIN_CALL: 1 / 3},
    "job/negative sampling": {SEARCH: 3},
    "job/normal_ per row": {PLAIN_CALL: 0.83},
    "top/50": {NARROW: 8, HAND: 2.5},
    "top/1 ": {"NumPy": 0.8},
    "top/": {NARROW: 5},
    "1 ": {SAME_OP: 20, "memcpy": 1 / 1.2},
    "2 ": {SAME_OP: 10},
    "3 ": {SAME_OP: 16},
    "4 ": {HAND: 0.5},
    "5 ": {"PyTorch": 4},
    "6 ": {"PyTorch": 0.95},
    "7 ": {"PyTorch": 0.95},
    "8 ": {SAME_OP: 5},
    "9 ": {"PyTorch": 2},
    "10 ": {"PyTorch": 3},
    "11 ": {SAME_OP: 25, AVX2: 1.4},
    "12 ": {SAME_OP: 16, AVX2: 1.6},
    "13 ": {SAME_OP: 25, "PyTorch": 3, AVX2: 1.8},
    "14 ": {SAME_OP: 10, AVX2: 1.8},
    "call/float features": {"memcpy": 1 / 1.3},
    "call/mask from": {HAND: 1 / 1.5},
    "call/index_add_ of weighted": {HAND: 1 / 1.5},
    "call/bfloat16 histogram": {HAND: 1 / 3},
    "call/float histogram": {HAND: 0.5},
    "call/batched transposes": {HAND: 1 / 1.5},
    "call/index_add_ to one": {HAND: 1 / 1.5},
    "call/transposed 16-byte": {"PyTorch": 1},
    "call/sliding window": {HAND: 1 / 1.5},
    "call/beam reorder": {HAND: 1 / 3},
    "indexed/last axis": {"PyTorch": 0.9},
    "indexed/first axis": {"PyTorch": 1.3},
    "indexed/graph": {"PyTorch": 3, "2 threads": 1.4},
    "indexed/index_get": {SAME_OP: 2, HAND: 1 / 1.3},
    "indexed/index_put_ assign": {SAME_OP: 1.5},
    "indexed/index_put_ add": {SAME_OP: 2.5},
    "indexed/nonzero": {"PyTorch": 5, "NumPy": 1},
    "indexed/tensor_scatter_": {HAND: 0.5},
    "random/randint_": {NARROW: 2.5},
    "random/exponential_": {NARROW: 3},
    "random/truncated_normal_": {NARROW: 10},
    "random/poisson_": {NARROW: 3},
    "random/binomial_": {NARROW: 3},
    "random/each": {NARROW: 2},
    "random/gamma_": {NARROW: 4},
    "random/dropout": {NARROW: 10},
    "random/multinomial": {NARROW: 2},
    "random/randperm_": {NARROW: 2},
    "random/column shard": {PLAIN_CALL: 1 / 6},
    "random/bit_generator": {STANDARD: 1},
    "random/torch_generator": {SAME_OP: 0.9},
    "family/masked_select": {SAME_OP: 8},
    "family/masked_fill_": {SAME_OP: 8},
    "family/normal_": {"PyTorch": 3, AVX2: 1.7},
    "family/uniform_": {"PyTorch": 3, AVX2: 1.7},
    "family/": {"PyTorch": 1},
}
BUSY_CORE_ROWS = ("14 ", "5 ")


@dataclass
class Table:
    title: str
    columns: list[str]
    rows: dict[str, str]  # from the workload's name to the words for it


PUBLISHED = [
    Table(
        "Calls from real jobs",
        [HAND, PLAIN_CALL],
        {
            "job/masked_fill_ of logits": "`masked_fill_` of (8, 50257), with a 50% mask",
            "job/masked_fill_ of padded heads": "the same on (8, 12, 32), with a mask of (8, 1, 32)",
            "call/mask from a threshold": "`masked_fill_(s, s < cut, -inf)` on (8, 151936)",
            "call/index_add_ of weighted rows": "`index_add_(out, tokens, 0, y * weights)`, (128, 4096)",
            "job/mask from arange": "the mask `arange(512) >= lengths`; plain: the `arange` stored first",
            "job/triangles": "`index_put_` with `add`: the 3 by 3 matrices of 3,042 triangles",
            "job/paged cache": "a paged cache: 512 tokens, each in 128 pieces of 16 bytes",
            "job/max into bins": "float `max` of 2^20 values into 1,024 bins",
            "job/columns in place": "`index_select(into(x), x, order, 1)` on (4096, 2048)",
            "job/count_nonzero, transposed": "`count_nonzero` of a transposed (2048, 2048); plain: not transposed",
            "job/uniform_ by row": "`uniform_` with bounds for each row of (1024, 1024); plain: scalars",
            "job/uniform_ by column": "the same for each of 32 columns",
            "job/negative sampling": "`multinomial`: 10^6 draws from 10^6 weights, against an alias table",
            "job/normal_ per row": "`normal_` on (64, 4096) with `per_row`; plain: one generator",
        },
    ),
    Table(
        "Writes",
        ["PyTorch", SAME_OP, "NumPy", HAND, "2 threads"],
        {
            "1 masked_scatter_ image tokens": "`masked_scatter_`: 1,296 image tokens into bfloat16 (2048, 3584)",
            "3 masked_scatter_ random mask": "`masked_scatter_`: 2^20 floats, a random 50% mask",
            "family/masked_fill_": "`masked_fill_`: the same",
            "4 slice_scatter_ cache decode": "`slice_scatter_`: a cache step, 8 rows of 256 bytes",
            "5 slice_scatter_ transposed": "`slice_scatter_`: transposed float (2048, 1024)",
            "6 slice_scatter_ step 2": "`slice_scatter_`: every other column of float (2048, 2048)",
            "8 index_fill_ rows": "`index_fill_`: 512 rows of the same",
            "9 index_fill_ columns": "`index_fill_`: 512 columns of the same",
            "10 diagonal_scatter fresh": "`diagonal_scatter`: float (64, 512, 512), out of place",
            "call/float features into bfloat16": "`masked_scatter_`: float features into bfloat16",
            "call/sliding window": "a cache shifted by one position, in place",
        },
    ),
    Table(
        "Indexed ops",
        ["PyTorch", SAME_OP, "NumPy", HAND, "2 threads"],
        {
            "indexed/last axis, take_along_axis": "`take_along_axis`, last axis",
            "indexed/first axis, put_along_axis_": "`put_along_axis_`, first axis",
            "indexed/index_get": "`index_get`, two indices",
            "indexed/index_put_ add": "`index_put_` with `add`",
            "indexed/graph, index_reduce_ add": "`index_reduce_` with `add`: (200000, 64) into (20000, 64)",
            "indexed/graph, index_reduce_ max": "the same with `max`",
            "indexed/nonzero, rank 1": "`nonzero` of a 50% mask, rank 1",
            "indexed/tensor_scatter_": "`tensor_scatter_`: one token for each of 16 sequences",
        },
    ),
    Table(
        "Top k",
        ["PyTorch", "NumPy", HAND, "2 threads"],
        {
            "top/50 of a vocabulary": "50 of each row of (8, 151936)",
            "top/1 of a vocabulary": "1 of the same",
            "top/2 of 64 experts": "2 of each row of (4096, 64)",
            "top/8 of 64 experts": "8 of the same",
        },
    ),
    Table(
        "Sampling",
        ["PyTorch", SAME_OP, "NumPy", "MKL", STANDARD, HAND, PLAIN_CALL],
        {
            "11 bernoulli_": "`bernoulli_`",
            "13 log_normal_ float": "`log_normal_`",
            "14 log_normal_ double": "`log_normal_`, double",
            "family/normal_": "`normal_`",
            "family/uniform_": "`uniform_`",
            "random/exponential_": "`exponential_`",
            "random/truncated_normal_": "`truncated_normal_` on [-2, 2]",
            "random/randint_": "`randint_`, `int64_t`",
            "random/gamma_, 0.3": "`gamma_` with concentration 0.3",
            "random/gamma_, 2.5": "the same with 2.5",
            "random/poisson_, 0.1": "`poisson_`, `int64_t`, with rate 0.1",
            "random/poisson_, 4": "the same with 4",
            "random/poisson_, 100": "the same with 100",
            "random/each rate, poisson_": "the same with a rate up to 100 for each element",
            "random/binomial_, 20": "`binomial_`, `int64_t`: 20 trials, p = 0.3",
            "random/binomial_, 1000": "the same with 1,000",
            "random/each count, binomial_": "the same with up to 1,000, and any p, for each element",
            "random/dropout": "`dropout`, p = 0.1",
            "random/multinomial": "`multinomial`: one draw from each row of (8, 151936)",
            "random/randperm_": "`randperm_`",
            "random/column shard": "a `shard` that is one column of (10^6, 32); plain: a dense draw",
        },
    ),
]
