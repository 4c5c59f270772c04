#include <algorithm>
#include <cstring>

#include "loops.hpp"

namespace hand {
namespace {

template <class Word>
void copy(Word* to, const Word* from, size count) {
  std::memcpy(to, from, static_cast<std::size_t>(count) * sizeof(Word));
}

template <class Word>
Word picked(Word own, Word other, std::uint8_t flag) {
  return static_cast<Word>(own ^ ((own ^ other) & static_cast<Word>(Word{0} - flag)));
}

} // namespace

template <class Word>
void moves<Word>::scatter_branchless(Word* __restrict x, flags __restrict mask,
                                     const Word* __restrict value, size count) {
  for (size i = 0; i < count; value += mask[i++]) {
    x[i] = picked(x[i], *value, mask[i]);
  }
}

template <class Word>
void moves<Word>::scatter_runs(Word* x, flags mask, const Word* value, size count) {
  const auto find = [=](size from, int wanted) {
    const void* found = std::memchr(mask + from, wanted, static_cast<std::size_t>(count - from));
    return found != nullptr ? static_cast<flags>(found) - mask : count;
  };
  for (size first = find(0, 1); first < count;) {
    const size end = find(first, 0);
    std::memcpy(x + first, value, static_cast<std::size_t>(end - first) * sizeof(Word));
    value += end - first;
    first = find(end, 1);
  }
}

template <class Word>
void moves<Word>::scatter_branching(Word* __restrict x, flags __restrict mask,
                                    const Word* __restrict value, size count) {
  for (size i = 0; i < count; ++i) {
    if (mask[i] != 0) {
      x[i] = *value++;
    }
  }
}

template <class Word>
void moves<Word>::scatter_strided(Word* __restrict x, steps x_steps, flags __restrict mask,
                                  steps mask_steps, const Word* __restrict value, size value_step,
                                  size rows, size columns, bool branches) {
  for (size r = 0; r < rows; ++r) {
    for (size c = 0; c < columns; ++c) {
      Word& item = x[r * x_steps.row + c * x_steps.column];
      const std::uint8_t flag = mask[r * mask_steps.row + c * mask_steps.column];
      if (!branches) {
        item = picked(item, *value, flag);
        value += flag * value_step;
      } else if (flag != 0) {
        item = *value;
        value += value_step;
      }
    }
  }
}

template <class Word>
void moves<Word>::scatter_rows(Word* x, flags mask, const Word* value, size rows, size width) {
  for (size r = 0; r < rows; ++r) {
    if (mask[r] != 0) {
      copy(x + r * width, value, width);
      value += width;
    }
  }
}

template <class Word>
void moves<Word>::copy_rows(Word* to, size to_step, const Word* from, size from_step, size rows,
                            size width) {
  for (size r = 0; r < rows; ++r) {
    copy(to + r * to_step, from + r * from_step, width);
  }
}

template <class Word>
void moves<Word>::transpose(Word* __restrict to, size to_step, const Word* __restrict from,
                            size from_step, size rows, size columns) {
  constexpr size tile = sizeof(Word) > 8 ? 4 : 8;
  constexpr size band = 64;
  for (size first = 0; first < columns; first += band) {
    for (size top = 0; top < rows; top += tile) {
      for (size left = first; left < std::min(first + band, columns); left += tile) {
        for (size r = top; r < top + tile; ++r) {
          for (size c = left; c < left + tile; ++c) {
            to[r * to_step + c] = from[c * from_step + r];
          }
        }
      }
    }
  }
}

template <class Word>
void moves<Word>::fill_rows(Word* __restrict x, indices __restrict index, size count, size width,
                            Word value) {
  for (size i = 0; i < count; ++i) {
    std::fill_n(x + index[i] * width, width, value);
  }
}

template <class Word>
void moves<Word>::write_diagonals(Word* __restrict x, const Word* __restrict y, size matrices,
                                  size side) {
  for (size m = 0; m < matrices; ++m) {
    for (size i = 0; i < side; ++i) {
      x[m * side * side + i * (side + 1)] = y[m * side + i];
    }
  }
}

template struct moves<std::uint8_t>;
template struct moves<std::uint16_t>;
template struct moves<std::uint32_t>;
template struct moves<std::uint64_t>;
template struct moves<word128>;

} // namespace hand
