#pragma once

// What kernels read. A source has the `size` of the elements that it gives, and `load`s a piece.
// Where `is_whole` allows it, `load_whole` loads several with no branch between them.

#include "strew/core/conversion.hpp"
#include "strew/cuda/kernel_types.hpp"
#include "strew/cuda/kernels/piece.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

inline constexpr std::size_t largest_element = 1024;

/// A tensor, or a scalar from the host.
template <std::size_t Size>
class source {
  static_assert(Size <= largest_element, "strew: on the GPU, an element has at most 1,024 bytes");

public:
  static constexpr std::size_t size = Size;

  explicit source(const device_tensor& tensor) : data_(tensor.is_on_host ? nullptr : tensor.data) {
    if (tensor.is_on_host) {
      scalar_ = piece<Size>::repeated(load_element<chunk<Size>>(tensor.data));
    }
  }

  template <int Lanes = lanes_for<Size>>
  STREW_ANYWHERE piece<Size, Lanes> load(isize offset, isize step, unsigned lanes) const {
    return data_ == nullptr ? scalar<Lanes>()
                            : piece<Size, Lanes>::load(data_ + offset, step, lanes);
  }

  template <int Lanes>
  STREW_ANYWHERE bool is_whole(isize offset, isize spread, isize step, unsigned lanes) const {
    return data_ != nullptr && piece<Size, Lanes>::is_whole(data_ + offset, spread, step, lanes);
  }

  template <int Lanes, int Count>
  STREW_ANYWHERE void load_whole(isize offset, const isize (&further)[Count],
                                 piece<Size, Lanes> (&pieces)[Count]) const {
    piece<Size, Lanes>::load_whole(data_ + offset, further, pieces);
  }

private:
  template <int Lanes>
  STREW_ANYWHERE piece<Size, Lanes> scalar() const {
    if constexpr (Lanes == lanes_for<Size>) {
      return scalar_;
    } else {
      return piece<Size, Lanes>::repeated(scalar_.get(0));
    }
  }
  const std::byte* data_;
  piece<Size> scalar_ = {};
};

template <class Source, std::size_t Size>
using source_or = std::conditional_t<std::is_void_v<Source>, source<Size>, Source>;

/// A tensor of `From`, which converts in the registers.
template <class To, class From>
class converting_source {
public:
  static constexpr std::size_t size = sizeof(To);

  explicit converting_source(const device_tensor& tensor) : data_(tensor.data) {}

  template <int Lanes = lanes_for<size>>
  STREW_ANYWHERE piece<size, Lanes> load(isize offset, isize step, unsigned lanes) const {
    return convert(piece<sizeof(From), Lanes>::load(data_ + offset, step, lanes));
  }

  template <int Lanes>
  STREW_ANYWHERE bool is_whole(isize offset, isize spread, isize step, unsigned lanes) const {
    return piece<sizeof(From), Lanes>::is_whole(data_ + offset, spread, step, lanes);
  }

  template <int Lanes, int Count>
  STREW_ANYWHERE void load_whole(isize offset, const isize (&further)[Count],
                                 piece<size, Lanes> (&pieces)[Count]) const {
    piece<sizeof(From), Lanes> given[Count];
    piece<sizeof(From), Lanes>::load_whole(data_ + offset, further, given);
    STREW_OVER_REGISTERS
    for (int k = 0; k < Count; ++k) {
      pieces[k] = convert(given[k]);
    }
  }

private:
  template <int Lanes>
  STREW_ANYWHERE static piece<size, Lanes> convert(const piece<sizeof(From), Lanes>& given) {
    piece<size, Lanes> result{};
    STREW_OVER_REGISTERS
    for (int lane = 0; lane < Lanes; ++lane) {
      const chunk<sizeof(From)> element = given.get(lane);
      result.set(lane, chunk_of(converted<To, From>(&element)));
    }
    return result;
  }
  const std::byte* data_;
};

/// An unsigned integer of 1, 2, 4 or 8 bytes.
inline STREW_ANYWHERE std::uint64_t load_word(const std::byte* at, int size) {
  switch (size) {
  case 1: return *reinterpret_cast<const std::uint8_t*>(at);
  case 2: return *reinterpret_cast<const std::uint16_t*>(at);
  case 4: return *reinterpret_cast<const std::uint32_t*>(at);
  default: return *reinterpret_cast<const std::uint64_t*>(at);
  }
}

/// The same, with the top bit repeated if it is a sign.
inline STREW_ANYWHERE isize load_integer(const std::byte* at, int size, bool is_signed) {
  const int spare = is_signed ? 64 - 8 * size : 0;
  return static_cast<isize>(load_word(at, size) << spare) >> spare;
}

/// Numbers of any type, read as whether they are not 0.
struct truth_source {
  truth_source() = default;

  explicit truth_source(const device_tensor& tensor)
      : data(tensor.data), size(static_cast<int>(tensor.item_size)) {
    const int float_size = tensor.conversion != nullptr ? tensor.conversion->float_size : 0;
    word_size = float_size != 0 ? float_size : std::min(size, 8);
    bits = float_size != 0 ? UINT64_MAX >> (65 - 8 * float_size) : UINT64_MAX; // -0 is false
    if (tensor.is_packed()) {
      size = 0;
      bits = tensor.conversion->is_inverted ? 1 : 0;
    }
  }

  STREW_ANYWHERE bool at(isize offset) const {
    if (size == 0) {
      return (static_cast<unsigned>(data[offset >> 3]) >> (offset & 7) & 1U) != bits;
    }
    const std::byte* first = data + offset;
    if (size == 1) {
      return *first != std::byte{};
    }
    return ((load_word(first, word_size) | load_word(first + (size - word_size), word_size)) &
            bits) != 0;
  }

  /// Which of the low `lanes` are true.
  template <int Lanes>
  STREW_ANYWHERE unsigned load(isize offset, isize step, unsigned lanes) const {
    unsigned chosen = 0;
    if (size == 1) {
      const auto bytes = piece<1, Lanes>::load(data + offset, step, lanes);
      STREW_OVER_REGISTERS
      for (int lane = 0; lane < Lanes; ++lane) {
        chosen |= bytes.get(lane).words[0] != 0 ? 1U << lane : 0U;
      }
      return chosen & lanes;
    }
    STREW_KEEP_LOOP
    for (int lane = 0; lanes >> lane != 0; ++lane) {
      chosen |= at(offset + lane * step) ? 1U << lane : 0U;
    }
    return chosen;
  }

  const std::byte* data = nullptr;
  int size = 0;      // or 0 for a mask of bits, whose false one is `bits`
  int word_size = 0; // an element has one word or two
  std::uint64_t bits = 0;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
