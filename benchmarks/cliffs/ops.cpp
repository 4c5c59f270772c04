// Each op with random arguments, through strew and as a plain loop.

#include "plain_loop.hpp"

#include <complex>

namespace cliffs {
namespace {

template <class T>
void hand_over(random_call& call, const T* data, std::int64_t size) {
  asm volatile("" : : "r"(data) : "memory");
  if (call.keeps_result) {
    const auto bytes = std::as_bytes(std::span(data, static_cast<std::size_t>(size)));
    call.result.assign(bytes.begin(), bytes.end());
  }
}

/// The first argument and the result of a call, in its form.
template <class T>
struct target {
  target(random_call& owner, ints x_shape, bool only_reads = false)
      : call(&owner), shape(std::move(x_shape)) {
    call->how = static_cast<form>(call->between(only_reads ? 1 : 0, 2));
    call->text << ", "
               << std::array{"in place", "into", "fresh"}.at(static_cast<std::size_t>(call->how))
               << ", " << sizeof(T) << " bytes:";
    x = call->numbers<T>("x", shape);
    if (!only_reads) {
      open(shape);
    }
  }

  /// For a fresh result, `out` has only the layout.
  void open(const ints& result) {
    call->elements = product(result);
    if (call->how == form::fresh) {
      out = strew::borrow(x.data(), result);
    } else {
      out = call->how == form::into ? call->numbers<T>("out", result) : x;
    }
  }

  /// An input. If it lies in `x`, the plain loop reads a copy that it makes first.
  view<T> value(const ints& extents, view<T>& for_plain) {
    const view<T> given = call->numbers<T>("value", extents, call->how == form::in_place);
    for_plain = given;
    if (call->is_aliased) {
      for_plain = call->dense<T>(extents);
      set_aside = [=, copy = copier(for_plain, given)] { copy(for_plain.data(), given.data()); };
    }
    return given;
  }

  /// `write(data)` is the plain loop, on the result.
  void plain(const auto& write, bool starts_from_x = true) const {
    call->plain = [*this, write, starts_from_x, copy = copier(starts_from_x ? out : x, x)] {
      const std::unique_ptr<std::byte[]> made(
          call->how == form::fresh ? new std::byte[static_cast<std::size_t>(out.size()) * sizeof(T)]
                                   : nullptr);
      T* data = made ? reinterpret_cast<T*>(made.get()) : out.data();
      if (set_aside) {
        set_aside();
      }
      if (starts_from_x && call->how != form::in_place) {
        copy(data, x.data());
      }
      write(data);
      hand_over(*call, data, made ? out.size() : 0);
    };
  }

  void with_strew(const auto& in_place, const auto& out_of_place) const {
    call->with_strew = [*this, in_place, out_of_place] {
      if (call->how == form::in_place) {
        in_place(x);
      } else if (call->how == form::into) {
        out_of_place(strew::into(out), x);
      } else {
        const auto made = out_of_place(x);
        hand_over(*call, made.data(), out.size());
      }
    };
  }

  ints strides() const { return list_of(out.strides()); }

  random_call* call;
  ints shape;
  view<T> x;
  view<T> out;
  std::function<void()> set_aside;
};

// clang-format off
#define STREW_CALL(op, ...) [=](const auto&... first) { return strew::op(first..., __VA_ARGS__); }
#define STREW_FORMS(op, ...) STREW_CALL(op##_, __VA_ARGS__), STREW_CALL(op, __VA_ARGS__)
// clang-format on

constexpr auto no_form = [](const auto& /*x*/) {};

template <class T>
void slice_scatter(random_call& call) {
  call.text << "slice_scatter";
  target<T> t(call, call.shape());
  const std::size_t axis = call.axis_of(t.shape);
  const strew::slice_spec range{.axis = axis,
                                .start = call.between(0, t.shape[axis] / 2),
                                .stop = t.shape[axis],
                                .step = call.one_in(4) ? 2 : 1};
  const view<T> part = strew::slice(t.out, range);
  call.elements = part.size();
  call.text << " axis " << axis << " from " << range.start.value << " by " << range.step.value;
  view<T> from;
  const view<T> value = t.value(call.thinned(list_of(part.shape())), from);
  t.with_strew(STREW_FORMS(slice_scatter, value, range));
  t.plain([from, origin = part.data() - t.out.data(), copy = copier(part, from)](T* to) {
    copy(to + origin, from.data());
  });
}

template <class T>
void masked_fill(random_call& call) {
  call.text << "masked_fill";
  target<T> t(call, call.shape());
  const view<bool> mask = call.mask(call.thinned(t.shape));
  t.with_strew(STREW_FORMS(masked_fill, mask, T(7)));
  t.plain([on = mask.data(),
           loops = nest<2>(t.shape, {t.strides(), strides_in(mask, t.shape)}, t.strides())](T* to) {
    run(loops, [=](auto x, auto m) {
      if (on[m]) {
        to[x] = T(7);
      }
    });
  });
}

template <class T>
void masked_move(random_call& call) {
  const bool selects = call.one_in(2);
  call.text << (selects ? "masked_select" : "masked_scatter");
  target<T> t(call, call.shape(), selects);
  const view<bool> mask = call.mask(call.thinned(t.shape));
  const std::int64_t count = strew::count_nonzero(strew::broadcast_to(mask, t.shape));
  const nest<2> loops(t.shape,
                      {selects ? list_of(t.x.strides()) : t.strides(), strides_in(mask, t.shape)});
  const auto visit = [loops, on = mask.data()](auto move, std::int64_t step) {
    run(loops, [=, next = std::int64_t{0}](auto x, auto m) mutable {
      if (on[m]) {
        move(x, std::exchange(next, next + step));
      }
    });
  };
  if (selects) {
    t.open({count});
    call.elements = product(t.shape);
    t.with_strew(no_form, STREW_CALL(masked_select, mask));
    t.plain([=, from = t.x.data(), step = t.strides()[0]](
                T* to) { visit([=](auto x, auto k) { to[k] = from[x]; }, step); },
            false);
    return;
  }
  view<T> list;
  const view<T> value = t.value({count}, list);
  t.with_strew(STREW_FORMS(masked_scatter, mask, value));
  t.plain([=, from = list.data()](T* to) {
    visit([=](auto x, auto k) { to[x] = from[k]; }, list.strides()[0]);
  });
}

/// An index along one axis: a list of slices, or one for each element.
struct listing {
  listing(random_call& call, const ints& x, bool lists_slices, bool is_padded = false)
      : axis(call.axis_of(x)), shape(x) {
    shape[axis] = call.between(x[axis] / 4 + 1, 2 * x[axis]);
    call.text << " axis " << axis;
    ints own = lists_slices ? ints(x.size(), 1) : call.thinned(shape);
    own[axis] = shape[axis];
    index = call.indices(lists_slices ? ints{shape[axis]} : own, x[axis], is_padded);
    strides = strides_in(lists_slices ? strew::reshape(index, own) : index, shape);
  }

  ints unindexed(ints tensor) const {
    tensor[axis] = 0;
    return tensor;
  }

  std::size_t axis;
  ints shape;
  view<std::int64_t> index;
  ints strides;
};

template <class T>
void gather(random_call& call) {
  const bool slices = call.one_in(2);
  call.text << (slices ? "index_select" : "take_along_axis");
  target<T> t(call, call.shape(), true);
  const listing list(call, t.shape, slices);
  t.open(list.shape);
  slices ? t.with_strew(no_form, STREW_CALL(index_select, list.index, list.axis))
         : t.with_strew(no_form, STREW_CALL(take_along_axis, list.index, list.axis));
  const nest<3> loops(
      list.shape, {t.strides(), list.unindexed(list_of(t.x.strides())), list.strides}, t.strides());
  t.plain(
      [loops, from = t.x.data(), at = list.index.data(), scale = t.x.strides()[list.axis]](T* to) {
        assign(loops, to, from,
               [=](auto d, auto s, auto i) { return std::pair(d, s + at[i] * scale); });
      },
      false);
}

template <class T>
void padded_gather(random_call& call) {
  call.text << "take_along_axis";
  target<T> t(call, call.shape(), true);
  const listing list(call, t.shape, false, true);
  t.open(list.shape);
  t.with_strew(no_form,
               STREW_CALL(take_along_axis, list.index, list.axis, {strew::negative::skip}));
  const nest<3> loops(
      list.shape, {t.strides(), list.unindexed(list_of(t.x.strides())), list.strides}, t.strides());
  t.plain(
      [loops, from = t.x.data(), at = list.index.data(), scale = t.x.strides()[list.axis]](T* to) {
        run(loops,
            [=](auto d, auto s, auto i) { to[d] = at[i] < 0 ? T() : from[s + at[i] * scale]; });
      },
      false);
}

template <class T, strew::reduction Reduce = strew::reduction::assign>
void scatter(random_call& call) {
  const bool slices = call.one_in(2);
  call.text << (slices ? "index_reduce " : "put_along_axis ")
            << std::array{"assign", "add", "mul", "min", "max"}.at(
                   static_cast<std::size_t>(Reduce));
  target<T> t(call, call.shape());
  const listing list(call, t.shape, slices);
  call.elements = product(list.shape);
  view<T> from;
  const view<T> value = t.value(call.one_in(4) ? ints{1} : call.thinned(list.shape), from);
  if constexpr (Reduce == strew::reduction::assign) {
    slices ? t.with_strew(STREW_FORMS(index_copy, list.index, list.axis, value))
           : t.with_strew(STREW_FORMS(put_along_axis, list.index, value, list.axis));
  } else {
    slices ? t.with_strew(STREW_FORMS(index_reduce, list.index, list.axis, value, {Reduce}))
           : t.with_strew(STREW_FORMS(put_along_axis, list.index, value, list.axis, {Reduce}));
  }
  const nest<3> loops(list.shape,
                      {list.unindexed(t.strides()), strides_in(from, list.shape), list.strides},
                      t.strides());
  t.plain(
      [loops, terms = from.data(), at = list.index.data(), scale = t.strides()[list.axis]](T* to) {
        if constexpr (Reduce == strew::reduction::assign) {
          assign(loops, to, terms,
                 [=](auto d, auto s, auto i) { return std::pair(d + at[i] * scale, s); });
        } else {
          run(loops, [=](auto d, auto s, auto i) {
            T& element = to[d + at[i] * scale];
            element =
                Reduce == strew::reduction::add ? element + terms[s] : std::max(element, terms[s]);
          });
        }
      });
}

template <class T>
void two_indices(random_call& call) {
  const bool reads = call.one_in(2);
  call.text << (reads ? "index_get" : "index_put");
  target<T> t(call, call.shape(2), reads);
  ints shape(t.shape.begin() + 1, t.shape.end());
  shape[0] = call.between(t.shape[0] * t.shape[1] / 4 + 1, t.shape[0] * t.shape[1]);
  const view<std::int64_t> rows = call.indices({shape[0]}, t.shape[0]);
  const view<std::int64_t> columns = call.indices({shape[0]}, t.shape[1]);
  const ints own = reads ? list_of(t.x.strides()) : t.strides();
  ints guide(own.begin() + 1, own.end());
  guide[0] = std::max(std::abs(own[0]), std::abs(own[1]));
  ints rest = guide;
  rest[0] = 0;
  ints entry(shape.size());
  entry[0] = 1;
  const auto offset = [i = rows.data(), j = columns.data(), i_step = rows.strides()[0],
                       j_step = columns.strides()[0], row = own[0], column = own[1]](
                          std::int64_t k) { return i[k * i_step] * row + j[k * j_step] * column; };
  if (reads) {
    t.open(shape);
    t.with_strew(no_form, STREW_CALL(index_get, strew::at(rows, columns)));
    t.plain(
        [=, from = t.x.data(),
         loops = nest<3>(shape, {t.strides(), rest, entry}, t.strides())](T* to) {
          assign(loops, to, from,
                 [=](auto d, auto s, auto k) { return std::pair(d, s + offset(k)); });
        },
        false);
    return;
  }
  call.elements = product(shape);
  view<T> from;
  const view<T> value = t.value(call.thinned(shape), from);
  t.with_strew(STREW_FORMS(index_put, strew::at(rows, columns), value));
  t.plain([=, loops = nest<3>(shape, {rest, strides_in(from, shape), entry}, guide)](T* to) {
    assign(loops, to, from.data(),
           [=](auto d, auto s, auto k) { return std::pair(d + offset(k), s); });
  });
}

template <class T>
void tensor_scatter(random_call& call) {
  call.text << "tensor_scatter";
  target<T> t(call, call.shape(2));
  const auto axis = static_cast<std::size_t>(call.between(1, std::ssize(t.shape) - 1));
  ints shape = t.shape;
  shape[axis] = call.between(1, shape[axis]);
  call.elements = product(shape);
  call.text << " axis " << axis;
  const view<std::int64_t> starts = call.indices({shape[0]}, t.shape[axis] - shape[axis] + 1);
  view<T> from;
  const view<T> value = t.value(shape, from);
  ints batch(shape.size());
  batch[0] = starts.strides()[0];
  t.with_strew(STREW_FORMS(tensor_scatter, value, starts, axis));
  t.plain(
      [from, at = starts.data(), scale = t.strides()[axis],
       loops = nest<3>(shape, {t.strides(), strides_in(from, shape), batch}, t.strides())](T* to) {
        assign(loops, to, from.data(),
               [=](auto d, auto s, auto b) { return std::pair(d + at[b] * scale, s); });
      });
}

/// The plain way makes two copies for each row.
template <class T>
void ring(random_call& call) {
  call.text << "tensor_scatter, circular";
  target<T> t(call, call.shape(2));
  const auto axis = static_cast<std::size_t>(call.between(1, std::ssize(t.shape) - 1));
  ints shape = t.shape;
  shape[axis] = call.between(1, shape[axis]);
  call.elements = product(shape);
  call.text << " axis " << axis;
  const view<std::int64_t> starts = call.indices({shape[0]}, t.shape[axis]);
  view<T> from;
  const view<T> value = t.value(shape, from);
  t.with_strew(STREW_FORMS(tensor_scatter, value, starts, axis, strew::circular));
  const ints own = t.strides();
  const ints given = strides_in(from, shape);
  ints row = shape;
  row[0] = 1;
  row[axis] = -1; // to find its loop by
  const nest<2> loops(row, {own, given}, own);
  const auto tokens =
      static_cast<std::size_t>(std::ranges::find(loops.extents, -1) - loops.extents.begin());
  t.plain([=, length = t.shape[axis]](T* to) {
    nest<2> part = loops;
    for (std::int64_t b = 0; b < shape[0]; ++b) {
      for (std::int64_t done = 0, place = starts(b); done < shape[axis];
           done += part.extents[tokens], place = 0) {
        part.extents[tokens] = std::min(shape[axis] - done, length - place);
        assign(part, to + b * own[0] + place * own[axis],
               from.data() + b * given[0] + done * given[axis],
               [](auto d, auto s) { return std::pair(d, s); });
      }
    }
  });
}

void nonzero(random_call& call) {
  call.text << "nonzero:";
  ints shape = call.shape();
  const view<bool> mask = call.mask(shape);
  call.elements = product(shape);
  call.with_strew = [&call, mask] {
    const auto made = strew::nonzero(mask);
    hand_over(call, made.data(), std::ssize(made));
  };
  const std::size_t rank = shape.size();
  std::array<ints, 1 + max_rank> strides;
  strides[0] = list_of(mask.strides());
  for (std::size_t a = 0; a < max_rank; ++a) {
    strides.at(a + 1).resize(max_rank);
    strides.at(a + 1)[a] = 1;
  }
  call.plain = [&call, rank, on = mask.data(), counting = nest<1>(shape, {strides[0]}, strides[0]),
                loops = nest(shape, strides)] {
    std::size_t count = 0;
    run(counting, [&count, on](auto m) { count += on[m] ? 1 : 0; });
    const std::unique_ptr<std::int64_t[]> made(new std::int64_t[count * rank + max_rank]);
    run(loops, [=, next = made.get()](auto m, auto... coordinates) mutable {
      if (on[m]) {
        std::size_t a = 0;
        ((next[a++] = coordinates), ...);
        next += rank;
      }
    });
    hand_over(call, made.get(), static_cast<std::int64_t>(count * rank));
  };
}

/// `x[rows[:, None], columns] = value`, in any form.
template <class T>
void crossed_indices(random_call& call) {
  call.text << "index_put, crossed";
  target<T> t(call, call.shape(2));
  ints shape = t.shape;
  shape[0] = call.between(shape[0] / 2 + 1, shape[0]);
  shape[1] = call.between(shape[1] / 2 + 1, shape[1]);
  const view<std::int64_t> rows = call.indices({shape[0], 1}, t.shape[0]);
  const view<std::int64_t> columns = call.indices({shape[1]}, t.shape[1]);
  call.elements = product(shape);
  view<T> from;
  const view<T> value = t.value(call.thinned(shape), from);
  t.with_strew(STREW_FORMS(index_put, strew::at(rows, columns), value));

  const ints own = t.strides();
  std::array<ints, 4> strides{own, strides_in(from, shape), ints(shape.size()), ints(shape.size())};
  strides[0][0] = strides[0][1] = 0;
  strides[2][0] = rows.strides()[0];
  strides[3][1] = columns.strides()[0];
  t.plain([from, i = rows.data(), j = columns.data(), row = own[0], column = own[1],
           loops = nest<4>(shape, strides, own)](T* to) {
    assign(loops, to, from.data(), [=](auto d, auto s, auto r, auto c) {
      return std::pair(d + i[r] * row + j[c] * column, s);
    });
  });
}

/// A comparison as a mask, or a product as a value.
void expression(random_call& call) {
  const bool masks = call.one_in(2);
  call.text << (masks ? "masked_fill where a < b" : "slice_scatter of a * b");
  target<float> t(call, call.shape());
  const view<float> a = call.numbers<float>("a", t.shape);
  const view<float> b = call.numbers<float>("b", call.thinned(t.shape));
  const auto left = strew::as_xtensor(a);
  const auto right = strew::as_xtensor(b);
  masks ? t.with_strew(STREW_FORMS(masked_fill, left < right, 7))
        : t.with_strew(STREW_FORMS(slice_scatter, left * right, strew::slice_spec{}));
  const nest<3> loops(t.shape, {t.strides(), list_of(a.strides()), strides_in(b, t.shape)},
                      t.strides());
  t.plain(
      [=, first = a.data(), second = b.data()](auto* to) {
        masks
            ? run(loops, [=](auto d, auto l, auto r) { to[d] = first[l] < second[r] ? 7 : to[d]; })
            : run(loops, [=](auto d, auto l, auto r) { to[d] = first[l] * second[r]; });
      },
      masks);
}

/// The plain way draws with scalars, and then applies the parameters in a loop. They are powers of
/// two, so that both ways give the same bits.
void tensor_parameters(random_call& call) {
  const bool is_normal = call.one_in(2);
  call.text << (is_normal ? "normal_:" : "uniform_:");
  const ints shape = call.shape();
  const view<float> x = call.numbers<float>("x", shape);
  const ints extents = call.thinned(call.thinned(shape));
  const view<float> high = call.tensor<float>(
      "high", extents, [&] { return static_cast<float>(1 << call.between(0, 9)); });
  const view<float> low = call.numbers<float>("low", extents);
  strew::slice_scatter_(low, -strew::as_xtensor(high), strew::slice_spec{});
  const view<float> drawn = call.dense<float>(shape);
  call.elements = x.size();
  call.with_strew = [=] {
    is_normal ? strew::normal_(x, 0, high, strew::generator{0})
              : strew::uniform_(x, low, high, strew::generator{0});
  };
  const ints own = list_of(x.strides());
  call.plain = [=, loops = nest<3>(shape, {own, list_of(drawn.strides()), strides_in(high, shape)},
                                   own)] {
    is_normal ? strew::normal_(drawn, strew::generator{0})
              : strew::uniform_(drawn, -1, 1, strew::generator{0});
    run(loops, [to = x.data(), from = drawn.data(), scale = high.data()](auto d, auto s, auto p) {
      to[d] = from[s] * scale[p] + 0.0F;
    });
  };
}

/// The plain way draws a dense result from dense parameters, and copies on both sides.
void counts(random_call& call) {
  const std::int64_t law = call.between(0, 2);
  call.text << std::array{"poisson_:", "binomial_:", "gamma_:"}.at(static_cast<std::size_t>(law));
  const ints shape = call.shape();
  const view<float> x = call.numbers<float>("x", shape);
  const view<float> given = call.tensor<float>(
      "parameter", call.thinned(shape), [&] { return static_cast<float>(call.between(1, 100)); });
  const view<float> drawn = call.dense<float>(shape);
  const view<float> spread = call.dense<float>(shape);
  const auto draw = [law](const view<float>& out, const view<float>& parameter) {
    if (law == 0) {
      strew::poisson_(out, parameter, strew::generator{0});
    } else if (law == 1) {
      strew::binomial_(out, parameter, 0.4, strew::generator{0});
    } else {
      strew::gamma_(out, parameter, strew::generator{0});
    }
  };
  call.elements = x.size();
  call.with_strew = [=] { draw(x, given); };
  call.plain = [=, before = copier(spread, given), after = copier(x, drawn)] {
    before(spread.data(), given.data());
    draw(drawn, spread);
    after(x.data(), drawn.data());
  };
}

/// The plain way keeps a heap for each row.
void argtopk(random_call& call) {
  const ints shape = call.shape();
  const std::size_t axis = call.axis_of(shape);
  const std::int64_t length = shape[axis];
  const std::int64_t k = call.between(1, std::min(length, std::int64_t{1} << call.between(0, 10)));
  const std::int64_t order = call.between(0, 3);
  call.text << "argtopk " << k << " axis " << axis << ", "
            << std::array{"rising", "few values", "a rising comb", "random"}.at(
                   static_cast<std::size_t>(order))
            << ':';
  std::int64_t next = 0;
  const view<float> x = call.tensor<float>("x", shape, [&] {
    const std::int64_t most = order == 1 ? 3 : 1 << 24;
    const std::int64_t comb = ++next % 8 == 0 ? next : 0;
    const std::int64_t rising = order == 0 ? next : comb;
    return static_cast<float>(order == 0 || order == 2 ? rising : call.between(0, most));
  });
  ints rows = shape;
  rows[axis] = k;
  const view<std::int64_t> out = call.indices(rows, 1);
  rows[axis] = 1;
  call.how = form::into;
  call.elements = x.size();
  call.with_strew = [=] { strew::argtopk(strew::into(out), x, k, axis); };
  call.plain = [=, step = x.strides()[axis], out_step = out.strides()[axis],
                loops = nest<2>(rows, {list_of(out.strides()), list_of(x.strides())},
                                list_of(x.strides()))] {
    std::vector<std::pair<float, std::int64_t>> best(static_cast<std::size_t>(k));
    run(loops, [&](auto d, auto s) {
      const auto entry = [&](std::int64_t i) { return std::pair(-x.data()[s + i * step], i); };
      std::ranges::generate(best, [&, i = std::int64_t{0}]() mutable { return entry(i++); });
      std::ranges::make_heap(best);
      for (std::int64_t i = k; i < length; ++i) {
        if (entry(i).first < best.front().first) {
          std::ranges::pop_heap(best);
          best.back() = entry(i);
          std::ranges::push_heap(best);
        }
      }
      std::ranges::sort_heap(best);
      for (const auto& found : best) {
        out.data()[std::exchange(d, d + out_step)] = found.second;
      }
    });
  };
}

template <class T>
void any_move(random_call& call) {
  const std::array ops{slice_scatter<T>,  slice_scatter<T>,   masked_fill<T>,   masked_move<T>,
                       masked_move<T>,    gather<T>,          scatter<T>,       two_indices<T>,
                       tensor_scatter<T>, crossed_indices<T>, padded_gather<T>, ring<T>};
  ops.at(static_cast<std::size_t>(call.between(0, std::ssize(ops) - 1)))(call);
}

void any_other(random_call& call) {
  const std::array ops{scatter<float, strew::reduction::add>,
                       scatter<float, strew::reduction::max>,
                       nonzero,
                       expression,
                       tensor_parameters,
                       counts,
                       argtopk};
  ops.at(static_cast<std::size_t>(call.between(0, std::ssize(ops) - 1)))(call);
}

} // namespace

void choose_op(random_call& call) {
  const std::array kinds{any_move<std::uint8_t>,  any_move<std::uint16_t>,        any_move<float>,
                         any_move<std::uint64_t>, any_move<std::complex<double>>, any_other};
  kinds.at(static_cast<std::size_t>(call.between(0, std::ssize(kinds) - 1)))(call);
}

} // namespace cliffs
