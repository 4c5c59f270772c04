// Reads lines of `op type seed stream position count parameters...`. For each, prints one line with
// the `count` results: integers in decimal, and others as hexadecimal floats, which are exact.
// An op that ends in `_each` has `count` values for each parameter, one parameter after the other.

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>
#include <sys/wait.h>
#include <type_traits>
#include <unistd.h>
#include <vector>

#include <strew/strew.hpp>
#include <xtl/xhalf_float.hpp>

namespace {

template <class T>
T take() {
  T value{};
  std::cin >> value;
  return value;
}

// A stream reads neither inf nor nan.
template <>
double take<double>() {
  return std::strtod(take<std::string>().c_str(), nullptr);
}

template <class T>
std::vector<T> take_values(std::size_t count) {
  std::vector<T> values(count);
  for (T& value : values) {
    if constexpr (std::is_integral_v<T>) {
      value = take<T>();
    } else {
      value = static_cast<T>(take<double>());
    }
  }
  return values;
}

template <class Shown, class T>
void print_as(const std::vector<T>& values) {
  for (const T value : values) {
    std::cout << static_cast<Shown>(value) << ' ';
  }
}

// Parameters: rows, columns, replacement, and then the weights.
template <class T>
void print_categories(std::size_t count, strew::generator& gen) {
  const auto rows = take<std::int64_t>();
  const auto columns = take<std::int64_t>();
  const auto replacement = take<bool>();
  const auto draws = static_cast<std::int64_t>(count) / rows;
  const auto weights = take_values<T>(static_cast<std::size_t>(rows * columns));
  std::vector<std::int64_t> drawn(count);
  strew::multinomial(strew::into(strew::borrow(drawn.data(), {rows, draws})),
                     strew::borrow(weights.data(), {rows, columns}), draws, replacement, gen);
  print_as<std::int64_t>(drawn);
}

// Only some element types draw counts here, since each adds to the compile time.
template <class T>
constexpr bool draws_counts = std::is_floating_point_v<T> || std::is_same_v<T, std::uint8_t> ||
                              std::is_same_v<T, std::int32_t> || std::is_same_v<T, std::int64_t>;

// Returns whether the op is one that draws counts.
template <class T>
bool draw_counts(const std::string& op, std::vector<T>& x, strew::generator& gen) {
  if constexpr (draws_counts<T>) {
    if (op == "poisson") {
      strew::poisson_(x, take<double>(), gen);
    } else if (op == "poisson_each") {
      strew::poisson_(x, take_values<double>(x.size()), gen);
    } else if (op == "binomial") {
      const auto trials = take<std::int64_t>();
      strew::binomial_(x, trials, take<double>(), gen);
    } else if (op == "binomial_each") {
      const auto trials = take_values<std::int64_t>(x.size());
      strew::binomial_(x, trials, take_values<double>(x.size()), gen);
    } else {
      return false;
    }
  }
  return draws_counts<T>;
}

// Beta, Dirichlet and the ops on logits take long to compile, so one 16-bit type stands for both.
template <class T>
constexpr bool draws_shares = !std::is_same_v<T, xtl::half_float>;

// Returns whether the op is beta or Dirichlet. The first parameter of Dirichlet is the rows.
template <class T>
bool draw_shares(const std::string& op, std::vector<T>& x, strew::generator& gen) {
  if constexpr (draws_shares<T>) {
    if (op == "beta") {
      const auto p = take_values<double>(2);
      strew::beta_(x, p[0], p[1], gen);
    } else if (op == "beta_each") {
      const auto a = take_values<double>(x.size());
      strew::beta_(x, a, take_values<double>(x.size()), gen);
    } else if (op == "dirichlet" || op == "dirichlet_each") {
      const auto rows = take<std::int64_t>();
      const auto columns = static_cast<std::int64_t>(x.size()) / rows;
      const auto table = strew::borrow(x.data(), {rows, columns});
      if (op == "dirichlet") {
        strew::dirichlet_(table, take<double>(), gen);
      } else {
        const auto concentration = take_values<double>(x.size());
        strew::dirichlet_(table, strew::borrow(concentration.data(), {rows, columns}), gen);
      }
    } else {
      return false;
    }
  }
  return draws_shares<T>;
}

// Parameters: rows, columns, the four options, and then the logits. `categorical` is called until
// it has drawn `count` tokens, so that a long row is read only once.
template <class T>
void print_from_logits(const std::string& op, std::size_t count, strew::generator& gen) {
  const auto rows = take<std::int64_t>();
  const auto columns = take<std::int64_t>();
  const strew::sampling_options options{.temperature = take<double>(),
                                        .top_k = take<std::int64_t>(),
                                        .top_p = take<double>(),
                                        .min_p = take<double>()};
  auto values = take_values<T>(static_cast<std::size_t>(rows * columns));
  const auto logits = strew::borrow(values.data(), {rows, columns});
  if (op == "softmax") {
    strew::softmax_(logits, options);
    return print_as<double>(values);
  }
  std::vector<std::int64_t> tokens(static_cast<std::size_t>(rows));
  for (std::size_t drawn = 0; drawn < count; drawn += tokens.size()) {
    strew::categorical(strew::into(tokens), logits, options, gen);
    print_as<std::int64_t>(tokens);
  }
}

template <class T>
void print_reals(const std::string& op, std::size_t count, strew::generator& gen) {
  if (op == "multinomial") {
    return print_categories<T>(count, gen);
  }
  if constexpr (draws_shares<T>) {
    if (op == "categorical" || op == "softmax") {
      return print_from_logits<T>(op, count, gen);
    }
  }
  std::vector<T> x(count);
  if (op == "bernoulli") {
    strew::bernoulli_(x, take<double>(), gen);
  } else if (op == "normal") {
    const auto p = take_values<double>(2);
    strew::normal_(x, p[0], p[1], gen);
  } else if (op == "log_normal") {
    const auto p = take_values<double>(2);
    strew::log_normal_(x, p[0], p[1], gen);
  } else if (op == "uniform") {
    const auto p = take_values<double>(2);
    strew::uniform_(x, p[0], p[1], gen);
  } else if (op == "exponential") {
    strew::exponential_(x, take<double>(), gen);
  } else if (op == "truncated_normal") {
    const auto p = take_values<double>(4);
    strew::truncated_normal_(x, p[0], p[1], p[2], p[3], gen);
  } else if (op == "gamma") {
    const auto p = take_values<double>(2);
    strew::gamma_(x, p[0], p[1], gen);
  } else if (op == "gamma_each") {
    const auto concentration = take_values<double>(count);
    strew::gamma_(x, concentration, take_values<double>(count), gen);
  } else if (op == "dropout") {
    const auto p = take<double>();
    x = take_values<T>(count);
    strew::dropout_(x, p, gen);
  } else if (op == "normal_tile") { // The tile's shape, the global shape, and the tile's corner.
    const auto p = take_values<std::int64_t>(6);
    strew::normal_(strew::borrow(x.data(), {p[0], p[1]}), 0.0, 1.0,
                   strew::shard(gen, {p[2], p[3]}, {p[4], p[5]}));
  } else if (!draw_counts(op, x, gen) && !draw_shares(op, x, gen)) {
    throw std::invalid_argument("unknown op " + op);
  }
  print_as<double>(x);
}

template <class T>
void print_integers(const std::string& op, std::size_t count, strew::generator& gen) {
  using wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  std::vector<T> x(count);
  if (op == "randint") {
    const auto p = take_values<wide>(2);
    strew::randint_(x, p[0], p[1], gen);
  } else if (op == "randint_each") {
    const auto low = take_values<wide>(count);
    strew::randint_(x, low, take_values<wide>(count), gen);
  } else if (op == "randperm") {
    strew::randperm_(x, gen);
  } else if (!draw_counts(op, x, gen)) {
    throw std::invalid_argument("unknown op " + op);
  }
  print_as<wide>(x);
}

void print_state(const strew::generator& gen) {
  std::cout << gen.seed() << ' ' << gen.stream() << ' ' << gen.position();
}

/// Forks children until the one with this number, which prints its default generator.
void print_from_child(int number) {
  std::cout.flush();
  for (int child = 0; child <= number; ++child) {
    if (fork() == 0) {
      if (child == number) {
        print_state(strew::default_state());
        std::cout.flush();
      }
      _exit(0);
    }
    wait(nullptr);
  }
}

void print_from_generator(const std::string& op, std::size_t count, strew::generator& gen) {
  if (op == "bit_generator") {
    strew::bit_generator bits{gen};
    for (std::size_t n = 0; n < count; ++n) {
      std::cout << bits() << ' ';
    }
  } else if (op == "derive") {
    print_state(gen.derive(take<std::uint64_t>()));
  } else if (op == "derive_signed") {
    print_state(gen.derive(take<int>()));
  } else if (op == "unseeded") {
    strew::seed(gen);
    print_state(std::vector<strew::generator>(take<std::size_t>() + 1).back());
  } else if (op == "forked") {
    strew::seed(gen);
    print_from_child(take<int>());
  } else if (op == "text") {
    std::cout << gen;
  } else {
    throw std::invalid_argument("unknown op " + op);
  }
}

} // namespace

int main() {
  const std::map<std::string, void (*)(const std::string&, std::size_t, strew::generator&)>
      printers{{"half", print_reals<xtl::half_float>},  {"bfloat16", print_reals<strew::bfloat16>},
               {"float", print_reals<float>},           {"double", print_reals<double>},
               {"int8", print_integers<std::int8_t>},   {"uint8", print_integers<std::uint8_t>},
               {"int16", print_integers<std::int16_t>}, {"uint16", print_integers<std::uint16_t>},
               {"int32", print_integers<std::int32_t>}, {"uint32", print_integers<std::uint32_t>},
               {"int64", print_integers<std::int64_t>}, {"uint64", print_integers<std::uint64_t>},
               {"generator", print_from_generator}};
  std::cout << std::hexfloat;
  for (std::string op, type; std::cin >> op >> type;) {
    const auto seed = take<std::uint64_t>();
    strew::generator gen{seed, take<std::uint32_t>()};
    gen.discard(take<std::uint64_t>());
    printers.at(type)(op, take<std::size_t>(), gen);
    std::cout << '\n';
  }
  return std::cin.eof() ? 0 : 1;
}
