// Lists the concentrations above 0 of a few rows, draws a gamma sample for each, and then shares
// out each row. So a 0 costs only its place in the result.

/// Calls `visit(first, concentrations, bits)` for each 64 of a row, with a bit for those above 0,
/// until it returns false.
template <class Real>
STREW_INLINE bool for_each_positive(const line_batch& batch, isize number, const auto& visit) {
  const line_side& x = batch.x;
  constexpr isize most = 8 * mask_word;
  alignas(64) Real given[most + mask_word];
  for (isize done = 0, count = 0; done < x.length; done += count) {
    count = std::min(done == 0 && batch.out.data == nullptr ? mask_word : most, x.length - done);
    batch.read({reinterpret_cast<std::byte*>(given),
                x.line(number) + done * x.step,
                {1, 0, 0},
                {count, size_of<Real>, x.step}});
    std::memset(given + count, 0, mask_word * sizeof(Real));
    for (isize first = 0; first < count; first += mask_word) {
      alignas(64) std::uint8_t flags[mask_word];
      STREW_UNROLL(full_unroll)
      for (isize i = 0; i < mask_word; i += lanes<Real>) {
        store_narrowed<std::uint8_t>(flags + i,
                                     dirichlet_law<Real>::is_positive(load<Real>(given + first + i))
                                         ? splat<bits_of<Real>>(1)
                                         : vec<bits_of<Real>>{});
      }
      if (!visit(done + first, given + first, nonzero_bits(flags))) {
        return false;
      }
    }
  }
  return true;
}

template <class Real>
isize check_concentrations(const dirichlet_task& /*task*/, const line_batch& batch) {
  for (isize number = 0; number < (batch.x.line_step == 0 ? 1 : batch.count); ++number) {
    if (for_each_positive<Real>(
            batch, number,
            [](isize /*first*/, const Real* /*given*/, std::uint64_t bits) { return bits == 0; })) {
      return number;
    }
  }
  return batch.count;
}

template <class Real>
class share_drawer {
public:
  share_drawer(const line_batch& batch, block_kernel write)
      : batch_(batch), write_(write), room_(batch.x.length, batch.scratch) {}

  STREW_NOINLINE void run() {
    for (isize number = 0; number < batch_.count;) {
      const stream_point start = batch_.stream_of(batch_.first + number).start;
      const isize first = number;
      count_ = 0;
      for (stream_point own = start;
           number < batch_.count && count_ < share_room<Real>::least_together; ++number) {
        own = number > first ? batch_.stream_of(batch_.first + number).start : own;
        if (own.seed != start.seed || own.stream != start.stream) {
          break;
        }
        list(number, own.position);
        ends_[number - first] = count_;
      }
      draw(philox_source(start.seed, start.stream));
      for (isize row = 0; row < number - first; ++row) {
        share_out(first + row, row == 0 ? 0 : ends_[row - 1], ends_[row]);
      }
    }
  }

private:
  using law = dirichlet_law<Real>;

  void list(isize number, std::uint64_t position) {
    const share_room<Real> room = room_;
    isize count = count_;
    for_each_positive<Real>(
        batch_, number, [&](isize first, const Real* given, std::uint64_t bits) {
          for (; bits != 0; bits &= bits - 1, ++count) {
            const int i = std::countr_zero(bits);
            room.places[count] = first + i;

            room.positions[count] = position + static_cast<std::uint64_t>(first + i);
            room.concentrations[count] = given[i];
          }
          return true;
        });
    count_ = count;
  }

  /// Those that are rejected move to the front of the lists, and try again.
  STREW_NOINLINE void draw(const philox_source& source) const {
    const share_room<Real> room = room_;
    isize count = count_;
    for (std::uint32_t attempt = 0; count > 0; ++attempt) {
      std::fill_n(room.positions + count, group_counters, 0);
      std::fill_n(room.concentrations + count, group_counters, Real{1});
      isize left = 0;
      for (isize done = 0; done < count; done += most_scattered) {
        const isize part = std::min(most_scattered, count - done);
        alignas(64) std::uint32_t words[4 * most_scattered];
        fill_counters(source, retry_domain(law::use, attempt), part, words,
                      [from = room.positions + done](isize i) { return from[i]; });
        alignas(64) Real retried[2][most_scattered];
        Real* values = attempt == 0 ? room.values + done : retried[0];
        Real* powers = attempt == 0 ? room.powers + done : retried[1];
        alignas(64) std::uint8_t rejected[most_scattered + mask_word];
        for (isize i = 0; i < part; i += lanes<Real>) {
          const isize at = (i >> 4) * per_group<Real> + (i & 15);
          const vec<Real> concentration = load<Real>(room.concentrations + done + i);
          const auto tried = gamma_try<Real>::from_words(
              element_words<Real, group_counters>(words, at),
              element_words<Real, group_counters>(words, at + group_counters), concentration);
          store(values + i, tried.stands ? tried.value : splat<Real>(1));
          store(powers + i, tried.stands ? tried.power(concentration) : vec<Real>{});
          store_narrowed<std::uint8_t>(rejected + i, tried.stands ? vec<bits_of<Real>>{}
                                                                  : splat<bits_of<Real>>(1));
        }
        for (isize i = 0; attempt > 0 && i < part; ++i) {
          room.values[room.waiting[done + i]] = values[i];
          room.powers[room.waiting[done + i]] = powers[i];
        }
        std::memset(rejected + part, 0, mask_word);
        for (isize first = 0; first < part; first += mask_word) {
          for (std::uint64_t bits = nonzero_bits(rejected + first); bits != 0;
               bits &= bits - 1, ++left) {
            const isize i = done + first + std::countr_zero(bits);
            room.waiting[left] = attempt == 0 ? i : room.waiting[i];
            room.positions[left] = room.positions[i];
            room.concentrations[left] = room.concentrations[i];
          }
        }
      }
      count = attempt < most_retries ? left : 0;
    }
    store(room.values + count_, vec<Real>{});
    store(room.powers + count_, vec<Real>{});
  }

  static Real greatest_of(const Real* powers, isize count) {
    if (count < lanes<Real>) {
      return *std::max_element(powers, powers + count);
    }
    vec<Real> best = load<Real>(powers + count - lanes<Real>);
    for (isize i = 0; i + lanes<Real> < count; i += lanes<Real>) {
      best = load<Real>(powers + i) > best ? load<Real>(powers + i) : best;
    }
    return greatest_lane(best);
  }

  /// The concentrations' memory takes the shares.
  STREW_NOINLINE void share_out(isize number, isize begin, isize end) const {
    const share_room<Real> room = room_;
    const line_side& out = batch_.out;
    const Real greatest = greatest_of(room.powers + begin, end - begin);
    Real* shares = room.concentrations;
    for (isize i = begin; i < end; i += lanes<Real>) {
      store(shares + i, law::share_of(load<Real>(room.values + i), load<Real>(room.powers + i),
                                      splat(greatest)));
    }
    double sums[law::sums] = {};
    for (isize i = begin; i < end; ++i) {
      double& own = sums[room.places[i] & (law::sums - 1)];
      own = ieee::add(own, law::term_of(shares[i]));
    }
    double sum = 0;
    for (isize k = 0; k < std::min(law::sums, out.length); ++k) {
      sum = ieee::add(sum, sums[k]);
    }
    for (isize i = begin; i < end; i += lanes<Real>) {
      store(shares + i, law::quotient(load<Real>(shares + i), sum));
    }
    Real* row = shares + begin;
    if (end - begin < out.length) {
      row = reinterpret_cast<Real*>(room.positions);
      std::memset(row, 0, static_cast<std::size_t>(out.length) * sizeof(Real));
      for (isize i = begin; i < end; ++i) {
        store_element(row + room.places[i], shares[i]);
      }
    }
    write_({out.line(number),
            reinterpret_cast<const std::byte*>(row),
            {1, 0, 0},
            {out.length, out.step, size_of<Real>}});
  }

  const line_batch& batch_;
  block_kernel write_;
  share_room<Real> room_;
  isize count_ = 0;
  isize ends_[share_room<Real>::least_together]; // of each row in the lists
};

template <class T>
void draw_shares(const dirichlet_task& /*task*/, const line_batch& batch) {
  share_drawer<real_of<T>>(batch, moving_kernel<T, real_of<T>>()).run();
}
