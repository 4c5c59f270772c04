#pragma once

// The positions that an index lists, checked, for kernels to read. A list from the host is checked
// there, and travels in the arguments of kernels, so that a graph keeps a copy of it.

#include "strew/cuda/kernels/source.hpp"
#include "strew/cuda/loops/verify.hpp"
#include "strew/engine/engine.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

struct index_reader {
  static constexpr isize most_held = 8;

  STREW_ANYWHERE integer given(isize offset) const {
    if (data == nullptr) {
      return held[offset >> 3];
    }
    const std::uint64_t bits = load_word(data + offset, size);
    const int spare = 64 - 8 * size;
    return is_signed ? integer(static_cast<isize>(bits << spare) >> spare) : integer(bits);
  }

  /// Negative if the index is skipped.
  STREW_ANYWHERE isize position(isize offset) const {
    return wrapped_index(given(offset), rule.wrap());
  }

  const std::byte* data; // null if the list is `held`
  int size;
  bool is_signed;
  index_rule rule;
  isize held[most_held];
};

struct index_check {
  STREW_ANYWHERE integer given(isize at) const { return list.given(places.at(at).of[0]); }
  STREW_ANYWHERE bool is_bad(isize at) const { return !list.rule.accepts(given(at)); }
  STREW_ANYWHERE void record(isize at, std::byte* found) const { chunk_of(given(at)).store(found); }

  index_reader list;
  offset_map<1> places;
};

struct index_facts {
  void report(const std::byte* found) const { rule.refuse(op, load_element<integer>(found)); }

  const char* op;
  index_rule rule;
};

struct upload_kernel {
  static constexpr isize capacity = 496;

  STREW_ANYWHERE void operator()(isize thread) const { to[thread] = numbers[thread]; }

  isize* to;
  isize numbers[capacity];
};

template <std::same_as<index_input<gpu_kernels>> Input>
class index_list {
public:
  /// `index` may be pointed at a copy of itself later. If it is on the host, its rank is 0 or 1.
  void open(const Input& index, const index_rule& rule) {
    index_ = &index;
    rule_ = rule;
  }

  [[nodiscard]] bool check(const char* op) const {
    const index_rule& rule = rule_;
    const layout distinct = without_repeats(tensor().axes);
    if (!tensor().is_on_host) {
      return verify(op, distinct.size(),
                    index_check{reader(), element_map(distinct, tensor().item_size)},
                    index_facts{op, rule});
    }
    for (isize entry = 0; entry < distinct.size(); ++entry) {
      if (!rule.accepts(on_host(entry))) {
        return rule.refuse(op, on_host(entry));
      }
    }
    return true;
  }

  [[nodiscard]] bool upload(const char* op) {
    const isize size = tensor().axes.size();
    if (!tensor().is_on_host || size <= index_reader::most_held || uploaded_.data() != nullptr) {
      return true;
    }
    bool fine = uploaded_.allocate(op, size, size_of<isize>);
    for (isize first = 0; fine && first < size; first += upload_kernel::capacity) {
      const isize count = std::min(upload_kernel::capacity, size - first);
      upload_kernel part{uploaded_.data<isize>() + first, {}};
      for (isize i = 0; i < count; ++i) {
        part.numbers[i] = on_host(first + i);
      }
      fine = launch(count, part);
    }
    return fine;
  }

  /// The layout in which `reader` has the indices.
  layout axes() const { return tensor().is_on_host ? dense(tensor().axes) : tensor().axes; }

  index_reader reader() const {
    if (!tensor().is_on_host) {
      return {
          tensor().data, static_cast<int>(tensor().item_size), index_->read.is_signed, rule_, {}};
    }
    index_reader list{uploaded_.data(), sizeof(isize), true, rule_, {}};
    for (isize entry = 0; list.data == nullptr && entry < tensor().axes.size(); ++entry) {
      list.held[entry] = on_host(entry);
    }
    return list;
  }

private:
  const device_tensor& tensor() const { return index_->tensor; }

  integer on_host(isize entry) const {
    return index_->as_given(tensor().data +
                            entry * broadcast_stride(tensor().axes, 0, 1) * tensor().item_size);
  }

  const Input* index_ = nullptr;
  index_rule rule_{};
  device_buffer uploaded_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
