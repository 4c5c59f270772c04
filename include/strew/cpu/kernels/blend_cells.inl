// Assignment where a mask is true, for any steps.

/// Copies `cell` for each true byte of a contiguous mask.
template <std::size_t Size>
STREW_INLINE void blend_cells(std::byte* dst, const std::byte* src, const std::byte* mask,
                              guided_axis cells, block_axis cell) {
  for (isize at = 0; at < cells.extent; at += mask_word) {
    std::byte* to = dst + at * cells.dst_step;
    const std::byte* from = src + at * cells.src_step;
    std::uint64_t bits = mask_bits(mask + at, cells.extent - at);
    if (cell.extent == 1 && ~bits == 0) {
      copier<Size>::line(to, from, {mask_word, cells.dst_step, cells.src_step});
      continue;
    }
    for (; cell.extent == 1 && bits != 0; bits &= bits - 1) {
      const isize i = std::countr_zero(bits);
      copier<Size>::one(to + i * cells.dst_step, from + i * cells.src_step);
    }
    for (; bits != 0; bits &= bits - 1) {
      const isize i = std::countr_zero(bits);
      cell.extent <= short_line
          ? apply_short<copier<Size>>(to + i * cells.dst_step, from + i * cells.src_step, cell)
          : copier<Size>::line(to + i * cells.dst_step, from + i * cells.src_step, cell);
    }
  }
}

template <std::size_t Size>
void blend(const blend_block& work) {
  if (blend_lines<Size>(work)) {
    return;
  }
  const auto& [dst, src, mask, rows, cols] = work;
  const bool has_cells = cols.guide_step == 0;
  const block_axis cell{has_cells ? cols.extent : 1, cols.dst_step, cols.src_step};
  const bool are_rows_cells = has_cells && rows.guide_step == 1;
  guided_axis cells = are_rows_cells ? rows : cols;
  cells.extent = has_cells && !are_rows_cells ? 1 : cells.extent;
  for (isize r = 0; r < (are_rows_cells ? 1 : rows.extent); ++r) {
    blend_cells<Size>(dst + r * rows.dst_step, src + r * rows.src_step, mask + r * rows.guide_step,
                      cells, cell);
  }
}
