#pragma once

// The positions that an index lists, checked, for kernels to read. A list from the host is checked
// there, and travels in the arguments of kernels, so that a graph keeps a copy of it.

#include "strew/cuda/kernels/source.hpp"
#include "strew/cuda/loops/upload.hpp"
#include "strew/cuda/loops/verify.hpp"
#include "strew/engine/listing.hpp"

namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu {

/// Kernels read an index of any size, and need only know this.
struct index_type {
  bool is_signed;
};

auto kernel_in_slot(gpu_kernels, index_slot) -> index_type;

template <class Index>
  requires(sizeof(Index) <= 8)
auto choose_kernel(reading<void> /*from*/, reads_indices<Index> /*key*/) {
  return index_type{std::is_signed_v<Index>};
}

class index_reader {
public:
  static constexpr isize most_held = 8;

  index_reader() = default;

  /// Without `data`, it reads `held`.
  index_reader(const std::byte* data, isize item_size, bool is_signed, const index_rule& rule)
      : size(static_cast<int>(item_size)), data_(data), is_signed_(is_signed),
        usual_size_(data != nullptr && (size == 8 || is_signed) ? size : 0), wrap_(rule.wrap()),
        least_(is_signed ? rule.least() : 0), greatest_(rule.greatest()) {}

  /// As the user wrote it.
  STREW_ANYWHERE integer given(isize offset) const {
    const isize index = load(offset);
    return is_signed_ ? integer(index) : integer(static_cast<std::uint64_t>(index));
  }

  STREW_ANYWHERE bool is_accepted(isize offset) const {
    const isize index = load(offset);
    return least_ <= index && wrapped_index(index, wrap_) <= greatest_;
  }

  /// Negative if the index is skipped.
  STREW_ANYWHERE isize position(isize offset) const { return wrapped_index(load(offset), wrap_); }

  /// The same for `count` indices, whose loads do not wait for each other. The rest are skipped.
  template <int Lanes>
  STREW_ANYWHERE void read(isize offset, isize step, int count, isize (&positions)[Lanes]) const {
    const auto load_all = [&](const auto& load_one) {
      STREW_OVER_REGISTERS
      for (int lane = 0; lane < Lanes; ++lane) {
        positions[lane] = lane < count ? load_one(offset + lane * step) : isize_min;
      }
    };
    if (usual_size_ == 8) {
      load_all([&](isize at) { return load_usual<std::int64_t>(at); });
    } else if (usual_size_ == 4) {
      load_all([&](isize at) { return load_usual<std::int32_t>(at); });
    } else {
      load_all([&](isize at) { return load_other(at); });
    }
    STREW_OVER_REGISTERS
    for (isize& position : positions) {
      position = wrapped_index(position, wrap_);
    }
  }

  int size = 0;
  isize held[most_held] = {};

private:
  /// An unsigned index of 2^63 or more comes out negative, and so is not accepted.
  STREW_ANYWHERE isize load(isize offset) const {
    if (usual_size_ == 8) {
      return load_usual<std::int64_t>(offset);
    }
    return usual_size_ == 4 ? load_usual<std::int32_t>(offset) : load_other(offset);
  }

  template <class Index>
  STREW_ANYWHERE isize load_usual(isize offset) const {
    return __builtin_bit_cast(Index,
                              *reinterpret_cast<const chunk<sizeof(Index)>*>(data_ + offset));
  }

  STREW_ANYWHERE isize load_other(isize offset) const {
    if (data_ == nullptr) {
      return held[offset >> 3];
    }
    return load_integer(data_ + offset, size, is_signed_);
  }

  const std::byte* data_ = nullptr;
  bool is_signed_ = false;
  int usual_size_ = 0; // 0 if the bits do not serve as a signed integer in device memory
  isize wrap_ = 0;
  isize least_ = 0;
  isize greatest_ = 0;
};

struct index_check {
  STREW_ANYWHERE bool is_bad(isize at) const { return !list.is_accepted(places.at(at).of[0]); }
  STREW_ANYWHERE void record(isize at, std::byte* found) const {
    chunk_of(list.given(places.at(at).of[0])).store(found);
  }

  index_reader list;
  offset_map<1> places;
};

struct index_facts {
  void report(const std::byte* found) const { rule.refuse(op, load_element<integer>(found)); }

  const char* op;
  index_rule rule;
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

  void ask(device_scratch& scratch) {
    const isize size = tensor().axes.size();
    uploaded_ = scratch.ask(tensor().is_on_host && size > index_reader::most_held ? size : 0,
                            size_of<isize>);
  }

  [[nodiscard]] bool upload() const {
    return uploaded_.is_empty() ||
           upload_numbers(uploaded_.data<isize>(), tensor().axes.size(),
                          [&](isize entry) { return isize{on_host(entry)}; });
  }

  /// The layout in which `reader` has the indices.
  layout axes() const { return tensor().is_on_host ? dense(tensor().axes) : tensor().axes; }

  index_reader reader() const {
    if (!tensor().is_on_host) {
      return {tensor().data, tensor().item_size, index_->read.is_signed, rule_};
    }
    index_reader list(uploaded_.data(), size_of<isize>, true, rule_);
    for (isize entry = 0; uploaded_.data() == nullptr && entry < tensor().axes.size(); ++entry) {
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
  scratch_part uploaded_;
};

} // namespace strew::inline STREW_RELEASE::detail::inline STREW_BUILD::gpu
