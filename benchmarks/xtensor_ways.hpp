#pragma once

// The main workloads in idiomatic xtensor, on adaptors of the same dense memory.

#if __has_include(<xtensor/xrandom.hpp>)
#include <xtensor/xindex_view.hpp>
#include <xtensor/xnoalias.hpp>
#include <xtensor/xrandom.hpp>
#else
#include <xtensor/core/xnoalias.hpp>
#include <xtensor/generators/xrandom.hpp>
#include <xtensor/views/xindex_view.hpp>
#endif

#include "workload.hpp"

namespace bench {

/// The dense tensor's elements with a rank known at compile time, at which xtensor is fastest.
template <class T, class... Extent>
auto adapted(const view<T>& x, Extent... extents) {
  return xt::adapt(x.data(), static_cast<std::size_t>(x.size()), xt::no_ownership(),
                   std::array{static_cast<std::size_t>(extents)...});
}

template <class T>
void xtensor_filter(workload& w, const view<T>& x, const view<bool>& mask, const view<T>& value) {
  w.ways["xtensor"] = [=] {
    auto flat = adapted(x, x.size());
    xt::noalias(xt::filter(flat, adapted(mask, x.size()))) = adapted(value, value.size());
  };
}

inline std::vector<std::int64_t> listed(const view<std::int64_t>& index) {
  return {index.data(), index.data() + index.size()};
}

template <class T>
void xtensor_lognormal(workload& w, const view<T>& x) {
  w.ways["xtensor"] = [x] {
    auto flat = adapted(x, x.size());
    xt::noalias(flat) =
        xt::random::lognormal<T>(flat.shape(), static_cast<T>(-1.2), static_cast<T>(1.2));
  };
}

} // namespace bench
