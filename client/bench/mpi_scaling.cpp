// Times clfilterMpiRun on 1, 2, 4, ... of the ranks that it is started with, each a CPU device of one thread on a
// processor of its own, and prints a Markdown table.
//
//   mpirun -n 16 --bind-to none clfilter-mpi-scaling [SHRINK]
#include <clfilter/mpi.h>
#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <clfilter/pool.hpp>
#include <cmath>
#include <cstdlib>

#include "support/devices.hpp"
#include "support/refuse.hpp"

namespace clf::client {
namespace {

constexpr int kTimedRuns = 3;

struct SlabWork {
  std::string pipeline;
  std::vector<std::size_t> shape;
};

struct SlabTiming {
  double seconds = 0;   ///< The median of the runs.
  double checksum = 0;  ///< Depends on where each value is.
};

void checkRun(clfilterStatus status) {
  if (status != CLFILTER_SUCCESS) refuse("{}", clfilterLastError());
}

/// Otherwise few ranks would do their copying on idle processors, and so be more than they count as.
void takeOneProcessor(int rank) {
  for (const char* name : {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"}) setenv(name, "1", 1);
  cpu_set_t set;
  sched_getaffinity(0, sizeof(set), &set);
  const int wanted = rank % CPU_COUNT(&set);
  for (int processor = 0, seen = 0; processor < CPU_SETSIZE; ++processor) {
    if (CPU_ISSET(processor, &set) && seen++ != wanted) CPU_CLR(processor, &set);
  }
  sched_setaffinity(0, sizeof(set), &set);
}

SlabTiming timeOnRanks(MPI_Comm comm, const clfilter::Plan& plan, int rank, int ranks) {
  const clfilter::Layout layout = plan.valueLayout(0);
  clfilterSlab input = clfilterEvenSlab(layout.shape[0], rank, ranks), output = input;
  const std::size_t slice = layout.elements() / layout.shape[0], first = input.start * slice;
  const auto noise = [&](std::size_t k) { return static_cast<float>((first + k) * 0x9E3779B97F4A7C15 >> 56); };
  std::vector<float> from(input.count * slice), to(from.size());
  for (std::size_t k = 0; k < from.size(); ++k) from[k] = noise(k);
  input.data = from.data();
  output.data = to.data();

  // The first run compiles. Each ends on all ranks together.
  std::vector<double> times;
  for (int run = 0; run <= kTimedRuns; ++run) {
    const double start = MPI_Wtime();
    checkRun(clfilterMpiRun(comm, plan.get(), nullptr, layout.rank == 3 ? 'z' : 'y', 1, &input, 1, &output, 0));
    if (run > 0) times.push_back(MPI_Wtime() - start);
  }
  std::ranges::sort(times);
  SlabTiming timing{times[times.size() / 2]};
  for (std::size_t k = 0; k < to.size(); ++k) timing.checksum += static_cast<double>(std::abs(to[k]) * noise(k));
  MPI_Allreduce(MPI_IN_PLACE, &timing.checksum, 1, MPI_DOUBLE, MPI_SUM, comm);
  return timing;
}

/// The others sleep. Only the ranks that took part have the result.
SlabTiming timeOnFirstRanks(const clfilter::Plan& plan, int rank, int ranks) {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank < ranks ? 0 : 1, 0, &comm);
  const SlabTiming timing = rank < ranks ? timeOnRanks(comm, plan, rank, ranks) : SlabTiming();
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) usleep(5000);
  MPI_Comm_free(&comm);
  return timing;
}

std::string scalingRow(const SlabWork& work, cl_context context, int rank, int allRanks) {
  const clfilter::Plan plan(context, work.pipeline, clfilter::Layout(CLFILTER_F32, work.shape));
  std::string row = fmt::format("| `{}` | {}", boost::replace_all_copy(work.pipeline, "|", "\\|"), work.shape.front());
  for (std::size_t axis = 1; axis < work.shape.size(); ++axis) row += fmt::format("x{}", work.shape[axis]);
  SlabTiming alone;
  for (int ranks = 1; ranks <= allRanks; ranks *= 2) {
    const SlabTiming timing = timeOnFirstRanks(plan, rank, ranks);
    if (ranks == 1) alone = timing;
    if (rank == 0 && !(std::abs(timing.checksum - alone.checksum) <= 2e-6 * alone.checksum)) {
      refuse("{} gives another result on {} ranks than on one", work.pipeline, ranks);
    }
    row += fmt::format(" | {:.0f} ms", 1e3 * timing.seconds);
    if (ranks > 1) row += fmt::format(", {:.1f}x", alone.seconds / timing.seconds);
  }
  return row + " |";
}

void printScaling(int rank, int allRanks, std::size_t shrink) {
  const Device device = chooseDevice("cpu");
  const clfilter::Pool pool(device.id);
  std::string head = "| Pipeline | `f32` array | 1 rank |", rule = "|---|---|---|";
  for (int ranks = 2; ranks <= allRanks; ranks *= 2) {
    head += fmt::format(" {} ranks |", ranks);
    rule += "---|";
  }
  if (rank == 0) fmt::print("{}, {}\n\n{}\n{}\n", device.name, device.platform, head, rule);
  const std::size_t rows = 8192 / shrink;
  for (const SlabWork& work : {SlabWork{"gaussian sigma=2", {rows, 4096}}, SlabWork{"median size=5", {rows, 2048}},
                               SlabWork{"gaussian sigma=2", {512 / shrink, 256, 256}},
                               SlabWork{"top = reduce op=max; in0,top | expr f='a / b'", {rows, 4096}}}) {
    const std::string row = scalingRow(work, pool.context(device.id), rank, allRanks);
    if (rank == 0) fmt::print("{}\n", row);
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace clf::client

int main(int argc, char** argv) {
  int provided = 0, rank = 0, ranks = 1;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  clf::client::takeOneProcessor(rank);
  try {
    clf::client::printScaling(rank, ranks, argc > 1 ? std::clamp(std::strtoul(argv[1], nullptr, 10), 1UL, 512UL) : 1);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
