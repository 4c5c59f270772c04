#include <array>
#include <bit>
#include <cstring>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "loops.hpp"

namespace hand {

void fill_where(float* __restrict x, flags __restrict mask, size count, float value) {
  for (size i = 0; i < count; ++i) {
    x[i] = mask[i] != 0 ? value : x[i];
  }
}

void fill_heads_where(float* __restrict x, flags __restrict mask, size batch, size heads,
                      size width, float value) {
  for (size b = 0; b < batch; ++b) {
    for (size h = 0; h < heads; ++h, x += width) {
      for (size i = 0; i < width; ++i) {
        x[i] = mask[b * width + i] != 0 ? value : x[i];
      }
    }
  }
}

void fill_below(float* __restrict x, const float* __restrict cuts, size rows, size width,
                float value) {
  for (size r = 0; r < rows; ++r, x += width) {
    for (size i = 0; i < width; ++i) {
      x[i] = x[i] < cuts[r] ? value : x[i];
    }
  }
}

void fill_later(float* __restrict x, indices __restrict positions, size rows, size width,
                float value) {
  for (size r = 0; r < rows; ++r, x += width) {
    for (size i = 0; i < width; ++i) {
      x[i] = positions[r] < positions[i] ? value : x[i];
    }
  }
}

void scatter_pixels(float* __restrict x, flags __restrict mask, const float* __restrict value,
                    size pixels) {
  float spare[3];
  for (size p = 0; p < pixels; value += 3 * mask[p++]) {
    float* const places[] = {spare, x + 3 * p};
    std::memcpy(places[mask[p]], value, sizeof spare);
  }
}

void scatter_by_table(std::uint32_t* __restrict x, flags __restrict mask,
                      const std::uint32_t* __restrict value, size count,
                      [[maybe_unused]] size available) {
  size i = 0;
  size taken = 0;
#ifdef __AVX2__
  alignas(32) static constexpr auto ranks = [] {
    std::array<std::array<std::int32_t, 8>, 256> table{};
    for (unsigned bits = 0; bits < 256; ++bits) {
      for (unsigned lane = 0; lane < 8; ++lane) {
        table[bits][lane] = (bits >> lane & 1) != 0 ? std::popcount(bits % (1U << lane)) : -1;
      }
    }
    return table;
  }();
  const auto load = [](const void* from) {
    return _mm256_loadu_si256(static_cast<const __m256i*>(from));
  };
  while (i + 32 <= count && taken + 32 <= available) {
    auto bits = static_cast<unsigned>(_mm256_movemask_epi8(_mm256_slli_epi16(load(mask + i), 7)));
    for (int part = 0; part < 4; ++part, i += 8, bits >>= 8) {
      const __m256i order = load(ranks[bits & 255].data());
      const __m256i moved = _mm256_permutevar8x32_epi32(load(value + taken), order);
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(x + i),
                          _mm256_blendv_epi8(moved, load(x + i), order));
      taken += std::popcount(bits & 255);
    }
  }
#endif
  for (; i < count; ++i) {
    x[i] = mask[i] != 0 ? value[taken++] : x[i];
  }
}

size count_true(flags __restrict mask, size count) {
  std::uint32_t total = 0;
  for (size i = 0; i < count; ++i) {
    total += mask[i];
  }
  return total;
}

void select(float* __restrict out, const float* __restrict x, flags __restrict mask,
            size selected) {
  for (size i = 0, k = 0; k < selected; k += mask[i++]) {
    out[k] = x[i];
  }
}

void list_true(std::int64_t* __restrict out, flags __restrict mask, size selected) {
  for (size i = 0, k = 0; k < selected; k += mask[i++]) {
    out[k] = i;
  }
}

void list_true_pairs(std::int64_t* __restrict out, flags __restrict mask, size selected,
                     size width) {
  for (size r = 0, k = 0; k < selected; ++r, mask += width) {
    for (size c = 0; c < width && k < selected; k += mask[c++]) {
      out[2 * k] = r;
      out[2 * k + 1] = c;
    }
  }
}

} // namespace hand
