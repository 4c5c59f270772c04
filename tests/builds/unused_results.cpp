// Each marked statement does nothing, and must draw a warning. No other may.

#include <strew/strew.hpp>

// NOLINTBEGIN(clang-diagnostic-unused-result)
void discard_results(xt::xarray<float>& x, const xt::xarray<bool>& mask, strew::generator& gen) {
  const auto where = strew::at(0);
  const auto out = strew::into(x);
  strew::masked_fill(x, mask, 0);             // unused
  strew::masked_scatter(x, mask, x);          // unused
  strew::masked_select(x, mask);              // unused
  strew::slice_scatter(x, 0, {});             // unused
  strew::slice_scatter(x, 0, {}, {}, {}, {}); // unused
  strew::select_scatter(x, 0, 0, 0);          // unused
  strew::diagonal_scatter(x, 0);              // unused
  strew::index_fill(x, {0}, 0, 0);            // unused
  strew::index_copy(x, {0}, 0, 0);            // unused
  strew::index_add(x, {0}, 0, 0);             // unused
  strew::index_reduce(x, {0}, 0, 0, {});      // unused
  strew::index_select(x, {0});                // unused
  strew::index_get(x, where);                 // unused
  strew::index_put(x, where, 0);              // unused
  strew::index_put(x, where, 0, {});          // unused
  strew::take_along_axis(x, {0}, 0);          // unused
  strew::put_along_axis(x, {0}, 0, 0);        // unused
  strew::put_along_axis(x, {0}, 0, 0, {});    // unused
  strew::tensor_scatter(x, x, {0});           // unused
  strew::argtopk(x, 1);                       // unused
  strew::nonzero(x);                          // unused
  strew::count_nonzero(x);                    // unused
  strew::index_fill_grad(x, {0}, 0);          // unused
  strew::dropout(x, 0.5);                     // unused
  strew::bernoulli(x);                        // unused
  strew::normal(x, 1);                        // unused
  strew::log_normal(x, 1);                    // unused
  strew::truncated_normal(x, 1, 0, 1);        // unused
  strew::uniform(x, 1);                       // unused
  strew::exponential(x);                      // unused
  strew::gamma(x, 1);                         // unused
  strew::beta(x, 1);                          // unused
  strew::dirichlet(x);                        // unused
  strew::categorical(x);                      // unused
  strew::categorical(x, {}, gen);             // unused
  strew::softmax(x);                          // unused
  strew::bits(std::array{1}, 1);              // unused
  strew::poisson(x);                          // unused
  strew::binomial(1, x);                      // unused
  strew::randint(0, 1, {1});                  // unused
  strew::randperm(1);                         // unused
  strew::multinomial(x, 1, true);             // unused
  strew::borrow(x);                           // unused
  strew::borrow(x.data(), {1});               // unused
  strew::slice(x, {});                        // unused
  strew::select(x, 0, 0);                     // unused
  strew::diagonal(x);                         // unused
  strew::permute(x, {0});                     // unused
  strew::reshape(x, {1});                     // unused
  strew::unsqueeze(x, 0);                     // unused
  strew::broadcast_to(x, {1});                // unused
  strew::shard(gen, {1}, {0});                // unused
  gen.derive(1);                              // unused
  strew::masked_fill_(x, mask, 0);
  strew::masked_fill(out, x, mask, 0);
  strew::index_select(out, x, {0});
  strew::normal_(x, gen);
}
// NOLINTEND(clang-diagnostic-unused-result)
