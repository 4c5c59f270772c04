#include <tuple>

#include <strew/strew.hpp>

bool fill_pixel(int index);
float first_default_sample();

int main() {
  strew::seed(3);
  if (!fill_pixel(1) ||
      first_default_sample() != strew::normal(0, 1, {1}, strew::generator{3})(0)) {
    return 1;
  }
  try {
    std::ignore = strew::bernoulli(2, {1});
    return 1;
  } catch (const std::invalid_argument&) {
    const strew::error_scope errors;
    return !fill_pixel(2) && errors.kind() == strew::error_kind::out_of_range ? 0 : 1;
  }
}
