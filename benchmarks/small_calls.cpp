// Repeats one small call, for small_calls.py to count its instructions.
//
// usage: strew_small_calls [name repeats]. Without arguments, it lists the names.

#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <strew/base.hpp>

int main(int argc, char** argv) {
  std::vector<float> memory(8 * 24);
  std::vector<float> numbers(3 * 24, 1);
  std::vector<std::uint8_t> flags(24);
  std::vector<std::int64_t> positions(3 * 24);
  std::int64_t drawn = 0;
  strew::generator gen{1};
  strew::bernoulli_(flags, gen);
  strew::randint_(positions, 0, 8, gen);

  const auto table = strew::borrow(memory.data(), {8, 24});
  const auto x = strew::borrow(memory.data(), {2, 12});
  const auto mask = strew::borrow(flags.data(), {2, 12});
  const auto value = strew::borrow(numbers.data(), {24});
  const auto rows = strew::borrow(numbers.data(), {3, 24});
  const auto three = strew::borrow(positions.data(), {3});
  const auto i = strew::borrow(positions.data(), {24});
  const auto j = strew::borrow(positions.data() + 24, {24});
  const auto number = strew::borrow(&drawn, {1});

  const std::map<std::string, std::function<void()>> calls{
      {"masked_fill_", [&] { strew::masked_fill_(x, mask, 7); }},
      {"masked_scatter_", [&] { strew::masked_scatter_(x, mask, value); }},
      {"index_fill_", [&] { strew::index_fill_(table, three, 0, 7); }},
      {"index_select", [&] { strew::index_select(strew::into(rows), table, three); }},
      {"index_put_", [&] { strew::index_put_(table, strew::at(i, j), value); }},
      {"slice_scatter_", [&] { strew::slice_scatter_(table, rows, {.start = 2, .stop = 5}); }},
      {"bernoulli_", [&] { strew::bernoulli_(x, 0.3, gen); }},
      {"randint_", [&] { strew::randint_(number, 0, 50257, gen); }},
  };
  if (argc < 3) {
    for (const auto& call : calls) {
      std::puts(call.first.c_str());
    }
    return 0;
  }
  const std::function<void()>& call = calls.at(argv[1]);
  for (int left = std::stoi(argv[2]); left > 0; --left) {
    call();
  }
}
