#pragma once

// Gives each thread a piece: up to 16 bytes of one row of a plan. Pieces follow the 16-byte lines
// of the first tensor, so a row of 10 floats that starts 8 bytes into a line has three:
//
//     . . a a | b b b b | c c c c
//
// Neighbouring threads take neighbouring pieces. But if the second tensor is transposed, 256
// threads take a patch of 32 rows and 8 pieces, so that they use all of each sector that they read.

#include "strew/cuda/kernels/offset_map.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

inline constexpr isize piece_bytes = 16;

/// How many elements of this size a piece has.
template <std::size_t Size>
inline constexpr int lanes_for = piece_bytes % Size == 0 ? int{piece_bytes / Size} : 1;

template <int N>
struct piece_place {
  offsets<N> first;
  /// One low bit for each element. There may be none.
  unsigned lanes;
};

template <int N>
class piece_map {
public:
  /// `data` is the first tensor's. Unless its rows are contiguous, a piece is one element.
  piece_map(const plan<N>& nest, const std::byte* data, isize item_size, int most_lanes)
      : rows_(nest, 1), columns_(nest.axes[0].extent), row_count_(nest.size / columns_),
        address_(reinterpret_cast<std::uintptr_t>(data)),
        lanes_(nest.axes[0].steps[0] == item_size ? most_lanes : 1),
        item_shift_(std::countr_zero(static_cast<std::uint64_t>(item_size))) {
    std::copy_n(nest.axes[0].steps, N, steps_);
    std::uintptr_t misalignment = address_ + static_cast<std::uintptr_t>(nest.origins[0]);
    for (int a = 1; a < nest.rank; ++a) {
      misalignment |=
          nest.axes[a].extent > 1 ? static_cast<std::uintptr_t>(nest.axes[a].steps[0]) : 0;
    }
    const bool is_ragged = misalignment % piece_bytes != 0 && columns_ >= 4 * lanes_;
    most_skipped_ = is_ragged ? lanes_ - 1 : 0;
    isize in_row = (most_skipped_ + columns_ + lanes_ - 1) / lanes_;
    const isize across = nest.axes[1].steps[N > 1 ? 1 : 0];
    in_patches_ = in_row >= 8 && row_count_ >= 16 && across != 0 &&
                  magnitude(across) < magnitude(steps_[N > 1 ? 1 : 0]);
    in_row = in_patches_ ? (in_row + 7) / 8 : in_row;
    by_row_ = divider(in_row);
    threads_ =
        nest.size == 0 ? 0 : in_row * (in_patches_ ? (row_count_ + 31) / 32 * 256 : row_count_);
  }

  isize threads() const { return threads_; }

  /// The bytes between the elements of a piece, in one of the tensors.
  STREW_ANYWHERE isize step(int member) const { return steps_[member]; }

  STREW_ANYWHERE piece_place<N> at(isize thread) const {
    row_place place{rows_.origin(), thread};
    if (row_count_ != 1) {
      place = threads_ <= INT32_MAX ? find(static_cast<std::uint32_t>(thread))
                                    : find(static_cast<std::uint64_t>(thread));
    }
    return cut(place.row, place.piece);
  }

private:
  struct row_place {
    offsets<N> row;
    isize piece;
  };
  template <class Word>
  STREW_ANYWHERE row_place find(Word thread) const {
    Word row = in_patches_ ? thread >> 8 : thread;
    Word piece = by_row_.take_remainder(row);
    if (in_patches_) { // a warp has 16 rows of 2 pieces
      piece = piece * 8 + (thread >> 5 & 6) + (thread & 1);
      row = row * 32 + (thread >> 1 & 31);
      if (static_cast<isize>(row) >= row_count_) {
        return {{}, columns_ + 1}; // beyond a row's end
      }
    }
    return {rows_.at(static_cast<isize>(row)), static_cast<isize>(piece)};
  }

  STREW_ANYWHERE piece_place<N> cut(offsets<N> first, isize piece) const {
    const auto into_line =
        static_cast<int>((address_ + static_cast<std::uintptr_t>(first.of[0])) % piece_bytes);
    const isize start = piece * lanes_ - (into_line >> item_shift_ & most_skipped_);
    const isize begin = start < 0 ? 0 : start;
    const isize end = start + lanes_ < columns_ ? start + lanes_ : columns_;
    for (int m = 0; m < N; ++m) {
      first.of[m] += begin * steps_[m];
    }
    return {first, begin < end ? (1U << static_cast<int>(end - begin)) - 1 : 0};
  }

  offset_map<N> rows_;
  divider by_row_;
  isize steps_[N];
  isize columns_;
  isize row_count_;
  isize threads_;
  std::uintptr_t address_;
  int lanes_;
  int item_shift_;
  int most_skipped_;
  bool in_patches_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
