#pragma once

// The elements that one thread holds in its registers, and the only loads and stores of the GPU's
// kernels. Each is one wide access if its elements are contiguous and aligned, and else one for
// each.

#include "strew/core/element.hpp"
#include "strew/cuda/kernels/piece_map.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// The widest access that serves an object of this size.
template <std::size_t Size>
inline constexpr std::size_t access_size = Size % 16 == 0 ? 16 : Size & (0 - Size);

/// The bytes of any object, as words.
template <std::size_t Size>
struct STREW_MAY_ALIAS chunk {
  using word = unsigned_of_size<(access_size<Size> < 4 ? access_size<Size> : 4)>;
  static constexpr std::size_t count = Size / sizeof(word);

  STREW_ANYWHERE static bool is_aligned(const std::byte* address) {
    return reinterpret_cast<std::uintptr_t>(address) % access_size<Size> == 0;
  }

  /// An element may be aligned to less than its size, as a complex number is.
  STREW_ANYWHERE static chunk load(const std::byte* from) {
    if (is_aligned(from)) {
      return *reinterpret_cast<const chunk*>(from);
    }
    chunk result{};
    STREW_OVER_REGISTERS
    for (std::size_t at = 0; at < Size; ++at) {
      result.words[at / sizeof(word)] |=
          static_cast<word>(static_cast<word>(from[at]) << at % sizeof(word) * 8);
    }
    return result;
  }

  STREW_ANYWHERE void store(std::byte* to) const {
    if (is_aligned(to)) {
      *reinterpret_cast<chunk*>(to) = *this;
      return;
    }
    STREW_OVER_REGISTERS
    for (std::size_t at = 0; at < Size; ++at) {
      to[at] = static_cast<std::byte>(words[at / sizeof(word)] >> at % sizeof(word) * 8);
    }
  }

  alignas(access_size<Size>) word words[count];
};

template <class T>
STREW_ANYWHERE T value_of(const chunk<sizeof(T)>& bytes) {
  if constexpr (std::same_as<T, bool>) {
    return load_element<bool>(&bytes);
  } else {
    return __builtin_bit_cast(T, bytes);
  }
}

template <class T>
STREW_ANYWHERE T load_as(const std::byte* from) {
  return value_of<T>(chunk<sizeof(T)>::load(from));
}

template <class T>
STREW_ANYWHERE chunk<sizeof(T)> chunk_of(const T& value) {
  return __builtin_bit_cast(chunk<sizeof(T)>, value);
}

/// `Lanes` elements. A set of lanes is a mask of bits.
template <std::size_t Size, int Lanes = lanes_for<Size>>
struct piece {
  using item = chunk<Size>;
  using whole = chunk<Size * Lanes>;
  static constexpr unsigned all = (1U << Lanes) - 1;

  STREW_ANYWHERE item get(int lane) const {
    item result;
    STREW_OVER_REGISTERS
    for (std::size_t w = 0; w < item::count; ++w) {
      const std::size_t at = byte_of(lane, w);
      result.words[w] =
          static_cast<typename item::word>(bits.words[at / word_size] >> at % word_size * 8);
    }
    return result;
  }

  STREW_ANYWHERE void set(int lane, const item& value) {
    STREW_OVER_REGISTERS
    for (std::size_t w = 0; w < item::count; ++w) {
      const std::size_t at = byte_of(lane, w);
      const std::size_t shift = at % word_size * 8;
      auto& word = bits.words[at / word_size];
      const std::uint32_t field = UINT32_MAX >> (32 - 8 * sizeof value.words[w]) << shift;
      word = static_cast<typename whole::word>((word & ~field) | std::uint32_t{value.words[w]}
                                                                     << shift);
    }
  }

  STREW_ANYWHERE static piece repeated(const item& value) {
    piece result{};
    STREW_OVER_REGISTERS
    for (int lane = 0; lane < Lanes; ++lane) {
      result.set(lane, value);
    }
    return result;
  }

  STREW_ANYWHERE static bool is_one_access(const std::byte* address, isize step, unsigned lanes) {
    return Lanes > 1 && lanes == all && step == isize{Size} && whole::is_aligned(address);
  }

  /// Whether `load_whole` serves this address, and any that differs from it by a sum of numbers
  /// whose bits are all in `spread`.
  STREW_ANYWHERE static bool is_whole(const std::byte* address, isize spread, isize step,
                                      unsigned lanes) {
    return lanes == all && (Lanes == 1 || step == isize{Size}) && whole::is_aligned(address) &&
           (spread & isize{access_size<Size * Lanes> - 1}) == 0;
  }

  template <int Count>
  STREW_ANYWHERE static void load_whole(const std::byte* from, const isize (&further)[Count],
                                        piece (&pieces)[Count]) {
    STREW_OVER_REGISTERS
    for (int k = 0; k < Count; ++k) {
      pieces[k].bits = *reinterpret_cast<const whole*>(from + further[k]);
    }
  }

  /// The k-th of `lanes` takes the element that is k steps from `from`.
  STREW_ANYWHERE static piece load(const std::byte* from, isize step, unsigned lanes) {
    if (is_one_access(from, step, lanes)) {
      return {whole::load(from)};
    }
    if (Lanes == 1 || step == 0) {
      return repeated(item::load(from));
    }
    piece result{};
    isize offset = 0;
    STREW_OVER_REGISTERS
    for (int lane = 0; lane < Lanes; ++lane) {
      if ((lanes >> lane & 1U) != 0) {
        result.set(lane, item::load(from + offset));
        offset += step;
      }
    }
    return result;
  }

  /// The reverse of `load`.
  STREW_ANYWHERE void store(std::byte* to, isize step, unsigned lanes) const {
    if (is_one_access(to, step, lanes)) {
      bits.store(to);
      return;
    }
    isize offset = 0;
    STREW_OVER_REGISTERS
    for (int lane = 0; lane < Lanes; ++lane) {
      if ((lanes >> lane & 1U) != 0) {
        get(lane).store(to + offset);
        offset += step;
      }
    }
  }

  /// Stores the `chosen` ones among `lanes`, each to its own place.
  STREW_ANYWHERE void store_some(std::byte* to, isize step, unsigned lanes, unsigned chosen) const {
    piece merged = *this;
    if (chosen != lanes) {
      merged = load(to, step, lanes);
      STREW_OVER_REGISTERS
      for (int lane = 0; lane < Lanes; ++lane) {
        if ((chosen >> lane & 1U) != 0) {
          merged.set(lane, get(lane));
        }
      }
    }
    merged.store(to, step, lanes);
  }

  static constexpr std::size_t word_size = sizeof(typename whole::word);

  STREW_ANYWHERE static std::size_t byte_of(int lane, std::size_t word) {
    return static_cast<std::size_t>(lane) * Size + word * sizeof(typename item::word);
  }

  whole bits;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
