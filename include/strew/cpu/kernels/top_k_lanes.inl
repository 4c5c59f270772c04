// For a small k, lines that are short or lie side by side get a lane each. Each element sinks
// through the sorted best of its line so far.

template <class Key, ranked_as Kind>
class lane_ranker {
public:
  lane_ranker(const top_k_task& task, const line_batch& batch)
      : k_(task.k), batch_(batch), maker_(task.rule) {}

  void run() const {
    const line_side& x = batch_.x;
    const isize side_by_side = x.line_step == size_of<Key> ? batch_.count / width * width : 0;
    for (isize first = 0, count = 0; first < batch_.count; first += count) {
      if (first < side_by_side) {
        count = std::min(side_by_side - first,
                         lane_room::strip_bytes(k_) / size_of<Key> / width * width);
        take(x.line(first), x.step, 0, x.length, count);
      } else {
        count = std::min(batch_.count - first, tile_lines);
        take_transposed(first, count);
      }
      store_places(first, count);
    }
  }

private:
  using number = std::make_unsigned_t<Key>;

  static constexpr isize width = lanes<Key>;
  static constexpr isize tile_lines = lane_room::tile_width / size_of<Key>;

  /// The `k` best keys of the vector of lines from this one on, each followed by its places.
  std::byte* best_of(isize line) const {
    return batch_.scratch + lane_room::tile_bytes + line * 2 * k_ * size_of<Key>;
  }

  void take_transposed(isize first, isize count) const {
    constexpr isize most = lane_room::tile_bytes / lane_room::tile_width;
    const line_side& x = batch_.x;
    if (count % width != 0) { // for the spare lanes
      std::memset(batch_.scratch, 0,
                  static_cast<std::size_t>(std::min(most, x.length) * lane_room::tile_width));
    }
    for (isize at = 0; at < x.length; at += most) {
      const isize part = std::min(most, x.length - at);
      copy_block<sizeof(Key)>({batch_.scratch,
                               x.line(first) + at * x.step,
                               {part, lane_room::tile_width, x.step},
                               {count, size_of<Key>, x.line_step}});
      take(batch_.scratch, lane_room::tile_width, at, at + part, count);
    }
  }

  /// Takes elements `begin` to `end` of `count` lines that lie side by side.
  STREW_NOINLINE void take(const std::byte* elements, isize step, isize begin, isize end,
                           isize count) const {
    constexpr isize bytes = width * size_of<Key>;
    const key_maker<Key, Kind> maker = maker_;
    const isize k = k_;
    for (isize i = begin; i < end; ++i, elements += step) {
      const isize filled = std::min(i, k);
      const bool seldom_wins = i > 4 * width * k;
      std::byte* best = best_of(0);
      for (isize line = 0; line < count; line += width, best += 2 * k * bytes) {
        const vec<Key> key = maker.all(elements + line * size_of<Key>);
        if (seldom_wins && !any(key > load<Key>(best + 2 * (k - 1) * bytes))) {
          continue;
        }
        vec<Key> sinking = key;
        vec<number> place = splat(static_cast<number>(i));
        std::byte* next = best;
        for (const std::byte* last = best + 2 * filled * bytes; next != last; next += 2 * bytes) {
          const vec<Key> held = load<Key>(next);
          const vec<number> held_place = load<number>(next + bytes);
          const auto swapped = static_cast<vec<number>>(
              key > held ? static_cast<vec<number>>(place ^ held_place) : vec<number>{});
          store(next, sinking > held ? sinking : held);
          store(next + bytes, static_cast<vec<number>>(held_place ^ swapped));
          sinking = sinking < held ? sinking : held;
          place = static_cast<vec<number>>(place ^ swapped);
        }
        if (filled < k) {
          store(next, sinking);
          store(next + bytes, place);
        }
      }
    }
  }

  void store_places(isize first, isize count) const {
    const line_side out = batch_.out;
    for (isize line = 0; line < count; ++line) {
      const std::byte* places =
          best_of(line / width * width) + (width + line % width) * size_of<Key>;
      for (isize rank = 0; rank < k_; ++rank) {
        store_index(
            out.line(first + line) + rank * out.step,
            static_cast<isize>(load_element<number>(places + 2 * rank * width * size_of<Key>)),
            out.item_size);
      }
    }
  }

  const isize k_;
  const line_batch& batch_;
  const key_maker<Key, Kind> maker_;
};

template <std::size_t Size, ranked_as Kind>
void rank_lines(const top_k_task& task, const line_batch& batch) {
  using key = std::make_signed_t<unsigned_of_size<Size>>;
  if (!batch.is_contiguous) {
    return lane_ranker<key, Kind>(task, batch).run();
  }
  for (isize number = 0; number < batch.count; ++number) {
    line_ranker<key, Kind>(task, batch, number).run();
  }
}
