// Each rank builds one tile of a global tensor: log-normal noise, with a masked_scatter over it.
// However the tiles are cut, the result has the bits that one process would give. Four ranks make a
// 2 by 2 grid.
//
//     mpirun -n 4 ./mpi_shards [file for the result]

#include <algorithm>
#include <array>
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

using two = std::array<int, 2>;

constexpr two global{1001, 37};
constexpr int elements = global[0] * global[1];

/// Uneven on purpose: later tiles are larger.
two corner(two tile, two grid) {
  return {global[0] * tile[0] * tile[0] / (grid[0] * grid[0]),
          global[1] * tile[1] * tile[1] / (grid[1] * grid[1])};
}

/// Returns the global tensor, with zeros outside this rank's tile.
std::vector<float> build_tile(two tile, two grid, const std::vector<float>& values) {
  const two begin = corner(tile, grid);
  const two end = corner({tile[0] + 1, tile[1] + 1}, grid);
  const two shape{end[0] - begin[0], end[1] - begin[1]};

  strew::generator gen{42}; // every rank's advances by the global size
  auto x = strew::log_normal(0.0, 1.0, shape, strew::shard(gen, global, begin));
  const auto mask = strew::bernoulli(0.3, shape, strew::shard(gen, global, begin));

  // The values of one row of a tile start after those that all earlier such runs take.
  std::vector<std::int64_t> starts(static_cast<std::size_t>(global[0] * grid[1]));
  const auto start_of = [&](int row) -> std::int64_t& {
    return strew::borrow(starts.data(), {global[0], grid[1]})(begin[0] + row, tile[1]);
  };
  for (int row = 0; row < shape[0]; ++row) {
    start_of(row) = strew::count_nonzero(strew::select(mask, 0, row));
  }
  MPI_Allreduce(MPI_IN_PLACE, starts.data(), global[0] * grid[1], MPI_INT64_T, MPI_SUM,
                MPI_COMM_WORLD);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::int64_t{0});
  for (int row = 0; row < shape[0]; ++row) {
    strew::masked_scatter_(strew::select(x, 0, row), strew::select(mask, 0, row),
                           strew::slice(values, {.start = start_of(row)}));
  }

  std::vector<float> whole(elements);
  strew::slice_scatter_(strew::reshape(whole, global), x, {0, 1}, begin, end, {1, 1});
  return whole;
}

xt::xarray<float> build_alone(const std::vector<float>& values) {
  strew::generator gen{42};
  const auto x = strew::log_normal(0.0, 1.0, global, gen);
  return strew::masked_scatter(x, strew::bernoulli(0.3, global, gen), values);
}

} // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  two grid{};
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Dims_create(ranks, 2, grid.data());

  std::vector<float> values(elements);
  std::iota(values.begin(), values.end(), 1.0F);
  std::vector<float> whole = build_tile({rank / grid[1], rank % grid[1]}, grid, values);
  MPI_Allreduce(MPI_IN_PLACE, whole.data(), elements, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();

  if (rank == 0) {
    std::printf("%d shard(s), in a %d by %d grid\n", ranks, grid[0], grid[1]);
    check(std::ranges::equal(whole, build_alone(values).storage()),
          "they equal one process's tensor");
    if (argc > 1) {
      std::ofstream file(argv[1], std::ios::binary);
      file.write(reinterpret_cast<const char*>(whole.data()), std::ssize(whole) * 4);
      check(file.flush().good(), "the result is saved");
    }
  }
}
