#pragma once

// categorical and softmax.

#include "strew/core/index_result.hpp"
#include "strew/engine/lines.hpp"
#include "strew/random/token_law.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// The options of a call, each of which serves `lines_each` lines. The step of shared ones is 0.
struct option_rows {
  STREW_INLINE STREW_ANYWHERE sampling_options at(isize number) const {
    return load_element<sampling_options>(data + number * step);
  }

  const std::byte* data;
  isize step;
  isize lines_each;
  bool is_on_host;
};

/// Draws a token from a line of logits.
struct token_task {
  static constexpr line_traits traits{.is_random = true};

  option_rows options;
};

/// Gives the probabilities of that draw.
struct softmax_task {
  static constexpr line_traits traits{.works_in_place = true};

  option_rows options;
};

template <class Logit>
struct draws_token : kernel_key<line_slot<token_task>> {
  using for_rows = draws_token;
};

template <class To, class Logit>
struct normalises : kernel_key<line_slot<softmax_task>> {};

inline namespace STREW_BUILD {

/// The first member that has a value which it may not, or -1. From the bits, to survive
/// -ffast-math.
inline STREW_ANYWHERE int first_bad_member(const sampling_options& options) {
  const auto lies_outside = [](double value, std::int64_t most) {
    const std::int64_t key = logit_key(value);
    return key < 0 || key > most;
  };
  const std::int64_t one = logit_key(1.0);
  if (lies_outside(options.temperature, infinite_key<double> - 1)) {
    return 0;
  }
  if (lies_outside(options.top_p, one)) {
    return 1;
  }
  return lies_outside(options.min_p, one) ? 2 : -1;
}

inline STREW_ANYWHERE double member_of(const sampling_options& options, int member) {
  if (member == 0) {
    return options.temperature;
  }
  return member == 1 ? options.top_p : options.min_p;
}

/// `row` is -1 for options that all rows share.
STREW_COLD inline bool refuse_option(const char* op, int member, double value, isize row) {
  constexpr const char* names[] = {"temperature", "top_p", "min_p"};
  return fail(error_kind::invalid_argument, op,
              row < 0 ? "{} must be {}, but is {}" : "{} must be {}, but is {} for row {}",
              {names[member], member == 0 ? "finite and at least 0" : "in [0, 1]", value, row});
}

/// For a row whose greatest key is not that of a finite logit.
template <class Real>
STREW_COLD bool refuse_logits(const char* op, isize row, isize greatest) {
  return greatest < 0
             ? fail(error_kind::invalid_argument, op, "row {} has no logit above -inf", {row})
             : fail(error_kind::invalid_argument, op,
                    "row {} holds {}, but a logit must be finite or -inf",
                    {row, greatest == infinite_key<Real> ? "inf" : "NaN"});
}

/// Checks the shapes of the logits and the options, and those options that the host can read.
template <class K>
[[nodiscard]] STREW_NOINLINE bool check_logits(const char* op, const layout& logits,
                                               const input<K>& options, option_rows& rows) {
  if (logits.rank == 0) {
    return fail(error_kind::invalid_argument, op, "logits must have rank 1 or more");
  }
  const isize length = logits.shape[logits.rank - 1];
  if (length > most_logits) {
    return fail(error_kind::length_error, op, "a row has {} logits, but the limit is 2^24",
                {length});
  }
  const layout& given = options.axes;
  rows = {options.data, 0, 1, K::is_host || options.is_on_host};
  if (given.rank > 0) {
    if (given.rank > 1 || logits.rank < 2 || given.shape[0] != logits.shape[0]) {
      return fail(error_kind::invalid_argument, op,
                  "options {} must have one entry for each index of axis 0 of logits {}, which "
                  "need rank 2 or more",
                  {given.extents(), logits.extents()});
    }
    rows.step = broadcast_stride(given, 0, 1) * options.item_size;
    for (int a = 1; a < logits.rank - 1; ++a) {
      rows.lines_each *= std::max<isize>(logits.shape[a], 1);
    }
  }
  for (isize row = 0;
       rows.is_on_host && row < (rows.step == 0 ? std::min<isize>(given.size(), 1) : given.size());
       ++row) {
    const sampling_options own = rows.at(row);
    if (const int member = first_bad_member(own); member >= 0) {
      return refuse_option(op, member, member_of(own, member), rows.step != 0 ? row : -1);
    }
  }
  return true;
}

} // namespace STREW_BUILD

/// `x` is the logits. The result's element type holds the numbers up to `greatest`.
struct draws_tokens {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(op_call<K>& call, input<K>&& options, const draw_spec<K>& draws,
                  std::uint64_t greatest, const kernel_in<K, line_slot<token_task>>& kernel) {
    token_task task{};
    layout shape = call.x.axes;
    if (!check_logits(call.op, shape, options, task.options)) {
      return false;
    }
    const int axis = shape.rank - 1;
    const isize length = std::exchange(shape.shape[axis], 1);
    shape.rank = !call.is_fresh() && call.out.axes.rank == shape.rank ? shape.rank : axis;
    line_job<K, token_task> work(shape, call.x, call.out, axis, task, kernel, &draws);
    work.add(options);
    return check_limits(call.op, broadcast(layout(), shape), size_of<isize>) &&
           check_holds_indices(call.op, greatest, length) &&
           (draws.rows == nullptr || check_rows(call.op, *draws.rows, "logits", call.x.axes, 2)) &&
           drive<Loops>(call, work);
  }
};

struct normalises_logits {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(op_call<K>& call, input<K>&& options,
                  const kernel_in<K, line_slot<softmax_task>>& kernel) {
    softmax_task task{};
    const layout shape = call.x.axes;
    if (!check_logits(call.op, shape, options, task.options)) {
      return false;
    }
    line_job<K, softmax_task> work(shape, call.x, call.out, shape.rank - 1, task, kernel);
    work.add(options);
    return drive<Loops>(call, work);
  }
};

} // namespace strew::inline STREW_RELEASE::detail
