#pragma once

// With several indices, one member of a plan stands for all of them. Its offset is an entry's code,
// which has a digit for each axis along which an index changes. A digit's base is one more than its
// extent, so that a plan merges no loops that some index keeps apart. For indices of the shapes
// (5, 3, 1) and (5, 1, 3), entry (e, i, j) has the code 16 e + 4 i + j.

#include "strew/engine/indexed.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class entry_map {
public:
  /// Returns the layout of the codes. After the indices comes a circular window's ramp.
  template <class K>
  STREW_NOINLINE layout open(const indexed_job<K>& work) {
    const listing& listed = work.listed;
    const int members = listed.index_count + (listed.mode.reach == index_reach::circular ? 1 : 0);
    layout codes;
    codes.rank = listed.shape.rank;
    digits_ = 0;
    isize extent = 0; // of the last digit
    for (int a = codes.rank - 1; a >= 0; --a) {
      isize* steps = steps_[digits_];
      bool varies = false;
      bool continues = digits_ > 0;
      for (int k = 0; k < members; ++k) {
        steps[k] = step_of(work, k, a);
        varies |= steps[k] != 0;
        continues = continues && steps[k] == steps_[digits_ - 1][k] * extent;
      }
      codes.shape[a] = listed.shape.shape[a];
      codes.strides[a] = 0;
      if (varies && codes.shape[a] > 1) {
        if (!continues) {
          units_[digits_] = digits_ == 0 ? 1 : units_[digits_ - 1] * (extent + 1);
          ++digits_;
          extent = 1;
        }
        codes.strides[a] = units_[digits_ - 1] * extent;
        extent *= codes.shape[a];
      }
    }
    return codes;
  }

  /// The bytes that index `k` moves by for a code, or for a loop's step in the codes.
  isize offset(int k, isize code) const {
    isize bytes = 0;
    for (int d = digits_ - 1; d > 0; code %= units_[d--]) {
      bytes += code / units_[d] * steps_[d][k];
    }
    return digits_ == 0 ? 0 : bytes + code * steps_[0][k];
  }

private:
  template <class K>
  static isize step_of(const indexed_job<K>& work, int k, int a) {
    if (k == work.listed.index_count) {
      return a == work.listed.axis ? 1 : 0;
    }
    const operand& index = work.indices[k].tensor;
    const int end = work.listed.index_end;
    return a < end ? broadcast_stride(index.axes, a, end) * index.item_size : 0;
  }

  int digits_;
  isize units_[max_rank];
  isize steps_[max_rank + 1][max_rank];
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
