// Takes the lines of a batch of logits in turn.

/// `read` converts logits to `Real`.
template <class Real>
struct token_lines {
  token_lines(const option_rows& given, const line_batch& lines, block_kernel converts)
      : options(given), batch(lines), read(converts), room(batch.x.length, batch.scratch) {}

  logit_row<Real> row(isize number) const {
    return {batch.x, batch.x.line(number), read, room.maxima, room.sums};
  }

  token_drawer<Real> drawer(isize number, key_of<Real> greatest) const {
    return {row(number), greatest,
            options.at(options.step == 0 ? 0 : (batch.first + number) / options.lines_each), room};
  }

  /// A long line keeps its maxima; or if it `draws`, its token, as it is now in the cache.
  STREW_NOINLINE isize check(bool draws) const {
    for (isize number = 0; number < batch.count; ++number) {
      const key_of<Real> greatest = row(number).scan();
      if (!is_drawable<Real>(greatest)) {
        return number;
      }
      if (batch.kept.line_step != 0 && !draws) {
        std::memcpy(batch.kept.line(number), room.maxima,
                    static_cast<std::size_t>(row(number).blocks()) * sizeof(Real));
      } else if (batch.kept.line_step != 0) {
        const stream_point start = batch.stream_of(batch.first + number).start;
        store_element(batch.kept.line(number),
                      early_token{start, drawer(number, greatest).draw(start)});
      }
    }
    return batch.count;
  }

  STREW_NOINLINE void draw() const {
    for (isize number = 0; number < batch.count; ++number) {
      const stream_point start = batch.stream_of(batch.first + number).start;
      const isize early = batch.kept.line_step != 0
                              ? load_element<early_token>(batch.kept.line(number)).from(start)
                              : -1;
      store_index(batch.out.line(number),
                  early >= 0 ? early : drawer(number, row(number).scan()).draw(start),
                  batch.out.item_size);
    }
  }

  STREW_NOINLINE void normalise(block_kernel write) const {
    for (isize number = 0; number < batch.count; ++number) {
      drawer(number, batch.kept.line_step != 0 ? row(number).rescan(batch.kept.line(number))
                                               : row(number).scan())
          .normalise(batch.out, batch.out.line(number), write);
    }
  }

  const option_rows& options;
  const line_batch& batch;
  block_kernel read;
  logit_room<Real> room;
};

template <class Logit, class Task>
token_lines<real_of<Logit>> lines_of(const Task& task, const line_batch& batch) {
  return {task.options, batch, moving_kernel<real_of<Logit>, Logit>()};
}

template <class Logit, class Task>
isize check_rows_of(const Task& task, const line_batch& batch) {
  return lines_of<Logit>(task, batch).check(Task::traits.is_random);
}

template <class Logit>
void draw_tokens(const token_task& task, const line_batch& batch) {
  lines_of<Logit>(task, batch).draw();
}

template <class To, class Logit>
void normalise_rows(const softmax_task& task, const line_batch& batch) {
  lines_of<Logit>(task, batch).normalise(moving_kernel<To, real_of<Logit>>());
}

template <class Logit, class Task>
STREW_COLD bool refuse_row_of(const char* op, const Task& task, const line_batch& line) {
  return refuse_logits<real_of<Logit>>(op, line.first, lines_of<Logit>(task, line).row(0).scan());
}
