#pragma once

// The indexed ops.

#include "strew/engine/driver.hpp"
#include "strew/engine/listing.hpp"

namespace strew::inline STREW_RELEASE::detail {

/// Which side of an indexed op the indices address.
enum class indexed_move {
  gather,  // the source
  scatter, // the destination
};

struct indexed_slot {};
struct tally_slot {};

template <std::size_t Size, indexed_move Move>
struct moves_indexed : kernel_key<indexed_slot, usual_size<Size>> {};

/// Combines each term into its element.
template <class T, reduction Reduce>
struct reduces : kernel_key<indexed_slot, usual_type<T>> {};

/// Combines all the terms of an element first, and then writes it.
template <class T, reduction Reduce>
struct tallies : kernel_key<tally_slot, usual_type<T>> {};

/// How a scatter with options combines its terms. It has one of the two kernels.
template <class K>
struct combination {
  reduction reduce;
  bool include_self;
  kernel_in<K, indexed_slot> direct;
  kernel_in<K, tally_slot> tally;
};

inline namespace STREW_BUILD {

/// Moves elements between `x` and the listed tensor. `source` is the value, or for a gather `x`.
template <class K>
struct indexed_job : job<K, max_rank + 1> {
  static constexpr job_traits traits{.converts_source = true, .reads_some = true};

  indexed_job(op_call<K>& call, const indexing<K>& where, const listing& shapes, input<K>* value,
              reduction combines, kernel_in<K, indexed_slot> chosen)
      : job<K, max_rank + 1>(value == nullptr ? &shapes.shape : &call.x.axes, value != nullptr),
        gathers(value == nullptr), reduce(combines), listed(shapes), indices(where.indices.data()),
        source(gathers ? call.x : *value), addressed(gathers ? call.x : call.out), kernel(chosen) {
    this->add(source);
    for (const index_input<K>& index : where.indices) {
      this->add(index.tensor);
    }
  }

  used_elements<K> used() const { return {listed.shape, nullptr, nullptr, this}; }

  bool gathers;
  reduction reduce;
  const listing& listed;
  const index_input<K>* indices;
  input<K>& source;
  /// What the indices address: the result, or for a gather `source`.
  const typed_operand<K>& addressed;
  kernel_in<K, indexed_slot> kernel;
};

// A device may give these loops of their own, so that a file compiles only what its calls can
// reach.

/// The value is one element.
template <class K>
struct filling_job : indexed_job<K> {
  using indexed_job<K>::indexed_job;
};

/// An entry's position may have to be worked out from several numbers.
template <class K>
struct joining_job : indexed_job<K> {
  using indexed_job<K>::indexed_job;
};

template <class K, index_form Form>
using job_in_form = std::conditional_t<
    Form == index_form::filled_slices, filling_job<K>,
    std::conditional_t<Form == index_form::leading || Form == index_form::windows, joining_job<K>,
                       indexed_job<K>>>;

/// A scatter that combines all the terms of an element before it writes it.
template <class K>
struct tally_job : indexed_job<K> {
  bool include_self;
  const kernel_in<K, tally_slot>& kernels;
};

} // namespace STREW_BUILD

template <index_form Form>
struct gathers_listed {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(op_call<K>& call, const indexing<K>& where, kernel_in<K, indexed_slot> kernel) {
    listing listed(call.x.axes, static_cast<int>(where.indices.size()), where.mode);
    return check_listing<Form>(call, where, nullptr, listed) &&
           drive<Loops>(
               call, job_in_form<K, Form>(call, where, listed, nullptr, reduction::assign, kernel));
  }
};

/// For a kernel that combines each term into its element.
template <index_form Form>
struct scatters_listed {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(op_call<K>& call, const indexing<K>& where, input<K>&& value, reduction reduce,
                  kernel_in<K, indexed_slot> kernel) {
    listing listed(call.x.axes, static_cast<int>(where.indices.size()), where.mode);
    return check_listing<Form>(call, where, &value, listed) &&
           drive<Loops>(call, job_in_form<K, Form>(call, where, listed, &value, reduce, kernel));
  }
};

template <index_form Form>
struct combines_listed {
  template <class Loops, class K = typename Loops::kernels>
  static bool run(op_call<K>& call, const indexing<K>& where, input<K>&& value,
                  const combination<K>& combine) {
    if (combine.direct != nullptr) {
      return scatters_listed<Form>::template run<Loops>(call, where, std::move(value),
                                                        combine.reduce, combine.direct);
    }
    listing listed(call.x.axes, static_cast<int>(where.indices.size()), where.mode);
    return check_listing<Form>(call, where, &value, listed) &&
           drive<Loops>(call, tally_job<K>{{call, where, listed, &value, combine.reduce, {}},
                                           combine.include_self,
                                           combine.tally});
  }
};

} // namespace strew::inline STREW_RELEASE::detail
