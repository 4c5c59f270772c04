// Calls of data loaders and decoders that a general loop makes slow: short axes, rings, padding,
// and the top k of odd lines.

#include "jobs.hpp"
#include "xtensor_ways.hpp"

namespace bench {
namespace {

constexpr std::int64_t pixels = std::int64_t{224} * 224;

/// Copies (count, channels) to (channels, count).
template <class To, class From>
void to_planes(workload& w, std::int64_t count, std::int64_t channels,
               void (*loop)(To*, const From*, hand::size)) {
  const auto x = w.random<To>({channels, count});
  const auto value = w.random<From>({count, channels});
  w.tensors["x"] = share(x);
  w.ways["strew"] = [x, planes = strew::permute(value, {1, 0})] { strew::copy_(x, planes); };
  w.ways["hand loop"] = [=] { loop(x.data(), value.data(), count); };
}

void scaled_planes(workload& w) {
  const auto x = w.random<float>({3, pixels});
  const auto value = w.random<std::uint8_t>({pixels, 3});
  w.tensors["x"] = share(x);
  w.ways["strew"] = [x, planes = strew::as_xtensor(strew::permute(value, {1, 0}))] {
    strew::copy_(x, xt::cast<float>(planes) * (1.0F / 255));
  };
  w.ways["hand loop"] = [=] { hand::to_scaled_planes(x.data(), value.data(), pixels); };
}

void channels_last(workload& w) {
  const auto x = w.random<float>({pixels, 3});
  const auto value = w.random<float>({3, pixels});
  w.tensors["x"] = share(x);
  w.ways["strew"] = [x, mixed = strew::permute(value, {1, 0})] { strew::copy_(x, mixed); };
  w.ways["hand loop"] = [=] { hand::to_channels_last(x.data(), value.data(), pixels); };
}

void ring(workload& w) {
  const auto x = w.random<float>({16, 4096, 4});
  const auto value = w.random<float>({16, 512, 4});
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=, starts = w.random<std::int64_t>({16}, 3600, 4096)] {
    strew::tensor_scatter_(x, value, starts, 1, strew::circular);
  };
  w.ways["plain call: other input"] = [=, starts = w.random<std::int64_t>({16}, 0, 3500)] {
    strew::tensor_scatter_(x, value, starts, 1);
  };
}

void padded_read(workload& w) {
  const auto x = w.random<float>({side, side});
  const auto out = w.random<float>({side, side});
  const auto padded = strew::masked_fill_(w.random<std::int64_t>({side, side}, 0, side),
                                          w.mask({side, side}, 0.3), -100);
  w.tensors["x"] = share(out);
  w.ways["strew"] = [=] {
    strew::take_along_axis(strew::into(out), x, padded, 1, {.negative = strew::negative::skip});
  };
  w.ways["plain call: other input"] = [=, index = w.random<std::int64_t>({side, side}, 0, side)] {
    strew::take_along_axis(strew::into(out), x, index, 1);
  };
}

/// A crop of 224 by 224 pixels from each image, through a view that holds every crop.
void crops(workload& w) {
  constexpr std::int64_t batch = 32;
  constexpr std::int64_t row = 256 * 3L;
  constexpr std::int64_t kept = 224 * 3L;
  const auto images = w.random<std::uint8_t>({batch, 256, row});
  const auto top = w.random<std::int64_t>({batch}, 0, 33);
  const auto left = w.random<std::int64_t>({batch}, 0, 33);
  const auto x = w.random<std::uint8_t>({batch, 224, kept});
  const auto all =
      strew::borrow(images.data(), {batch, 33, 33, 224, kept}, {256 * row, row, 3, row, 1});
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=] {
    strew::index_get(strew::into(x), all, strew::at(xt::arange(batch), top, left));
  };
  w.ways["hand loop"] = [=] {
    for (std::int64_t image = 0; image < batch; ++image) {
      const std::uint8_t* from = &all(image, top(image), left(image), 0, 0);
      for (std::int64_t y = 0; y < 224; ++y) {
        std::memcpy(x.data() + (image * 224 + y) * kept, from + y * row, kept);
      }
    }
  };
}

void greatest_of_columns(workload& w) {
  const auto scores = strew::normal_(w.random<float>({side, side}), w.gen);
  const auto x = w.random<std::int64_t>({1, side});
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=] { strew::argtopk(strew::into(x), scores, 1, 0); };
  w.ways["hand loop"] = [=] { hand::argmax_of_columns(x.data(), scores.data(), side, side); };
}

void full_sort(workload& w) {
  const auto scores = strew::normal_(w.random<float>({151936}), w.gen);
  const auto x = w.random<std::int64_t>({scores.size()});
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=] { strew::argtopk(strew::into(x), scores, x.size()); };
  w.ways["hand loop"] = [=, spare = w.random<std::uint64_t>({2 * x.size()})] {
    hand::sort_by_radix(x.data(), scores.data(), x.size(), spare.data());
  };
}

/// Zeros, but for an eighth that rises: one in each `step`, up to the end.
void rising_eighth(workload& w, std::int64_t step) {
  constexpr std::int64_t length = 131072;
  const auto scores = strew::fill_(w.random<float>({length}), 0);
  const auto x = w.random<std::int64_t>({50});
  for (std::int64_t i = 0; i < length / 8; ++i) {
    scores(length - 1 - i * step) = static_cast<float>(length - i);
  }
  w.tensors["x"] = share(x);
  w.ways["strew"] = [=] { strew::argtopk(strew::into(x), scores, 50); };
  w.ways["plain call: other input"] = [=,
                                       random = strew::normal_(w.random<float>({length}), w.gen)] {
    strew::argtopk(strew::into(x), random, 50);
  };
}

} // namespace

std::vector<catalogue_entry> loader_workloads() {
  return {
      {"short/bytes to planes",
       [](workload& w) { to_planes(w, pixels, 3, hand::from_channels_last); }},
      {"short/stereo to channels", [](workload& w) { to_planes(w, 48000, 2, hand::split_stereo); }},
      {"short/doubles to float planes",
       [](workload& w) { to_planes(w, pixels, 3, hand::to_float_planes); }},
      {"short/bytes to scaled planes", scaled_planes},
      {"short/planes to channels-last", channels_last},
      {"job/ring", ring},
      {"job/padded read", padded_read},
      {"job/crops", crops},
      {"odd top/1 of each column", greatest_of_columns},
      {"odd top/all of a vocabulary", full_sort},
      {"odd top/50 of a rising end", [](workload& w) { rising_eighth(w, 1); }},
      {"odd top/50 of a rising comb", [](workload& w) { rising_eighth(w, 8); }},
  };
}

} // namespace bench
