// What PyTorch's ops make of their standard values.

template <class Real>
STREW_INLINE Real parameter_at(const parameter_span* spans, int number, isize element) {
  return load_element<Real>(spans[number].from(element).data);
}

/// `next_unit()` is in [0, 1]. A value that rounds to the upper bound becomes the lower one.
template <class T, class Real>
STREW_INLINE void replay_uniform(const sample_batch& batch, const auto& next_unit) {
  for (isize i = 0; i < batch.count; ++i) {
    const auto given = [&](int number) { return parameter_at<Real>(batch.parameters, number, i); };
    const auto value =
        ieee::convert<Real>(ieee::fused<double>(given(1), 2 * double{next_unit()} - 1, given(0)));
    const bool wraps = widened(rounded_to<T>(value)) == widened(rounded_to<T>(given(0) + given(1)));
    store_element(batch.out + i * size_of<T>,
                  rounded_to<T>(wraps ? given(2) : std::clamp(value, given(2), given(3))));
  }
}

template <class T, class Real>
STREW_INLINE void replay_normal_blocks(const sample_batch& batch, torch_draws<Real>& draws) {
  const parameter_span given[] = {batch.parameters[0], batch.parameters[1]};
  Real standards[torch_draws<Real>::most_blocks * torch_draws<Real>::block_size];
  for (isize done = 0, count = 0; done < batch.count; done += count) {
    count = draws.normals(batch.first + done, batch.total, batch.count - done, !float16_type<T>,
                          standards);
    std::byte* out = batch.out + done * size_of<T>;
    if (count > 1) {
      draw_vectors<distribution::normal, T>(out, nullptr, standards, count, given[0].from(done),
                                            given[1].from(done));
    } else {
      store_element(out, rounded_to<T>(ieee::fused(parameter_at<Real>(given, 1, done), standards[0],
                                                   parameter_at<Real>(given, 0, done))));
    }
  }
}

template <distribution Law, class T, class Real>
void replay_torch(const sample_batch& batch) {
  torch_draws<Real> draws(batch.own_state);
  if constexpr (Law == distribution::uniform) {
    replay_uniform<T, Real>(batch, [&] { return draws.unit(); });
  } else {
    if constexpr (Law == distribution::normal) {
      if (batch.total >= draws.block_size) {
        replay_normal_blocks<T>(batch, draws);
        return;
      }
    }
    for (isize i = 0; i < batch.count; ++i) {
      const auto given = [&](int number) {
        return parameter_at<Real>(batch.parameters, number, i);
      };
      T value;
      if constexpr (Law == distribution::bernoulli) {
        value = rounded_to<T>(draws.unit() < given(0) ? 1.0F : 0.0F);
      } else if constexpr (Law == distribution::randint) {
        const std::uint64_t random = given(0) >> 28 != 0 ? draws.wide_word() : draws.word();
        value = static_cast<T>(random % given(0) + (given(2) | std::uint64_t{given(3)} << 32));
      } else if constexpr (Law == distribution::exponential) {
        const double least = one_lane::law<Law>::template above_zero<T, Real>(0);
        value = rounded_to<T>(std::max(draws.exponential() / given(0), least));
      } else {
        const double normal = given(0) + given(1) * draws.paired_normal();
        value = rounded_to<T>(Law == distribution::normal ? normal : __builtin_exp(normal));
      }
      store_element(batch.out + i * size_of<T>, value);
    }
  }
}

/// PyTorch's float `rand` and `randn` on a GPU, where element i has its own counter.
template <distribution Law>
void replay_torch_cuda(const sample_batch& batch) {
  const auto& call = *static_cast<const torch_cuda_state*>(batch.own_state);
  const one_lane::philox_source source(call.seed, 0);
  auto element = static_cast<std::uint64_t>(batch.first);
  const auto next_words = [&] {
    const std::uint64_t own = element++;
    return source.words_of(
        {static_cast<std::uint32_t>(call.calls), static_cast<std::uint32_t>(call.calls >> 32),
         static_cast<std::uint32_t>(own), static_cast<std::uint32_t>(own >> 32)});
  };
  const auto unit_of = [](std::uint32_t word) { return (word + 0.5) * 0x1p-32; };
  if constexpr (Law == distribution::uniform) {
    replay_uniform<float, float>(batch,
                                 [&] { return ieee::convert<float>(unit_of(next_words().c0)); });
  } else {
    for (isize i = 0; i < batch.count; ++i) {
      const one_lane::philox_lanes words = next_words();
      double cosine = 0;
      double sine = 0;
      one_lane::point_on_circle<double>(unit_of(words.c1), cosine, sine);
      const auto normal = ieee::convert<float>(ieee::multiply(
          ieee::square_root(-2 * one_lane::math<double>::log(unit_of(words.c0))), sine));
      store_element(batch.out + i * 4,
                    ieee::fused(parameter_at<float>(batch.parameters, 1, i), normal,
                                parameter_at<float>(batch.parameters, 0, i)));
    }
  }
}

/// PyTorch changes its method where 32-bit words would be too biased.
template <class T>
void replay_permutation(const permuted_line& target) {
  torch_draws<float> draws(target.own_state);
  const auto [out, step, count, start, own_state] = target;
  const bool is_short = count < UINT32_MAX / 20;
  for (isize i = 0; i < count; ++i) {
    store_element(out + i * step, rounded_to<T>(i));
  }
  for (isize i = 0; i < count - (is_short ? 1 : 0); ++i) {
    const isize other =
        is_short ? i + draws.word() % (count - i)
                 : static_cast<isize>(draws.wide_word() % static_cast<std::uint64_t>(i + 1));
    const T own = load_element<T>(out + i * step);
    std::memmove(out + i * step, out + other * step, sizeof(T));
    store_element(out + other * step, own);
  }
}

/// One draw, or several without replacement, are the largest of weight / exponential. Others search
/// a running sum.
template <class Weight>
void replay_line(const category_task& task, const line_batch& batch, isize number) {
  using Held = weighed_as<Weight>;
  using Real = real_of<Held>;
  struct entry {
    double key;
    isize index;
  };
  torch_draws<double> draws(batch.stream_of(batch.first + number).own_state);
  const weight_tree<Weight> weights = tree_of<Weight>(task, batch, number);
  std::byte* out = batch.out.line(number);
  auto* entries = reinterpret_cast<entry*>(batch.scratch);
  entry* end = entries + task.shape.length;
  if (!task.replacement || task.count == 1) {
    for (isize i = 0; i < task.shape.length; ++i) {
      const double noise = nearest_value<Held>(draws.exponential());
      entries[i] = {weights.weight(i) > 0 ? nearest_value<Held>(weights.weight(i) / noise) : -1, i};
    }
    std::partial_sort(entries, entries + task.count, end, [](const entry& a, const entry& b) {
      return a.key > b.key || (a.key == b.key && a.index < b.index);
    });
    for (isize k = 0; k < task.count; ++k) {
      store_index(out + k * batch.out.step, entries[k].index, batch.out.item_size);
    }
    return;
  }
  Real sum = 0;
  end = entries;
  for (isize i = 0; i < task.shape.length; ++i) {
    if (const Real weight = weights.weight(i); weight > 0) {
      sum = ieee::add(sum, weight);
      *end++ = {sum, i};
    }
  }
  for (isize k = 0; k < task.count; ++k) {
    const double unit = draws.unit();
    const entry* found = std::partition_point(entries, end - 1, [&](const entry& one) {
      return ieee::divide(static_cast<Real>(one.key), sum) < unit;
    });
    store_index(out + k * batch.out.step, found->index, batch.out.item_size);
  }
}

template <class Weight>
void replay_categories(const category_task& task, const line_batch& batch) {
  for (isize number = 0; number < batch.count; ++number) {
    replay_line<Weight>(task, batch, number);
  }
}
