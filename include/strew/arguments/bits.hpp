#pragma once

// A mask of bits as an input.

#include "strew/arguments/inputs.hpp"
#include "strew/cpu/kernels/bits.hpp"

namespace strew::inline STREW_RELEASE::detail {
namespace no_adl {

/// `Words` is a reference unless the tensor was a temporary.
template <class Words>
struct packed_bits {
  using packed_words = std::remove_cvref_t<Words>;

  [[nodiscard]] packed_bits operator!() const& { return {words, length, !is_inverted}; }
  [[nodiscard]] packed_bits operator!() && {
    return {std::forward<Words>(words), length, !is_inverted};
  }

  Words words;
  integer length;
  bool is_inverted;
};

} // namespace no_adl

inline namespace STREW_BUILD {

template <class Device, bool IsInverted>
inline constexpr conversion_on<Device> unpacking_record{
    1,         [] { return copy_on<Device>(); },
    {},        0,
    nullptr,   nullptr,
    nullptr,   [] { return Device::kernel(unpacks<IsInverted>()); },
    IsInverted};

template <class Device, class Words>
class bits_input : public input_on<Device> {
  using K = typename Device::kernels;

public:
  bits_input(const char* op, const auto& given)
      : input<K>{{{nullptr, 1, line_of(0)},
                  copy_kernel<Device, bool>(),
                  given.is_inverted ? &unpacking_record<Device, true>
                                    : &unpacking_record<Device, false>},
                 open,
                 true},
        op_(op), words_(detail::as_input<Device>(op, std::as_const(given.words))) {
    if (!has_failed() && check_bits(op, words_.axes, 8 * words_.item_size, given.length)) {
      const layout own = bit_axes(words_.axes, 8 * words_.item_size, given.length);
      this->axes = check_limits(op, own, 1) ? own : line_of(0);
      this->data = words_.data;
    }
  }

  /// For the mask of a write of one value of this size.
  template <std::size_t Size>
    requires(K::is_host && (Size == 2 || Size == 4 || Size == 8))
  void allow_filling() {
    this->fill = Device::kernel(fills_by_bits<Size>());
  }

private:
  static bool open(input<K>& self, const fusion_offer* offer) {
    auto& own = static_cast<bits_input&>(self);
    return Device::engine(opens_bits())(
        self, own.words_, offer != nullptr ? offer->destination : nullptr,
        [&](isize count, isize item_size) -> std::byte* {
          return own.copy_.allocate(own.op_, count, item_size) ? own.copy_.data() : nullptr;
        });
  }

  const char* op_;
  decltype(detail::as_input<Device>("", std::declval<const Words&>())) words_;
  typename Device::buffer copy_;
};

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
