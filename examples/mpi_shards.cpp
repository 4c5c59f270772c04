// Each rank builds some rows of a global tensor: log-normal noise, with a masked_scatter over it.
// However the rows are shared out, the result has the bits that one process would give.
//
//     mpirun -n 3 ./mpi_shards [file for the result]

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <numeric>
#include <vector>

#include <mpi.h>
#include <strew/strew.hpp>

#include "check.hpp"

namespace {

constexpr int rows = 1001;
constexpr int columns = 37;
constexpr int seed = 42;
constexpr int noise_stream = 0;
constexpr int mask_stream = 1;

/// Uneven on purpose: later ranks get more rows.
int first_row(int rank, int ranks) { return rows * rank * rank / (ranks * ranks); }

strew::generator generator_at_row(int row, int stream) {
  strew::generator gen{seed, stream};
  gen.discard(std::int64_t{row} * columns);
  return gen;
}

xt::xarray<float> build_shard(int begin, int end, const std::vector<float>& values) {
  auto x =
      strew::log_normal(0.0, 1.0, {end - begin, columns}, generator_at_row(begin, noise_stream));
  const auto mask = strew::bernoulli(0.3, x.shape(), generator_at_row(begin, mask_stream));

  // This rank's values start after those that all earlier ranks take.
  const std::int64_t selected = std::count(mask.begin(), mask.end(), true);
  std::int64_t taken = 0;
  MPI_Exscan(&selected, &taken, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
  const std::int64_t start = begin == 0 ? 0 : taken; // MPI leaves the first rank's undefined
  strew::masked_scatter_(x, mask, strew::slice(values, {.start = start}));
  return x;
}

xt::xarray<float> build_alone(const std::vector<float>& values) {
  return strew::masked_scatter(
      strew::log_normal(0.0, 1.0, {rows, columns}, strew::generator{seed, noise_stream}),
      strew::bernoulli(0.3, {rows, columns}, strew::generator{seed, mask_stream}), values);
}

/// Returns all the shards to rank 0.
std::vector<float> gather(const xt::xarray<float>& shard, int ranks) {
  std::vector<int> counts;
  std::vector<int> offsets;
  for (int r = 0; r < ranks; ++r) {
    offsets.push_back(first_row(r, ranks) * columns);
    counts.push_back(first_row(r + 1, ranks) * columns - offsets.back());
  }
  std::vector<float> whole(std::size_t{rows} * columns);
  MPI_Gatherv(shard.data(), static_cast<int>(shard.size()), MPI_FLOAT, whole.data(), counts.data(),
              offsets.data(), MPI_FLOAT, 0, MPI_COMM_WORLD);
  return whole;
}

} // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  std::vector<float> values(std::size_t{rows} * columns);
  std::iota(values.begin(), values.end(), 1.0F);
  const std::vector<float> whole =
      gather(build_shard(first_row(rank, ranks), first_row(rank + 1, ranks), values), ranks);
  MPI_Finalize();

  if (rank == 0) {
    std::printf("%d shard(s), the first with %d of %d rows\n", ranks, first_row(1, ranks), rows);
    check(std::ranges::equal(whole, build_alone(values).storage()),
          "they equal one process's tensor");
    if (argc > 1) {
      std::ofstream file(argv[1], std::ios::binary);
      file.write(reinterpret_cast<const char*>(whole.data()), std::ssize(whole) * 4);
      check(file.flush().good(), "the result is saved");
    }
  }
}
