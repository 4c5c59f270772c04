template <class Weight>
void build_tree(weight_tree<Weight> tree) {
  tree.taken = nullptr; // none is, so no mark need be read
  isize node = 0;
  for (; is_vector && tree.step == size_of<Weight> && node < tree.shape.length / 256 * 16;
       node += 16) {
    const std::byte* block = tree.first + node * 16 * size_of<Weight>;
    double sums[16] = {};
    double tiny[16] = {};
    for (isize k = 0; k < 256; k += 16) {
      STREW_UNROLL(16)
      for (isize lane = 0; lane < 16; ++lane) {
        const double weight = weight_at<Weight>(block + (k + lane) * size_of<Weight>);
        sums[lane] += weight * 0x1p-4;
        tiny[lane] += weight < 16 * least_unlifted ? weight : 0;
      }
    }
    std::memcpy(tree.nodes + node, sums, sizeof sums);
    // With a tiny weight, the product above may round, and the node may need lifting.
    for (isize lane = 0; sizeof(Weight) == 8 && lane < 16; ++lane) {
      if (tiny[lane] > 0) {
        tree.settle(0, node + lane);
      }
    }
  }
  for (int level = 0; level < tree.shape.levels; ++level, node = 0) {
    for (; node < tree.shape.nodes_on(level); ++node) {
      tree.settle(level, node);
    }
  }
}

template <class Weight>
isize build_trees(const category_task& task, const line_batch& batch) {
  for (isize number = 0; number < batch.count; ++number) {
    std::memset(batch.kept.line(number) + task.node_bytes(), 0,
                static_cast<std::size_t>(task.mark_bytes()));
    const weight_tree<Weight> tree = tree_of<Weight>(task, batch, number);

    build_tree(tree);
    if (tree.count_drawable(task.needed()) < task.needed()) {
      return number;
    }
  }
  return batch.count;
}

/// `scratch` is null, or for a guide.
template <class Weight>
void draw_from_tree(const weight_tree<Weight>& tree, const stream_point& start, std::byte* out,
                    const line_side& side, std::byte* scratch) {
  const philox_source source(start.seed, start.stream);
  const auto position = [&](isize k) { return start.position + static_cast<std::uint64_t>(k); };
  const auto walk = [&](isize k) {
    return tree.draw(source.extra(domain::multinomial, position(k)));
  };
  if (scratch == nullptr) {
    for (isize k = 0; k < side.length; ++k) {
      store_index(out + k * side.step, walk(k), side.item_size);
    }
    return;
  }
  const guide_table guide(tree, scratch);
  for (isize done = 0; done < side.length; done += most_scattered) {
    const isize count = std::min(most_scattered, side.length - done);
    alignas(64) std::uint32_t words[4 * most_scattered];
    fill_counters(source, domain::multinomial, count, words,
                  [&](isize i) { return position(done + i); });
    const auto top_word = [&](isize i) {
      return words[(i >> 4) * group_words + group_counters + (i & 15)];
    };
    std::uint32_t places[most_scattered];
    for (isize i = 0; i < count; ++i) {
      guide.fetch(top_word(i));
    }
    for (isize i = 0; i < count; ++i) {
      places[i] = guide.start(top_word(i));
    }
    for (isize i = 0; i < count; ++i) {
      const isize found = guide.finish(top_word(i), places[i]);
      store_index(out + (done + i) * side.step, found >= 0 ? found : walk(done + i),
                  side.item_size);
    }
  }
}

template <class Weight>
void draw_categories(const category_task& task, const line_batch& batch) {
  for (isize number = 0; number < batch.count; ++number) {
    draw_from_tree(tree_of<Weight>(task, batch, number),
                   batch.stream_of(batch.first + number).start, batch.out.line(number), batch.out,
                   has_guide(task) ? batch.scratch : nullptr);
  }
}
