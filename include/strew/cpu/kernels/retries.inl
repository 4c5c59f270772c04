// The elements that a law has rejected try again together, so that retries fill vectors too.

/// A parameter of these elements, one in each lane.
template <class Real>
STREW_INLINE vec<Real> gathered(parameter_span values, const std::uint16_t* elements) {
  if (values.step == 0) {
    return load<Real>(values.data);
  }
  Real picked[lanes<Real>];
  for (isize lane = 0; lane < lanes<Real>; ++lane) {
    picked[lane] = load_element<Real>(values.from(elements[lane]).data);
  }
  return load<Real>(picked);
}

template <distribution Law, class T, class Real, class... Vectors>
STREW_INLINE void retry_vector(std::byte* out, std::uint8_t* rejected, const std::uint32_t* words,
                               isize number, Vectors... parameters) {
  const isize at = (number >> 4) * per_group<Real> + (number & 15);
  const vec<bits_of<Real>> first = element_words<Real, group_counters>(words, at);
  const vec<bits_of<Real>> second = element_words<Real, group_counters>(words, at + group_counters);
  attempt<Real> tried;
  if constexpr (retries_with_four<Law>) {
    const std::uint32_t* more = words + 4 * most_scattered;
    tried = law<Law>::template retry<T, Real>(
        first, second, element_words<Real, group_counters>(more, at),
        element_words<Real, group_counters>(more, at + group_counters), parameters...);
  } else {
    tried = law<Law>::template retry<T, Real>(first, second, parameters...);
  }
  store_drawn<Law, T>(out + number * size_of<T>, tried.value, parameters...);
  store_narrowed<std::uint8_t>(rejected + number, tried.rejected);
}

/// `flags` has a byte for `size` elements of the batch from `first` on, and then a mask word of
/// zeros.
template <distribution Law, class T, class Real>
STREW_NOINLINE void retry_rejected(const sample_batch& batch, isize first, isize size,
                                   const std::uint8_t* flags,
                                   std::same_as<parameter_span> auto... parameters) {
  std::uint16_t waiting[most_retried<Law> + group_counters];
  isize count = 0;
  for (isize at = 0; at < size; at += mask_word) {
    for (std::uint64_t bits = nonzero_bits(flags + at); bits != 0; bits &= bits - 1) {
      waiting[count++] = static_cast<std::uint16_t>(at + std::countr_zero(bits));
    }
  }
  if (count == 0) {
    return;
  }
  std::fill_n(waiting + count, group_counters, std::uint16_t{0}); // for the spare lanes
  const philox_source source(batch.start.seed, batch.start.stream);
  for (std::uint32_t retry = 1; retry <= most_retries && count > 0; ++retry) {
    isize left = 0;
    for (isize done = 0; done < count; done += most_scattered) {
      const isize part = std::min(most_scattered, count - done);
      const std::uint16_t* elements = waiting + done;
      alignas(64) std::uint32_t words[(retries_with_four<Law> ? 8 : 4) * most_scattered];
      const auto position_of = [&](isize i) {
        return batch.scattered != nullptr
                   ? batch.scattered[elements[i]]
                   : batch.start.position + static_cast<std::uint64_t>(first + elements[i]);
      };
      fill_counters(source, retry_domain(law<Law>::template draws<Real>::use, retry), part, words,
                    position_of);
      if constexpr (retries_with_four<Law>) {
        fill_counters(source, retry_domain(law<Law>::template second_retry<Real>::use, retry), part,
                      words + 4 * most_scattered, position_of);
      }
      alignas(64) std::byte samples[most_scattered * sizeof(T)];
      alignas(64) std::uint8_t rejected[most_scattered];
      for (isize i = 0; i < part; i += lanes<Real>) {
        retry_vector<Law, T, Real>(samples, rejected, words, i,
                                   gathered<Real>(parameters, elements + i)...);
      }
      for (isize i = 0; i < part; ++i) {
        std::memcpy(batch.out + (first + elements[i]) * size_of<T>, samples + i * size_of<T>,
                    sizeof(T));
        waiting[left] = elements[i];
        left += rejected[i];
      }
    }
    count = left;
  }
}
