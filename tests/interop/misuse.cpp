// With MISUSE defined, each marked line gives one error, which has the words of its comment.

#include <tuple>

#include <experimental/mdspan>
#include <unsupported/Eigen/CXX11/Tensor>

#include <strew/interop/dlpack.hpp>
#include <strew/interop/eigen.hpp>
#include <strew/interop/mdspan.hpp>
#include <strew/strew.hpp>

namespace md = std::experimental;
using line = md::dextents<int, 1>;

struct doubled : md::default_accessor<float> {
  using reference = float;
  static float access(const float* data, std::size_t i) { return 2 * data[i]; }
};

struct layout_irregular {
  template <class Extents>
  struct mapping : md::layout_right::mapping<Extents> {
    static constexpr bool is_always_strided() { return false; }
  };
};

#ifdef MISUSE
void misuse(Eigen::MatrixXf& m, Eigen::VectorXf& v, Eigen::Tensor<float, 2>& t, const DLTensor& dl,
            md::mdspan<float, line, md::layout_right, doubled> scaled,
            md::mdspan<float, line, layout_irregular> irregular) {
  const auto assign = [](auto&& x, const auto& value) {
    strew::slice_scatter_(std::forward<decltype(x)>(x), value, {.axis = 0});
  };
  const std::vector<int> rows{2, 0, 1};
  assign(v.reverse(), 1);                       // error: destination has no strided memory
  assign(m(rows, Eigen::seq(0, 4, 2)), 1);      // error: destination has no strided memory
  assign(m(rows, rows).diagonal(), 1);          // error: destination has no strided memory
  assign(t.chip(0, 0), 1);                      // error: destination has no strided memory
  assign(Eigen::MatrixXf(2, 2), 1);             // error: temporary that owns its data
  assign(std::as_const(m).row(0), 1);           // error: destination is const
  assign(v, scaled);                            // error: accessor is not a plain pointer
  assign(v, irregular);                         // error: layout is not strided
  std::ignore = strew::borrow<long double>(dl); // error: DLPack has no code
}
#endif
