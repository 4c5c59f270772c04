#include <algorithm>
#include <bit>
#include <cstring>

#include "loops.hpp"

namespace hand {
namespace {

/// Calls `visit(place in x, number of the entry)`.
void for_each_entry(const entries& listed, auto visit) {
  const auto [row_step, index, index_step, rows, count] = listed;
  for (size r = 0; r < rows; ++r) {
    for (size i = 0; i < count; ++i) {
      visit(r * row_step + index[r * index_step + i], r * count + i);
    }
  }
}

void copy(float* to, const float* from, size count) {
  std::memcpy(to, from, static_cast<std::size_t>(count) * sizeof(float));
}

float widened(std::uint16_t code) { return std::bit_cast<float>(std::uint32_t{code} << 16); }

} // namespace

void fill_columns(float* __restrict x, size rows, size width, indices __restrict index, size count,
                  float value) {
  for (size r = 0; r < rows; ++r, x += width) {
    for (size i = 0; i < count; ++i) {
      x[index[i]] = value;
    }
  }
}

void fill_pixels(float* __restrict x, indices __restrict index, size count, float value) {
  for (size i = 0; i < count; ++i) {
    std::fill_n(x + 3 * index[i], 3, value);
  }
}

void fill_channel(float* x, size pixels, float value) {
  for (size p = 0; p < pixels; ++p) {
    x[3 * p] = value;
  }
}

void gather_rows(float* out, const float* x, indices index, size count, size width) {
  for (size i = 0; i < count; ++i) {
    copy(out + i * width, x + index[i] * width, width);
  }
}

void assign_rows(float* x, const float* value, indices index, size count, size width) {
  for (size i = 0; i < count; ++i) {
    copy(x + index[i] * width, value + i * width, width);
  }
}

void add_rows(float* __restrict x, const float* __restrict value, indices __restrict index,
              size count, size width) {
  for (size i = 0; i < count; ++i, value += width) {
    float* row = x + index[i] * width;
    for (size c = 0; c < width; ++c) {
      row[c] += value[c];
    }
  }
}

void max_rows(float* __restrict x, const float* __restrict value, indices __restrict index,
              size count, size width) {
  for (size i = 0; i < count; ++i, value += width) {
    float* row = x + index[i] * width;
    for (size c = 0; c < width; ++c) {
      row[c] = row[c] > value[c] ? row[c] : value[c];
    }
  }
}

void add_weighted_rows(float* __restrict x, const float* __restrict y,
                       const float* __restrict weights, indices __restrict index, size count,
                       size width) {
  for (size i = 0; i < count; ++i, y += width) {
    float* row = x + index[i] * width;
    for (size c = 0; c < width; ++c) {
      row[c] += y[c] * weights[i];
    }
  }
}

void add_to_odd(float* __restrict x, const float* __restrict value, size count) {
  for (size i = 0; i < count; ++i) {
    x[2 * i + 1] += value[i];
  }
}

void gather_columns(float* __restrict out, const float* __restrict x, const entries& listed) {
  for_each_entry(listed, [&](size at, size k) { out[k] = x[at]; });
}

void assign_columns(float* __restrict x, const float* __restrict value, const entries& listed) {
  for_each_entry(listed, [&](size at, size k) { x[at] = value[k]; });
}

void add_columns(float* __restrict x, const float* __restrict value, const entries& listed) {
  for_each_entry(listed, [&](size at, size k) { x[at] += value[k]; });
}

void gather_first_axis(float* __restrict out, const float* __restrict x, indices __restrict index,
                       size rows, size width) {
  for (size r = 0; r < rows; ++r) {
    for (size c = 0; c < width; ++c) {
      out[r * width + c] = x[index[r * width + c] * width + c];
    }
  }
}

void assign_first_axis(float* __restrict x, const float* __restrict value, indices __restrict index,
                       size rows, size width) {
  for (size r = 0; r < rows; ++r) {
    for (size c = 0; c < width; ++c) {
      x[index[r * width + c] * width + c] = value[r * width + c];
    }
  }
}

void gather_pairs(float* __restrict out, const float* __restrict x, size width,
                  indices __restrict i, indices __restrict j, size count) {
  for (size k = 0; k < count; ++k) {
    out[k] = x[i[k] * width + j[k]];
  }
}

void assign_pairs(float* __restrict x, const float* __restrict value, size width,
                  indices __restrict i, indices __restrict j, size count) {
  for (size k = 0; k < count; ++k) {
    x[i[k] * width + j[k]] = value[k];
  }
}

void add_pairs(float* __restrict x, const float* __restrict value, size width, indices __restrict i,
               indices __restrict j, size count) {
  for (size k = 0; k < count; ++k) {
    x[i[k] * width + j[k]] += value[k];
  }
}

void max_into_bins(float* __restrict bins, const float* __restrict value, indices __restrict index,
                   size count) {
  for (size k = 0; k < count; ++k) {
    float& bin = bins[index[k]];
    bin = bin > value[k] ? bin : value[k];
  }
}

void add_into_bfloat16_bins(std::uint16_t* __restrict bins, size bin_count,
                            const std::uint16_t* __restrict value, indices __restrict index,
                            size count) {
  std::vector<float> totals(static_cast<std::size_t>(bin_count));
  float* sums = totals.data();
  std::transform(bins, bins + bin_count, sums, widened);
  for (size k = 0; k < count; ++k) {
    sums[index[k]] += widened(value[k]);
  }
  round_to_bfloat16(bins, sums, bin_count);
}

void assemble_triangles(double* __restrict matrix, size nodes, indices __restrict corners,
                        const double* __restrict local, size triangles) {
  for (size t = 0; t < triangles; ++t, corners += 3, local += 9) {
    for (size a = 0; a < 3; ++a) {
      for (size b = 0; b < 3; ++b) {
        matrix[corners[a] * nodes + corners[b]] += local[3 * a + b];
      }
    }
  }
}

void write_pages(std::uint16_t* __restrict cache, const std::uint16_t* __restrict keys,
                 indices __restrict blocks, indices __restrict offsets, size tokens, size pieces,
                 size block_size) {
  for (size t = 0; t < tokens; ++t) {
    std::uint16_t* first = cache + (blocks[t] * pieces * block_size + offsets[t]) * 8;
    for (size p = 0; p < pieces; ++p, keys += 8) {
      std::memcpy(first + p * block_size * 8, keys, 16);
    }
  }
}

void permute_columns(float* __restrict x, float* __restrict spare_row, indices __restrict order,
                     size rows, size width) {
  for (size r = 0; r < rows; ++r, x += width) {
    for (size c = 0; c < width; ++c) {
      spare_row[c] = x[order[c]];
    }
    copy(x, spare_row, width);
  }
}

} // namespace hand
