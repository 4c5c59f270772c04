// Reads lines of `distribution type seed stream position count first second`, the last two being
// parameters. For each, prints one line with the samples as hexadecimal floats, which are exact.

#include <cstdint>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include <strew/strew.hpp>
#include <xtl/xhalf_float.hpp>

namespace {

struct request {
  std::string distribution;
  std::string type;
  std::uint64_t seed = 0;
  std::uint32_t stream = 0;
  std::uint64_t position = 0;
  std::size_t count = 0;
  double first = 0;
  double second = 0;
};

std::istream& operator>>(std::istream& in, request& r) {
  return in >> r.distribution >> r.type >> r.seed >> r.stream >> r.position >> r.count >> r.first >>
         r.second;
}

template <class T>
void print_samples(const request& r) {
  strew::generator gen{r.seed, r.stream};
  gen.discard(r.position);
  std::vector<T> samples(r.count);
  if (r.distribution == "bernoulli") {
    strew::bernoulli_(samples, r.first, gen);
  } else if (r.distribution == "normal") {
    strew::normal_(samples, r.first, r.second, gen);
  } else if (r.distribution == "log_normal") {
    strew::log_normal_(samples, r.first, r.second, gen);
  } else if (r.distribution == "uniform") {
    strew::uniform_(samples, r.first, r.second, gen);
  } else {
    throw std::invalid_argument("unknown distribution " + r.distribution);
  }
  for (const T sample : samples) {
    std::cout << std::hexfloat << static_cast<double>(sample) << ' ';
  }
  std::cout << '\n';
}

} // namespace

int main() {
  const std::map<std::string, void (*)(const request&)> printers{
      {"half", print_samples<xtl::half_float>},
      {"bfloat16", print_samples<strew::bfloat16>},
      {"float", print_samples<float>},
      {"double", print_samples<double>}};
  for (request next; std::cin >> next;) {
    printers.at(next.type)(next);
  }
  return std::cin.eof() ? 0 : 1;
}
