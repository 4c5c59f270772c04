#include <bit>
#include <cstring>

#include "loops.hpp"

namespace hand {
namespace {

template <size Side>
void transpose_each(float* __restrict to, const float* __restrict from, size matrices) {
  for (size m = 0; m < matrices; ++m) {
    for (size r = 0; r < Side; ++r) {
      for (size c = 0; c < Side; ++c) {
        to[(m * Side + r) * Side + c] = from[(m * Side + c) * Side + r];
      }
    }
  }
}

} // namespace

void copy_heads_of_128(std::uint16_t* __restrict cache, const std::uint16_t* __restrict keys,
                       size heads, size slots) {
  for (size head = 0; head < heads; ++head) {
    std::memcpy(cache + head * slots * 128, keys + head * 128, 256);
  }
}

void to_every_other(float* __restrict to, const float* __restrict from, size count) {
  for (size i = 0; i < count; ++i) {
    to[2 * i] = from[i];
  }
}

void from_every_other(float* __restrict to, const float* __restrict from, size rows, size width) {
  for (size r = 0; r < rows; ++r) {
    for (size c = 0; c < width / 2; ++c) {
      to[r * width + c] = from[r * width + 2 * c];
    }
  }
}

void three_of_four_channels(float* __restrict to, const float* __restrict from, size pixels) {
  for (size p = 0; p < pixels; ++p) {
    std::memcpy(to + 4 * p, from + 3 * p, 12);
  }
}

void to_channels_last(float* __restrict to, const float* __restrict from, size pixels) {
  for (size p = 0; p < pixels; ++p) {
    for (size c = 0; c < 3; ++c) {
      to[3 * p + c] = from[c * pixels + p];
    }
  }
}

void from_channels_last(std::uint8_t* __restrict to, const std::uint8_t* __restrict from,
                        size pixels) {
  for (size p = 0; p < pixels; ++p) {
    for (size c = 0; c < 3; ++c) {
      to[c * pixels + p] = from[3 * p + c];
    }
  }
}

void split_stereo(std::int16_t* __restrict to, const std::int16_t* __restrict from, size frames) {
  for (size f = 0; f < frames; ++f) {
    to[f] = from[2 * f];
    to[frames + f] = from[2 * f + 1];
  }
}

void to_float_planes(float* __restrict to, const double* __restrict from, size pixels) {
  for (size p = 0; p < pixels; ++p) {
    for (size c = 0; c < 3; ++c) {
      to[c * pixels + p] = static_cast<float>(from[3 * p + c]);
    }
  }
}

void to_scaled_planes(float* __restrict to, const std::uint8_t* __restrict from, size pixels) {
  for (size p = 0; p < pixels; ++p) {
    for (size c = 0; c < 3; ++c) {
      to[c * pixels + p] = static_cast<float>(from[3 * p + c]) * (1.0F / 255);
    }
  }
}

void transpose_2_by_2(float* to, const float* from, size matrices) {
  transpose_each<2>(to, from, matrices);
}

void transpose_3_by_3(float* to, const float* from, size matrices) {
  transpose_each<3>(to, from, matrices);
}

void round_to_bfloat16(std::uint16_t* __restrict to, const float* __restrict from, size count) {
  for (size i = 0; i < count; ++i) {
    const auto bits = std::bit_cast<std::uint32_t>(from[i]);
    to[i] = static_cast<std::uint16_t>((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
  }
}

} // namespace hand
