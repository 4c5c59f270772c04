#pragma once

// The indexed ops.

#include "strew/engine/driver.hpp"

namespace strew::inline STREW_RELEASE::detail {

template <class K, class Loops>
bool engine<K, Loops>::gather(op_call<K>& call, const indexing<K>& where,
                              typename K::indexed kernel) {
  listing listed(call.x.axes, static_cast<int>(where.indices.size()), where.mode);
  return check_listing(call, where, nullptr, listed) &&
         drive<Loops>(call,
                      indexed_job<K>(call, where, listed, nullptr, reduction::assign, kernel));
}

/// For a kernel that combines each term into its element.
template <class K, class Loops>
bool engine<K, Loops>::scatter(op_call<K>& call, const indexing<K>& where, input<K>&& value,
                               reduction reduce, typename K::indexed kernel) {
  listing listed(call.x.axes, static_cast<int>(where.indices.size()), where.mode);
  return check_listing(call, where, &value, listed) &&
         drive<Loops>(call, indexed_job<K>(call, where, listed, &value, reduce, kernel));
}

template <class K, class Loops>
bool engine<K, Loops>::scatter_combining(op_call<K>& call, const indexing<K>& where,
                                         input<K>&& value, const combination<K>& combine) {
  if (combine.direct != nullptr) {
    return scatter(call, where, std::move(value), combine.reduce, combine.direct);
  }
  listing listed(call.x.axes, static_cast<int>(where.indices.size()), where.mode);
  return check_listing(call, where, &value, listed) &&
         drive<Loops>(call, tally_job<K>{{call, where, listed, &value, combine.reduce, {}},
                                         combine.include_self,
                                         combine.tally});
}

} // namespace strew::inline STREW_RELEASE::detail
