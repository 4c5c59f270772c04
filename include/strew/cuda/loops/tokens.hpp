#pragma once

// categorical and softmax give each row a block. One launch finds the rows' greatest logits, for
// the check, and another does all the rest.

#include "strew/cuda/kernels/logit_team.hpp"
#include "strew/cuda/loops/line_loop.hpp"
#include "strew/engine/tokens.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// All the rows of a call.
struct logit_rows {
  /// The scratch memory has each row's greatest key, and then room for options from the host.
  static constexpr isize bytes_each = 8 + size_of<sampling_options>;

  logit_rows(const option_rows& given, const line_batch& batch)
      : x(batch.x), greatest(reinterpret_cast<isize*>(batch.scratch)), options(given),
        per_option(given.lines_each) {
    if (given.is_on_host && given.step == 0) {
      shared = given.at(0);
      options.data = nullptr;
    } else if (given.is_on_host) {
      options = {reinterpret_cast<const std::byte*>(greatest + batch.count),
                 size_of<sampling_options>, given.lines_each, true};
    }
  }

  STREW_ANYWHERE sampling_options options_of(isize row) const {
    auto number = static_cast<std::uint64_t>(row);
    per_option.take_remainder(number);
    return options.data != nullptr ? options.at(static_cast<isize>(number)) : shared;
  }

  template <class Logit, int Threads, class Block>
  STREW_ANYWHERE logit_team<Logit, Threads, Block> team(isize row, const Block& block,
                                                        team_memory<Threads>& memory) const {
    return {block, memory, x.line(row), x.step, x.length};
  }

  line_side x;
  isize* greatest;
  option_rows options;
  divider per_option;
  sampling_options shared;
};

template <class Logit, int Threads>
struct greatest_kernel {
  static constexpr int threads = Threads;
  using shared = team_memory<Threads>;

  template <class Block>
  STREW_ANYWHERE void operator()(isize row, const Block& block, shared& memory) const {
    rows.team<Logit>(row, block, memory).find_greatest(rows.greatest + row);
  }

  logit_rows rows;
};

/// Its elements are the options that are on the device, and then the rows.
template <class Real>
struct logit_check {
  STREW_ANYWHERE bool is_bad(isize element) const {
    return element < options
               ? first_bad_member(rows.options.at(element)) >= 0
               : !is_drawable<Real>(static_cast<key_of<Real>>(rows.greatest[element - options]));
  }

  /// The row, the member of the options or else -1, and what is wrong.
  STREW_ANYWHERE void record(isize element, std::byte* found) const {
    const isize member = element < options ? first_bad_member(rows.options.at(element)) : -1;
    if (member >= 0) {
      chunk_of(rows.options.step != 0 ? element : -1).store(found);
      chunk_of(member_of(rows.options.at(element), static_cast<int>(member))).store(found + 16);
    } else {
      chunk_of(element - options).store(found);
      chunk_of(rows.greatest[element - options]).store(found + 16);
    }
    chunk_of(member).store(found + 8);
  }

  logit_rows rows;
  isize options;
};

template <class Real>
struct logit_facts {
  void report(const std::byte* found) const {
    const auto row = load_element<isize>(found);
    const auto member = static_cast<int>(load_element<isize>(found + 8));
    member >= 0 ? refuse_option(op, member, load_element<double>(found + 16), row)
                : refuse_logits<Real>(op, row, load_element<isize>(found + 16));
  }

  const char* op;
};

/// A `To` that is void draws a token.
template <class To, class Logit, int Threads>
struct token_kernel {
  static constexpr int threads = Threads;
  using shared = team_memory<Threads>;
  using Real = real_of<Logit>;

  template <class Block>
  STREW_ANYWHERE void operator()(isize row, const Block& block, shared& memory) const {
    const auto team = rows.team<Logit>(row, block, memory);
    const sampling_options options = rows.options_of(row);
    const token_law<Real> law(logit_with<Real>(static_cast<key_of<Real>>(rows.greatest[row])),
                              options);
    Real cuts[] = {law.likely, law.floor}; // of `top_k` and `min_p`, and of `top_p` too
    STREW_KEEP_LOOP
    for (int weighs = 0; weighs < 2 && !law.is_greedy; ++weighs) {
      if (weighs == 0 ? options.top_k > 0 && options.top_k < rows.x.length : law.has_top_p()) {
        cuts[1] = team.select(law, cuts[1],
                              weighs == 0 ? static_cast<std::uint64_t>(options.top_k.value) : 0);
      }
      cuts[0] = cuts[1] > cuts[0] && (weighs == 0 || !std::is_void_v<To> || !law.rejects())
                    ? cuts[1]
                    : cuts[0];
    }
    const std::uint64_t total = team.weigh(law, cuts[0]);
    if constexpr (std::is_void_v<To>) {
      const int token = draw(team, law, row, total, cuts[0], cuts[1]);
      block.phase(1, [&](int /*thread*/) { store_index(out.line(row), token, out.item_size); });
    } else {
      const int only = law.is_greedy ? team.locate(law, law.greatest, 0) : -1;
      const Real inverse = law.inverse_of(total);
      block.phase(Threads, [&](int thread) {
        std::byte* first = out.line(row);
        team.for_each(thread, static_cast<int>(rows.x.length), Threads, [&](int i, Real logit) {
          const Real share =
              logit >= cuts[0]
                  ? one_lane::multiply(one_lane::weight_of<Real>(logit, law.scale), inverse)
                  : 0;
          const Real chosen = i == only ? 1 : 0;
          chunk_of(rounded_to<To>(only < 0 ? share : chosen)).store(first + i * out.step);
        });
      });
    }
  }

  /// It draws from the logits that reach `cut`, until one reaches `least` too.
  template <class Team>
  STREW_ANYWHERE int draw(const Team& team, const token_law<Real>& law, isize row,
                          std::uint64_t total, Real cut, Real least) const {
    const auto [source, position] = start.of_element(row, per_stream);
    STREW_KEEP_LOOP
    for (std::uint32_t attempt = 0;; ++attempt) {
      const bool is_last = law.is_greedy || attempt == token_law<Real>::most_tries;
      if (is_last && !law.is_greedy) {
        cut = law.greatest;
        team.weigh(law, cut);
      }
      const int token =
          team.locate(law, cut, is_last ? 0 : law.target_of(total, source, position, attempt));
      if (is_last || team.at(token) >= least) {
        return token;
      }
    }
  }

  logit_rows rows;
  line_side out;
  stream_start start;
  divider per_stream;
};

/// Launches `Kernel<threads>` with a block that suits the length of a row. Doubles need more
/// registers than the largest block leaves each thread.
template <template <int> class Kernel, class Logit>
bool launch_on_rows(const line_batch& batch, const auto&... members) {
  constexpr int most = sizeof(Logit) == 8 ? 512 : 1024;
  return batch.x.length >= 4096 ? launch_blocks(batch.count, Kernel<most>{members...})
                                : launch_blocks(batch.count, Kernel<64>{members...});
}

template <class To, class Logit, class Task>
struct logit_launcher {
  template <int Threads>
  using finding = greatest_kernel<Logit, Threads>;
  template <int Threads>
  using writing = token_kernel<To, Logit, Threads>;

  static isize needs(const Task& /*task*/, const line_batch& /*all*/) {
    return logit_rows::bytes_each;
  }

  static bool check(const char* op, const Task& task, const line_batch& batch) {
    constexpr isize words = size_of<sampling_options> / 8;
    const option_rows& given = task.options;
    const logit_rows rows(given, batch);
    const isize options = given.step == 0 ? 1 : batch.count / given.lines_each;
    const isize unchecked = given.is_on_host ? 0 : options;
    return (!given.is_on_host || given.step == 0 ||
            upload_numbers(rows.greatest + batch.count, options * words,
                           [&](isize i) {
                             return load_element<isize>(given.data + i / words * given.step +
                                                        i % words * 8);
                           })) &&
           launch_on_rows<finding, Logit>(batch, rows) &&
           verify(op, unchecked + batch.count, logit_check<real_of<Logit>>{rows, unchecked},
                  logit_facts<real_of<Logit>>{op});
  }

  static void write(const Task& task, const line_batch& batch) {
    launch_on_rows<writing, Logit>(batch, logit_rows(task.options, batch), batch.out, batch.start,
                                   divider(std::max<isize>(batch.start.row_size, 1)));
  }

  static line_kernels<Task> kernels() { return {needs, write, check}; }
};

template <class Logit>
auto choose_kernel(reading<void> /*from*/, draws_token<Logit> /*key*/) {
  return logit_launcher<void, Logit, token_task>::kernels();
}

template <class To, class Logit>
auto choose_kernel(reading<void> /*from*/, normalises<To, Logit> /*key*/) {
  return logit_launcher<To, Logit, softmax_task>::kernels();
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
