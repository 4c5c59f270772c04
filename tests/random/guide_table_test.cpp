#include "support/common.hpp"

namespace testing {
namespace {

TEST_CASE_TEMPLATE("many draws from one row are those that its tree gives one by one", W, float,
                   double) {
  for (const std::int64_t length : {1, 17, 300, 70000}) {
    for (const double mean : {0.0, sizeof(W) == 8 ? -700.0 : -90.0}) {
      const xt::xarray<W> weights =
          strew::dropout(strew::log_normal<W>(mean, 3, {2, length}, strew::generator{1}),
                         length > 100 ? 0.3 : 0, strew::generator{2}) +
          std::numeric_limits<W>::denorm_min() * (length < 100 ? 1 : 0);
      const std::int64_t count = std::max<std::int64_t>(length, 500);
      const auto many = strew::multinomial(weights, count, true, strew::generator{3});

      // Too few at a time for a guide table.
      const std::int64_t few = std::max<std::int64_t>(length / 17, 50);
      strew::generator gen{3};
      for (std::int64_t row = 0; row < 2; ++row) {
        for (std::int64_t done = 0; done < count; done += few) {
          const auto part = strew::multinomial(strew::select(weights, 0, row),
                                               std::min(few, count - done), true, gen);
          REQUIRE(std::equal(part.begin(), part.end(), many.data() + row * count + done));
        }
      }
    }
  }
}

} // namespace
} // namespace testing
