#pragma once

// For reductions that need all the terms of an element before they can write it: a mean, one that
// leaves out the old value, or a sum of 16-bit floats. Each written line of the destination gets a
// slot of tallies in scratch memory, which the mover then fills.
//
// If the list is about as long as the axis, there is a slot for each position. If it is much
// shorter, a hash table gives one to each position that occurs. So scratch memory follows the
// lesser side. Long slices go through in strips.

#include "strew/core/scrambling.hpp"
#include "strew/cpu/kernels/indexed.hpp"

#include <bit>

#ifndef STREW_COMPILED
#include "strew/cpu/loops/joining_loop.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

class tally_loop : public joining_loop {
  using plan_type = plan<3>;
  using axis = plan_axis<3>;

public:
  using gate = void;

  explicit tally_loop(const tally_job<cpu_kernels>& work)
      : joining_loop(work), include_self_(work.include_self), kernels_(work.kernels) {}

  /// Strips cut across a value's rows.
  static bool reads_in_order(const operand& /*expression*/, const operand& /*out*/) {
    return false;
  }

  static bool takes_copy(const op_call<cpu_kernels>& /*call*/) { return false; }

  void ask(host_scratch& scratch) {
    const listing& listed = work_.listed;
    const layout& shape = listed.shape;
    const layout& index = work_.indices[0].tensor.axes;
    if (listed.is_idle()) {
      return;
    }
    isize entries = 1;
    for (int a = listed.axis; a < listed.list_end; ++a) {
      entries *= shape.shape[a];
    }
    for (int k = 0; k < listed.index_count; ++k) {
      positions_ *= listed.rule(k).length;
    }
    is_hashed_ = positions_ / 2 > entries;
    const isize lines = is_hashed_ ? entries : positions_;
    // A strip of elements that all have indices of their own needs a slot for each.
    isize batch = 1;
    for (int a = 0; a < shape.rank; ++a) {
      const bool is_listed = a >= listed.axis && a < listed.list_end;
      const bool has_own = !is_listed && a < listed.index_end && listed.index_end == index.rank &&
                           broadcast_stride(index, a, listed.index_end) != 0;
      batch *= has_own ? shape.shape[a] : 1;
    }
    strip_ = std::min(shape.size() / entries,
                      std::max<isize>(strip_tallies / lines, batch > 1 ? 16 : 64));
    slots_ = lines * std::min(batch, strip_);
    table_size_ =
        is_hashed_ ? static_cast<isize>(std::bit_ceil(static_cast<std::uint64_t>(2 * slots_))) : 0;
    tallies_ = scratch.ask(lines * strip_, kernels_.tally_size);
    numbers_ = scratch.ask((is_hashed_ ? 3 : 2) * slots_ + table_size_, size_of<isize>);
  }

  STREW_NOINLINE void write(const host_tensor& out) {
    if (work_.listed.is_idle()) {
      return;
    }
    const plan_type nest = plan_for(out, work_.source);
    plan_type list;
    plan_type others;
    list.restart_at(nest.origins);
    others.restart_at(nest.origins);
    for (int a = 0; a < nest.rank; ++a) {
      if (nest.axes[a].extent > 1) {
        (nest.axes[a].steps[0] == 0 ? list : others).push(nest.axes[a]);
      }
    }
    others.rank = std::max(others.rank, 1);
    for_each_box(others, 0, others.size, strip_,
                 [&](const plan_type& strip) { reduce_strip(list, strip); });
  }

private:
  static constexpr isize strip_tallies = 1 << 16;

  isize* offsets() const { return numbers_.data<isize>(); }
  isize* terms() const { return offsets() + slots_; }
  isize* slot_of_entry() const { return terms() + slots_; }

  void reduce_strip(const plan_type& list, const plan_type& strip) const {
    // The entries are the list, and the loops along which an index changes. The rest is the slice.
    plan_type entries = list;
    std::copy_n(strip.origins, 3, entries.origins);
    plan_type slice;
    slice.restart_at(strip.origins);
    for (int a = 0; a < strip.rank; ++a) {
      if (strip.axes[a].extent > 1) {
        (has_entries(strip.axes[a]) ? entries : slice).push(strip.axes[a]);
      }
    }
    entries.origins[0] = 0;
    const isize slot_bytes = slice.size * kernels_.tally_size;
    index_list hashed;
    indexed_mover mover = mover_;
    mover.dst = tallies_.data();
    mover.item_size = kernels_.tally_size;
    mover.kernel = kernels_.take;
    const isize slots = is_hashed_ ? number_by_hash(entries, mover.positions, slot_bytes, hashed)
                                   : number_all(entries, list.rank, mover.positions, slot_bytes);

    plan<2> lines;
    lines.restart_at({strip.origins[0], 0});
    for (int a = 0; a < slice.rank; ++a) {
      axis in_slot = slice.axes[a];
      in_slot.steps[0] = lines.size * kernels_.tally_size;
      entries.push(in_slot);
      const plan_axis<2> paired{in_slot.extent, {slice.axes[a].steps[0], in_slot.steps[0]}};
      lines.push(paired);
    }
    for_each_slot(lines, slots, kernels_.open);
    mover.order_loops(entries);
    mover.run(entries);
    for_each_slot(lines, slots, kernels_.close);
  }

  // The next two fill `offsets` and `terms`, make `entries` and `reader` lead to the slots, and
  // return how many there are.

  isize number_all(plan_type& entries, int list_rank, position_reader& reader,
                   isize slot_bytes) const {
    plan<1> cells;
    cells.restart_at({0});
    for (int k = reader.count - 1; k >= 0; --k) {
      const isize scale = reader.unit * std::exchange(reader.weights[k], cells.size);
      const plan_axis<1> indexed{reader.lists[k].rule.length, {scale}}; // nvcc needs the name
      cells.push(indexed);
    }
    for (int a = list_rank; a < entries.rank; ++a) {
      const isize step = std::exchange(entries.axes[a].steps[0], cells.size);
      const plan_axis<1> unindexed{entries.axes[a].extent, {step}};
      cells.push(unindexed);
    }
    isize* next = offsets();
    for_each_step(cells, 1, [&](const isize* first) {
      for (isize i = 0; i < cells.axes[0].extent; ++i) {
        *next++ = *first + i * cells.axes[0].steps[0];
      }
    });
    reader.unit = 1;
    std::fill_n(terms(), cells.size, 0);
    for_each_entry(entries, reader, [counts = terms()](bool is_kept, isize slot) {
      if (is_kept) {
        ++counts[slot];
      }
    });
    reader.unit = slot_bytes;
    for (int a = list_rank; a < entries.rank; ++a) {
      entries.axes[a].steps[0] *= slot_bytes;
    }
    return cells.size;
  }

  isize number_by_hash(plan_type& entries, position_reader& reader, isize slot_bytes,
                       index_list& hashed) const {
    isize* table = slot_of_entry() + slots_;
    std::fill_n(table, table_size_, -1);
    const int shift = std::countl_zero(static_cast<std::uint64_t>(table_size_ - 1));
    isize slots = 0;
    isize* next = slot_of_entry();
    for_each_entry(entries, reader, [&](bool is_kept, isize offset) {
      if (!is_kept) {
        *next++ = -1;
        return;
      }
      auto place = static_cast<isize>(scrambled(static_cast<std::uint64_t>(offset)) >> shift);
      while (table[place] >= 0 && offsets()[table[place]] != offset) {
        place = (place + 1) & (table_size_ - 1);
      }
      if (table[place] < 0) {
        table[place] = slots;
        offsets()[slots] = offset;
        terms()[slots++] = 0;
      }
      ++terms()[*next++ = table[place]];
    });
    hashed =
        index_list::of_positions(slot_of_entry(), std::max<isize>(slots, 1), reader.has_skips());
    reader = {1, &hashed, nullptr, slot_bytes, {1}};
    entries.origins[2] = 0;
    for (isize a = 0, step = size_of<isize>; a < entries.rank; step *= entries.axes[a++].extent) {
      entries.axes[a] = {entries.axes[a].extent, {0, entries.axes[a].steps[1], step}};
    }
    return slots;
  }

  /// Calls `visit(is_kept, offset)` for each entry in order, with its offset in the destination.
  static void for_each_entry(const plan_type& entries, const position_reader& reader, auto visit) {
    const isize scale = reader.unit;
    const isize origin = reader.lowest() * scale;
    for_each_box(entries, 0, entries.size, reader.box_size(entries), [&](plan_type& box) {
      isize buffer[index_list::chunk];
      const std::byte* positions = reader.read(box, buffer);
      box.merge();
      for_each_step(box, 1, [&](const isize* first) {
        const guided_axis line = guided_axis_of(box, 0);
        const std::byte* next = positions + first[2];
        for (isize left = line.extent, base = first[0] + origin; left > 0;
             --left, base += line.dst_step, next += line.guide_step) {
          const auto position = load_element<isize>(next);
          visit(position >= 0, position >= 0 ? base + position * scale : 0);
        }
      });
    });
  }

  /// `lines` pairs one slice of the destination with one slot.
  void for_each_slot(const plan<2>& lines, isize slots, void (*kernel)(const tally_block&)) const {
    const isize slot_bytes = lines.size * kernels_.tally_size;
    split(slots, slot_bytes).run([&](isize /*task*/, isize begin, isize end) {
      for_each_step(lines, 1, [&](const isize* first) {
        kernel({mover_.dst + first[0], tallies_.data() + first[1] + begin * slot_bytes, slot_bytes,
                offsets() + begin, terms() + begin, end - begin, block_axis_of(lines.axes[0]),
                include_self_});
      });
    });
  }

  bool include_self_;
  const tally_kernels& kernels_;
  bool is_hashed_ = false;
  isize positions_ = 1;
  isize strip_ = 0; // the most elements beside the list
  isize slots_ = 0;
  isize table_size_ = 0;
  scratch_part tallies_;
  scratch_part numbers_;
};

tally_loop loop_for(tally_job<cpu_kernels>& work);

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD

#endif
