#pragma once

// dirichlet gives each row a block. Its threads draw the gamma samples into scratch memory, and
// then share out the row.

#include "strew/cuda/loops/line_loop.hpp"
#include "strew/engine/dirichlet.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

template <class Real>
struct concentration_check {
  STREW_ANYWHERE bool is_bad(isize row) const {
    STREW_KEEP_LOOP
    for (isize i = row * length; i < (row + 1) * length; ++i) {
      if (one_lane::dirichlet_law<Real>::is_positive(concentrations.at(i))) {
        return false;
      }
    }
    return true;
  }

  STREW_ANYWHERE void record(isize row, std::byte* found) const { chunk_of(row).store(found); }

  parameter_reader<Real> concentrations;
  isize length;
};

struct concentration_facts {
  void report(const std::byte* found) const {
    refuse_concentrations(op, load_element<isize>(found));
  }

  const char* op;
};

template <class T>
struct dirichlet_kernel {
  using Real = real_of<T>;
  using law = one_lane::dirichlet_law<Real>;

  static constexpr int threads = 128;

  struct shared {
    Real powers[threads];
    double sums[law::sums];
  };

  /// Its `value` is 0 where the concentration is.
  struct sample {
    Real value;
    Real power;
  };

  template <class Block>
  STREW_ANYWHERE void operator()(isize row, const Block& block, shared& memory) const {
    sample* own = samples + row * out.length;
    const int used = out.length < threads ? static_cast<int>(out.length) : threads;
    block.phase(used, [&](int thread) {
      const auto [source, position] = start.of_element(row * out.length, per_stream);
      Real greatest = -largest;
      STREW_KEEP_LOOP
      for (isize i = thread; i < out.length; i += threads) {
        own[i] = draw(source, position + static_cast<std::uint64_t>(i),
                      concentrations.at(row * out.length + i));
        greatest = own[i].power > greatest ? own[i].power : greatest;
      }
      memory.powers[thread] = greatest;
    });
    block.phase(1, [&](int /*thread*/) {
      STREW_KEEP_LOOP
      for (int other = 1; other < used; ++other) {
        memory.powers[0] =
            memory.powers[other] > memory.powers[0] ? memory.powers[other] : memory.powers[0];
      }
    });
    const Real greatest = block.read(memory.powers[0]);
    block.phase(law::sums, [&](int thread) {
      double sum = 0;
      STREW_KEEP_LOOP
      for (isize i = thread; i < out.length; i += law::sums) {
        sum = ieee::add(sum, law::term_of(law::share_of(own[i].value, own[i].power, greatest)));
      }
      memory.sums[thread] = sum;
    });
    block.phase(used, [&](int thread) {
      double sum = 0;
      STREW_KEEP_LOOP
      for (const double part : memory.sums) {
        sum = ieee::add(sum, part);
      }
      STREW_KEEP_LOOP
      for (isize i = thread; i < out.length; i += threads) {
        chunk_of(
            rounded_to<T>(law::quotient(law::share_of(own[i].value, own[i].power, greatest), sum)))
            .store(out.line(row) + i * out.step);
      }
    });
  }

  STREW_ANYWHERE static sample draw(const one_lane::philox_source& source, std::uint64_t position,
                                    Real concentration) {
    if (!law::is_positive(concentration)) {
      return {0, -largest};
    }
    STREW_KEEP_LOOP
    for (std::uint32_t attempt = 0; attempt <= most_retries; ++attempt) {
      const word_pair<Real> words(source, retry_domain(law::use, attempt), position);
      if (const auto tried =
              one_lane::gamma_try<Real>::from_words(words.one, words.other, concentration);
          tried.stands) {
        return {tried.value, tried.power(concentration)};
      }
    }
    return {1, 0};
  }

  static constexpr Real largest = static_cast<Real>(sizeof(Real) == 4 ? 0x1p127 : 0x1p1023);

  parameter_reader<Real> concentrations;
  sample* samples;
  line_side out;
  stream_start start;
  divider per_stream;
};

template <class T>
struct dirichlet_launcher {
  using kernel = dirichlet_kernel<T>;
  using Real = real_of<T>;

  static parameter_reader<Real> reader(const line_batch& batch) {
    return broadcast_reader<Real>(batch.draws->parameters[0], *batch.x_shape);
  }

  static isize needs(const dirichlet_task& /*task*/, const line_batch& all) {
    return all.x.length * size_of<typename kernel::sample>;
  }

  static bool check(const char* op, const dirichlet_task& /*task*/, const line_batch& batch) {
    if (const device_parameter& given = batch.draws->parameters[0]; given.tensor == nullptr) {
      return kernel::law::is_positive(load_element<Real>(given.scalar)) ||
             refuse_concentrations(op, 0);
    }
    return verify(op, batch.count, concentration_check<Real>{reader(batch), batch.x.length},
                  concentration_facts{op});
  }

  static void write(const dirichlet_task& /*task*/, const line_batch& batch) {
    launch_blocks(batch.count,
                  kernel{reader(batch), reinterpret_cast<typename kernel::sample*>(batch.scratch),
                         batch.out, batch.start, divider(batch.start.row_size)});
  }
};

template <class T>
line_kernels<dirichlet_task> choose_kernel(reading<void> /*from*/, draws_shares<T> /*key*/) {
  return {dirichlet_launcher<T>::needs, dirichlet_launcher<T>::write, dirichlet_launcher<T>::check};
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
