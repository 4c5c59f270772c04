#pragma once

// The positions that an index lists, checked, for kernels to read. A list from the host is checked
// there, and travels in the arguments of kernels, so that a graph keeps a copy of it.

#include "strew/cuda/kernels/piece.hpp"
#include "strew/cuda/loops/verify.hpp"
#include "strew/engine/engine.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

struct index_reader {
  static constexpr isize most_held = 8;

  STREW_ANYWHERE integer given(isize entry) const {
    if (data == nullptr) {
      return held[entry];
    }
    const std::byte* at = data + entry * step;
    switch (size) {
    case 1: return either<std::int8_t, std::uint8_t>(at);
    case 2: return either<std::int16_t, std::uint16_t>(at);
    case 4: return either<std::int32_t, std::uint32_t>(at);
    default: return either<std::int64_t, std::uint64_t>(at);
    }
  }

  STREW_ANYWHERE isize position(isize entry) const { return wrapped_index(given(entry), length); }

  // As a check:
  STREW_ANYWHERE bool is_bad(isize entry) const { return !is_in_range(given(entry), length); }
  STREW_ANYWHERE void record(isize entry, std::byte* found) const {
    chunk_of(given(entry)).store(found);
  }

  template <class Signed, class Unsigned>
  STREW_ANYWHERE integer either(const std::byte* at) const {
    const Unsigned bits = *reinterpret_cast<const Unsigned*>(at);
    return is_signed ? integer(static_cast<Signed>(bits)) : integer(bits);
  }

  const std::byte* data; // null if the list is `held`
  isize step;
  int size;
  bool is_signed;
  isize length;
  isize held[most_held];
};

struct index_facts {
  void report(const std::byte* found) const {
    static_cast<void>(check_index(op, load_element<integer>(found), axis, length));
  }

  const char* op;
  int axis;
  isize length;
};

struct upload_kernel {
  static constexpr isize capacity = 496;

  STREW_ANYWHERE void operator()(isize thread) const { to[thread] = numbers[thread]; }

  isize* to;
  isize numbers[capacity];
};

template <std::same_as<index_input> Input>
class index_list {
public:
  /// `indices` has rank 0 or 1, and may be pointed at a copy of itself later.
  index_list(const Input& indices, isize length)
      : indices_(indices), tensor_(indices.tensor), size_(tensor_.axes.size()), length_(length) {}

  isize size() const { return size_; }

  [[nodiscard]] bool check(const char* op, int axis) const {
    const isize distinct = distinct_size(tensor_.axes);
    if (!tensor_.is_on_host) {
      return verify(op, distinct, reader(), index_facts{op, axis, length_});
    }
    for (isize entry = 0; entry < distinct; ++entry) {
      if (!check_index(op, on_host(entry), axis, length_)) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool upload(const char* op) {
    if (!tensor_.is_on_host || size_ <= index_reader::most_held) {
      return true;
    }
    bool fine = uploaded_.allocate(op, size_, size_of<isize>);
    for (isize first = 0; fine && first < size_; first += upload_kernel::capacity) {
      const isize count = std::min(upload_kernel::capacity, size_ - first);
      upload_kernel part{uploaded_.data<isize>() + first, {}};
      for (isize i = 0; i < count; ++i) {
        part.numbers[i] = on_host(first + i);
      }
      fine = launch(count, part);
    }
    return fine;
  }

  index_reader reader() const {
    if (!tensor_.is_on_host) {
      const bool is_signed = indices_.read.template as<bool (*)()>()();
      return {tensor_.data, step(), static_cast<int>(tensor_.item_size), is_signed, length_, {}};
    }
    index_reader list{uploaded_.data(), size_of<isize>, sizeof(isize), true, length_, {}};
    for (isize entry = 0; list.data == nullptr && entry < size_; ++entry) {
      list.held[entry] = on_host(entry);
    }
    return list;
  }

private:
  isize step() const { return size_ > 1 ? tensor_.axes.strides[0] * tensor_.item_size : 0; }
  integer on_host(isize entry) const { return indices_.as_given(tensor_.data + entry * step()); }

  const Input& indices_;
  const operand& tensor_;
  isize size_;
  isize length_;
  device_buffer uploaded_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
