#pragma once

// The yardstick: loops as a careful author would ship them. Each is written for one job, on plain
// pointers, and checks nothing. This folder is compiled with -O3 -march=native.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace hand {

using size = std::int64_t;
using indices = const std::int64_t*;

/// The bytes of a bool, which compilers vectorise more readily.
using flags = const std::uint8_t*;

__extension__ using word128 = unsigned __int128;

/// The strides of a matrix, in elements.
struct steps {
  size row;
  size column;
};

/// The loops that serve each size of element. `Word` is an unsigned integer.
template <class Word>
struct moves {
  /// Without a branch, a loop reads one value beyond the last that it uses.
  static void scatter_branchless(Word* x, flags mask, const Word* value, size count);
  static void scatter_branching(Word* x, flags mask, const Word* value, size count);
  static void scatter_runs(Word* x, flags mask, const Word* value, size count);
  static void scatter_strided(Word* x, steps x_steps, flags mask, steps mask_steps,
                              const Word* value, size value_step, size rows, size columns,
                              bool branches);
  static void scatter_rows(Word* x, flags mask, const Word* value, size rows, size width);
  static void copy_rows(Word* to, size to_step, const Word* from, size from_step, size rows,
                        size width);
  static void transpose(Word* to, size to_step, const Word* from, size from_step, size rows,
                        size columns);
  static void fill_rows(Word* x, indices index, size count, size width, Word value);
  static void write_diagonals(Word* x, const Word* y, size matrices, size side);
};

// copies.cpp
void copy_heads_of_128(std::uint16_t* cache, const std::uint16_t* keys, size heads, size slots);
void to_every_other(float* to, const float* from, size count);
void from_every_other(float* to, const float* from, size rows, size width);
void three_of_four_channels(float* to, const float* from, size pixels);
void to_channels_last(float* to, const float* from, size pixels);
void from_channels_last(std::uint8_t* to, const std::uint8_t* from, size pixels);
void split_stereo(std::int16_t* to, const std::int16_t* from, size frames);
void to_float_planes(float* to, const double* from, size pixels);
void to_scaled_planes(float* to, const std::uint8_t* from, size pixels);
void transpose_2_by_2(float* to, const float* from, size matrices);
void transpose_3_by_3(float* to, const float* from, size matrices);
void round_to_bfloat16(std::uint16_t* to, const float* from, size count);

// masked.cpp
void fill_where(float* x, flags mask, size count, float value);
void fill_heads_where(float* x, flags mask, size batch, size heads, size width, float value);
void fill_below(float* x, const float* cuts, size rows, size width, float value);
void fill_later(float* x, indices positions, size rows, size width, float value);
void scatter_by_table(std::uint32_t* x, flags mask, const std::uint32_t* value, size count,
                      size available);
void scatter_pixels(float* x, flags mask, const float* value, size pixels);
size count_true(flags mask, size count);
void select(float* out, const float* x, flags mask, size selected);
void list_true(std::int64_t* out, flags mask, size selected);
void list_true_pairs(std::int64_t* out, flags mask, size selected, size width);

/// A token as llama.cpp's samplers take it.
struct candidate {
  std::int32_t id;
  float logit;
  float probability;
};

// logits.cpp
void list_candidates(candidate* out, const float* logits, size count);
float greatest(const float* x, size count);
void softmax(float* out, const float* x, size rows, size length);
void fill_unless_bit(float* x, const std::uint32_t* allowed, size count, float value);

// indexed.cpp. With an `index_step` of 0, all rows have the same indices.
void fill_columns(float* x, size rows, size width, indices index, size count, float value);
void fill_pixels(float* x, indices index, size count, float value);
void fill_channel(float* x, size pixels, float value);
void gather_rows(float* out, const float* x, indices index, size count, size width);
void assign_rows(float* x, const float* value, indices index, size count, size width);
void add_rows(float* x, const float* value, indices index, size count, size width);
void max_rows(float* x, const float* value, indices index, size count, size width);
void add_weighted_rows(float* x, const float* y, const float* weights, indices index, size count,
                       size width);
void add_to_odd(float* x, const float* value, size count);

/// `count` entries for each of `rows` rows of `x`, which lie `row_step` apart.
struct entries {
  size row_step;
  indices index;
  size index_step;
  size rows;
  size count;
};

void gather_columns(float* out, const float* x, const entries& listed);
void assign_columns(float* x, const float* value, const entries& listed);
void add_columns(float* x, const float* value, const entries& listed);
void gather_first_axis(float* out, const float* x, indices index, size rows, size width);
void assign_first_axis(float* x, const float* value, indices index, size rows, size width);
void gather_pairs(float* out, const float* x, size width, indices i, indices j, size count);
void assign_pairs(float* x, const float* value, size width, indices i, indices j, size count);
void add_pairs(float* x, const float* value, size width, indices i, indices j, size count);
void max_into_bins(float* bins, const float* value, indices index, size count);
void add_into_bfloat16_bins(std::uint16_t* bins, size bin_count, const std::uint16_t* value,
                            indices index, size count);
void assemble_triangles(double* matrix, size nodes, indices corners, const double* local,
                        size triangles);
void write_pages(std::uint16_t* cache, const std::uint16_t* keys, indices blocks, indices offsets,
                 size tokens, size pieces, size block_size);
void permute_columns(float* x, float* spare_row, indices order, size rows, size width);

/// Memory with a shape, and strides in elements.
struct tensor {
  const void* data = nullptr;
  std::string dtype;
  std::vector<size> shape;
  std::vector<size> strides;
};

/// samples.cpp: returns a loop that fills `x` for the op of this name, from <random>. A parameter
/// that is a tensor has the shape of `x`.
std::function<void()> sampler(const std::string& op, const tensor& x,
                              const std::vector<tensor>& parameters = {});

/// tuned_samples.cpp: the same at a tuned loop's speed. It is empty unless there is one for this
/// op, type and layout.
std::function<void()> tuned_sampler(const std::string& op, const tensor& x,
                                    const std::vector<tensor>& parameters);

/// Draws `count` categories from an alias table, which it builds.
void draw_by_alias(std::int64_t* out, size count, const float* weights, size length);

/// Draws `count` categories by binary search in the cumulative sums of the weights.
void search_sums(std::int64_t* out, size count, const float* weights, double* sums, size length);

/// Keeps a heap of the `k` greatest of each row.
void top_k(std::int64_t* out, const float* scores, size rows, size length, size k);

/// The same for 2 or 8 of each short row, with 8 rows in the lanes of a vector.
void top_k_across_rows(std::int64_t* out, const float* scores, size rows, size length, size k);

void argmax_of_columns(std::int64_t* out, const float* scores, size rows, size width);

/// Lists all the scores from the greatest down. `spare` has room for two numbers for each.
void sort_by_radix(std::int64_t* out, const float* scores, size length, std::uint64_t* spare);

} // namespace hand
