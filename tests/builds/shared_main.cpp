// Two shared libraries and the program must see one default generator, and one executor.

#include <vector>

#include <strew/strew.hpp>

extern "C" void draw_first(double* out, int count);
extern "C" void draw_second(double* out, int count);

namespace {

struct counting_executor {
  static std::size_t concurrency() { return 2; }
  void run(std::size_t count, strew::task_ref task) {
    ++regions;
    while (count > 0) {
      task(--count);
    }
  }
  int regions = 0;
};

} // namespace

int main() {
  constexpr int count = 1 << 17;
  std::vector<double> expected(2 * count);
  std::vector<double> found(2 * count);
  strew::normal_(expected, strew::generator{7});
  counting_executor pool;
  const strew::executor_scope scope{pool};
  strew::seed(7);
  draw_first(found.data(), count);
  draw_second(found.data() + count, count);
  return found == expected && pool.regions == 2 ? 0 : 1;
}
