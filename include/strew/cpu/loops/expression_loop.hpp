#pragma once

// Feeds an expression with its leaves, in the order of the result's memory. A leaf is read where it
// lies if it is contiguous there, and else gathered. One that is constant along a line, as a
// threshold for each row is, fills a single run.
//
// It runs on one thread, as an expression may call a user's function.

#include "strew/cpu/loops/sequence.hpp"
#include "strew/engine/engine.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD {

inline void compute_leaves(const operand& out, std::span<const operand> leaves,
                           leaf_function function) {
  constexpr isize run = leaf_runs::length;
  sequence_slot readers[leaf_runs::max_leaves];
  isize leaf_bytes = 0;
  for (std::size_t k = 0; k < leaves.size(); ++k) {
    const plan<2> loops(order::memory, {{out.axes, 1}, {leaves[k].axes, 1}});
    new (&readers[k].reader) sequence(leaves[k], loops.layout_of(1));
    leaf_bytes += leaves[k].item_size;
  }
  alignas(64) std::byte buffers[leaf_runs::max_leaves * leaf_runs::max_item_size * run];
  const isize most = size_of<decltype(buffers)> / leaf_bytes / run * run;
  const isize size = out.axes.size();
  for (isize done = 0, count = 0; done < size; done += count) {
    // Buffers limit a chunk only if some leaf must be gathered.
    count = size - done;
    for (std::size_t k = 0; k < leaves.size(); ++k) {
      const sequence& leaf = readers[k].reader;
      count = leaf.trim(done, count);
      const bool is_ready =
          (leaf.step() == 0 || leaf.step() == leaves[k].item_size) && leaf.is_line(done, count);
      count = is_ready ? count : std::min(count, most);
    }
    leaf_runs runs;
    std::byte* buffer = buffers;
    for (std::size_t k = 0; k < leaves.size(); buffer += most * leaves[k++].item_size) {
      const sequence& leaf = readers[k].reader;
      const bool is_constant = leaf.step() == 0 && leaf.is_line(done, count);
      runs.data[k] = leaf.read(done, is_constant ? std::min(count, run) : count, buffer);
      runs.steps[k] = is_constant ? 0 : run * leaves[k].item_size;
    }
    function(out.data + done * out.item_size, runs, count);
  }
}

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD
