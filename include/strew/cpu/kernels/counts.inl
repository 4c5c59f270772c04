// Counts are drawn as doubles and then stored, so that all element types share the long kernel.

template <distribution Law, class T, class Real, bool Scattered>
void draw_counts(const sample_batch& batch) {
  constexpr isize most = most_retried<Law>;
  alignas(64) Real counts[most];
  for (isize done = 0; done < batch.count; done += most) {
    parameter_span spans[prepared_count<Law>];
    for (std::size_t p = 0; p < prepared_count<Law>; ++p) {
      spans[p] = batch.parameters[p].from(done);
    }
    const sample_batch part = part_of(batch, done, most, counts, spans);
    draw_continuous<Law, Real, Real, Scattered>(part);
    std::byte* out = batch.out + done * size_of<T>;
    isize at = 0;
    for (; at + lanes<Real> <= part.count; at += lanes<Real>) {
      store_drawn<Law, T>(out + at * size_of<T>, load<Real>(counts + at));
    }
    for (; at < part.count; ++at) {
      one_lane::store_drawn<Law, T>(out + at * size_of<T>, counts[at]);
    }
  }
}
