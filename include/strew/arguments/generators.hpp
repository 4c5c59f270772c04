#pragma once

// What may stand in a random op's last place.

#include "strew/arguments/inputs.hpp"
#include "strew/cpu/kernels/torch_replay.hpp"

namespace strew::inline STREW_RELEASE::detail {
namespace no_adl {

/// Stands for a generator that is left out.
struct default_generator {
  // Not constructible from {}, which as an argument means a shape of rank 0.
  STREW_INLINE constexpr explicit default_generator(std::nullptr_t /*tag*/) {}
};

/// What `strew::shard` returns. `G` is a reference unless the generator was a temporary.
template <class G>
struct sharded {
  G gen;
  shard_box box;
};

/// What `strew::per_row` returns.
template <class G>
struct row_generators {
  G* first;
  generator_rows rows;
};

} // namespace no_adl

inline constexpr default_generator no_generator{nullptr};
using no_generator_type = const default_generator&;

inline namespace STREW_BUILD {

template <class G>
inline constexpr bool is_shard = false;

template <class G>
inline constexpr bool is_shard<sharded<G>> = true;

template <class G>
struct home_device<sharded<G>> : home_device<std::remove_cvref_t<G>> {};

template <class G>
inline constexpr bool is_per_row = false;
template <class G>
inline constexpr bool is_per_row<row_generators<G>> = true;

template <class G>
concept replaying_generator =
    std::same_as<G, torch_generator> || std::same_as<G, torch_cuda_generator>;

/// One that can go straight to any position.
template <class G>
concept counting_generator =
    std::same_as<std::remove_cvref_t<G>, generator> || is_device_generator<std::remove_cvref_t<G>>;

template <class G, class Plain = std::remove_cvref_t<G>>
concept any_generator = counting_generator<G> || is_shard<Plain> || is_per_row<Plain> ||
                        replaying_generator<Plain> || std::same_as<Plain, default_generator>;

/// The global tensor is in no memory, so only its number of elements has a limit.
STREW_NOINLINE inline shard_box box_of(const axis_list& shape, const axis_list& offsets) {
  const char* op = "shard";
  shard_box box{layout(), {}};
  bool is_valid =
      check_length(op, "global_shape", shape) && check_length(op, "offsets", offsets) &&
      (shape.size() == offsets.size() ||
       fail(error_kind::invalid_argument, op, "global_shape has {} entries, but offsets has {}",
            {shape.size(), offsets.size()}));
  isize size = 1;
  for (int a = 0; is_valid && a < shape.size(); ++a) {
    box.global.push(shape[a], 0);
    box.offsets[a] = offsets[a];
    is_valid = check_entry(op, "global_shape", shape, a) &&
               check_entry(op, "offsets", offsets, a) &&
               (shape[a] >= 0 || fail(error_kind::invalid_argument, op,
                                      "global_shape has the negative extent {}", {shape[a]})) &&
               (!__builtin_mul_overflow(size, std::max<isize>(shape[a], 1), &size) ||
                fail(error_kind::length_error, op, "global_shape has more than 2^63 - 1 elements"));
  }
  box.global = is_valid ? dense(box.global) : layout();
  return box;
}

/// The same as `draw_with` for `count` of PyTorch's generators.
template <class Device, class Key, replaying_generator G>
void replay_with(G* gens, isize count, draw_spec<typename Device::kernels>& draws,
                 const auto& start) {
  draws.own_state = count > 0 ? &generator_access::state(*gens) : nullptr;
  if constexpr (std::same_as<G, torch_generator>) {
    if constexpr (requires { requires Key::is_replayed; }) {
      start(Device::kernel(replays<Key>()));
    } else {
      static_assert(never<G>,
                    "strew: torch_generator does not replay this op; use a strew::generator");
    }
  } else if constexpr (requires { requires Key::is_replayed_from_cuda; }) {
    const bool has_drawn = start(Device::kernel(typename Key::for_cuda_replay()));
    for (isize row = 0; has_drawn && row < count; ++row) {
      ++generator_access::state(gens[row]).calls;
    }
  } else {
    static_assert(never<G>, "strew: torch_cuda_generator replays only normal and uniform floats");
  }
}

/// Gives `draws` the generator, and calls `start` with the kernel that does the work of `Key` with
/// it. That returns whether it drew anything. A key names the keys that serve `for_shard` and
/// `for_rows`, if it has any.
template <class Device, class Key, class G>
void draw_with(G& gen, draw_spec<typename Device::kernels>& draws, const auto& start) {
  if constexpr (is_shard<std::remove_const_t<G>>) {
    if constexpr (requires { typename Key::for_shard; }) {
      draws.box = &gen.box;
      detail::draw_with<Device, typename Key::for_shard>(gen.gen, draws, start);
    } else {
      static_assert(never<G>, "strew: only an element-wise op can draw a shard");
    }
  } else if constexpr (is_per_row<std::remove_const_t<G>>) {
    draws.rows = &gen.rows;
    if constexpr (!requires { typename Key::for_rows; }) {
      static_assert(never<G>, "strew: this op cannot draw per_row");
    } else if constexpr (std::same_as<decltype(gen.first), generator*>) {
      draws.gen = gen.first;
      start(Device::kernel(typename Key::for_rows()));
    } else {
      detail::replay_with<Device, Key>(gen.first, gen.rows.count, draws, start);
    }
  } else if constexpr (std::is_const_v<G> && !std::same_as<G, const default_generator>) {
    static_assert(never<G>,
                  "strew: drawing advances the generator, so it cannot be const; pass a copy");
  } else if constexpr (replaying_generator<G>) {
    detail::replay_with<Device, Key>(&gen, 1, draws, start);
  } else {
    if constexpr (std::same_as<G, generator>) {
      draws.gen = &gen;
    } else if constexpr (is_device_generator<G>) {
      require_same_device<std::same_as<typename home_device<G>::type, Device>>();
      draws.own_state = &generator_access::state(gen);
    }
    start(Device::kernel(Key()));
  }
}

} // namespace STREW_BUILD
} // namespace strew::inline STREW_RELEASE::detail
