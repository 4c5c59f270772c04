// The ops on logits, and masks of bits. Options follow the logits, in the order of their members.

#include "bridge.hpp"

namespace bridge {
namespace {

template <class T>
bool run_on_logits(const call& c, strew::generator& gen) {
  const auto logits = c[0].view<const T>();
  const strew::sampling_options options{c[1].real, c[2].integer(), c[3].real, c[4].real};
  if (c.op == "categorical") {
    c.give(strew::categorical(logits, options, gen));
  } else {
    c.give(strew::softmax(logits, options));
  }
  return true;
}

/// The arguments are the words, the length, whether to invert them, and a tensor of floats.
template <class Word>
bool run_on_bits(const call& c) {
  const auto plain = strew::bits(c[0].view<const Word>(), c[1].integer());
  const auto mask = c[2].integer() != 0 ? !plain : plain;
  c.give(strew::masked_fill(c[3].view<const float>(), mask, -1));
  c.give(strew::masked_select(c[3].view<const float>(), mask));
  c.give(xt::xarray<float>(xt::cast<float>(strew::nonzero(mask))));
  return true;
}

} // namespace

bool run_decoding(const call& c, any_generator& gen) {
  if (c.op == "bits") {
    return (c.dtype == "uint8" && run_on_bits<std::uint8_t>(c)) ||
           (c.dtype == "int16" && run_on_bits<std::int16_t>(c)) ||
           (c.dtype == "int32" && run_on_bits<std::int32_t>(c)) ||
           (c.dtype == "int64" && run_on_bits<std::int64_t>(c));
  }
  return (c.op == "categorical" || c.op == "softmax") && with_float_type(c.dtype, [&]<class T>() {
           return run_on_logits<T>(c, std::get<strew::generator>(gen));
         });
}

} // namespace bridge
