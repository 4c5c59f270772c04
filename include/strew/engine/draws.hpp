#pragma once

// Where a random op gets its numbers: a generator, or what stands in for one.

#include "strew/engine/parameters.hpp"
#include "strew/plan/overlap.hpp"
#include "strew/plan/shard_box.hpp"
#include "strew/random/default_generator.hpp"
#include "strew/random/generator.hpp"

namespace strew::inline STREW_RELEASE::detail {

template <class K>
struct joint_rule;

struct generator_rows {
  isize count;
  isize step; // in bytes
};

/// Where a random op's shape comes from.
enum class shape_from { call, parameters };

/// What a random op draws, and from where.
template <class K>
struct draw_spec {
  /// Whether the numbers are simply the next ones of `gen`, or of the default generator.
  STREW_INLINE bool is_one_stream() const {
    return own_state == nullptr && box == nullptr && rows == nullptr;
  }

  std::span<const parameter_rule> rules = {};
  const parameter<K>* parameters = nullptr; // one for each rule
  const joint_rule<K>* joint = nullptr;
  /// One sample takes about as long as copying this many bytes.
  isize cost = 0;
  /// Neither is set for the default generator. `own_state` is that of a kind of generator that only
  /// the kernel or the device knows.
  generator* gen = nullptr;
  void* own_state = nullptr;
  const shard_box* box = nullptr;
  /// If not null, each index of the result's first axis has its own generator, and the members
  /// above point to the first.
  const generator_rows* rows = nullptr;
};

inline namespace STREW_BUILD {

[[nodiscard]] STREW_COLD inline bool check_box(const char* op, const shard_box& box,
                                               const layout& shape) {
  bool fits = shape.rank == box.global.rank;
  for (int a = 0; fits && a < shape.rank; ++a) {
    // An uneven split may put an empty part beyond the end.
    fits = box.offsets[a] >= 0 &&
           (shape.shape[a] == 0 || box.offsets[a] <= box.global.shape[a] - shape.shape[a]);
  }
  return fits || fail(error_kind::invalid_argument, op,
                      "a shard of shape {} at {} does not lie within the global shape {}",
                      {shape.extents(), std::span(box.offsets, box.global.extents().size()),
                       box.global.extents()});
}

[[nodiscard]] STREW_COLD inline bool check_rows(const char* op, generator_rows rows,
                                                const char* name, const layout& shape,
                                                int least_rank) {
  if (shape.rank < least_rank) {
    return fail(error_kind::invalid_argument, op,
                "per_row needs {} of rank {} or more, but the shape is {}",
                {name, least_rank, shape.extents()});
  }
  return rows.count == shape.shape[0] ||
         fail(error_kind::invalid_argument, op,
              "per_row has {} generators, but the shape {} has {} rows",
              {rows.count, shape.extents(), shape.shape[0]});
}

/// PyTorch draws other numbers for a tensor that is not contiguous, by rules that depend on its
/// build. With `rows`, each of those is a tensor of its own.
[[nodiscard]] STREW_COLD inline bool check_replayable(const char* op, const char* name, layout axes,
                                                      bool rows) {
  if (rows) {
    axes.shape[0] = std::min<isize>(axes.shape[0], 1);
  }
  return axes.size() == 0 || dense_size(axes) >= 0 ||
         fail(error_kind::invalid_argument, op,
              "PyTorch's generators can be replayed only where {} is contiguous, but it has the "
              "strides {}; use a dense tensor and strew::copy_, or a strew::generator",
              {name, std::span<const isize>(axes.strides, axes.extents().size())});
}

/// Whether what stands in for the generator suits an element-wise result of this shape.
template <class K>
[[nodiscard]] STREW_NOINLINE bool check_stand_in(const op_call<K>& call, const draw_spec<K>& draws,
                                                 const layout& shape) {
  return (draws.box == nullptr || check_box(call.op, *draws.box, shape)) &&
         (draws.rows == nullptr || check_rows(call.op, *draws.rows, "a result", shape, 1)) &&
         (!K::is_host || draws.own_state == nullptr || call.is_fresh() ||
          check_replayable(call.op, "the destination", call.out.axes, draws.rows != nullptr));
}

/// The positions that a call on `count` elements moves its generator by.
template <class K>
isize positions_for(const draw_spec<K>& draws, isize count) {
  return draws.box != nullptr ? draws.box->global.size() : count;
}

/// Takes the next `count` positions of `gen`, or of the default generator, and returns the first.
STREW_INLINE stream_point take_positions(generator* gen, isize count) {
  if (gen == nullptr) {
    return take_default_positions(count);
  }
  const stream_point start{gen->seed(), gen->stream(), gen->position()};
  gen->discard(static_cast<std::uint64_t>(count));
  return start;
}

/// The same for a call, whose rows may share the positions out among generators of their own.
template <class K>
stream_point take_positions(const draw_spec<K>& draws, isize count) {
  if (draws.rows == nullptr) {
    return take_positions(draws.gen, count);
  }
  for (isize row = 0; row < draws.rows->count; ++row) {
    draws.gen[row].discard(count / draws.rows->count);
  }
  return {};
}

} // namespace STREW_BUILD

/// What `Key` does, from a `torch_generator`. A key that has such a kernel `is_replayed`.
template <class Key>
struct replays : Key {};

} // namespace strew::inline STREW_RELEASE::detail
