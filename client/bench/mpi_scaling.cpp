// Times plans on 1, 2, 4, ... of the ranks that it is started with, each on a processor of its own, and prints a
// Markdown table. A CPU device then has one thread.
//
//   mpirun -n 16 --bind-to none clfilter-mpi-scaling [DEVICE [ROW,... [RANKS,...]]]
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <clfilter/mpi.hpp>
#include <clfilter/pool.hpp>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <map>
#include <sstream>

#ifdef CLFILTER_HAVE_FFTW_MPI
#include <fftw3-mpi.h>
#endif

#include "support/devices.hpp"
#include "support/refuse.hpp"

namespace clf::client {
namespace {

enum class Caller { Execute, Run, Fftw };

struct SlabWork {
  std::string pipeline;
  std::vector<std::size_t> shape;
  Caller caller = Caller::Execute;
  clfilterType type = CLFILTER_F32;
  bool transposed = false;  ///< The result of a cube lies in slabs along y, with y slowest, as FFTW leaves it.
};

/// Works with the same pipeline and result follow each other.
std::vector<SlabWork> slabWorks() {
  const std::vector<std::size_t> cube{256, 256, 256}, image{8192, 4096};
  return {{"fft", cube, Caller::Execute, CLFILTER_C64},
          {"fft", cube, Caller::Fftw, CLFILTER_C64},
          {"fft", cube, Caller::Run, CLFILTER_C64},
          {"fft", cube, Caller::Execute, CLFILTER_C64, true},
          {"fft", cube, Caller::Fftw, CLFILTER_C64, true},
          {"rfft | expr f='a / (1 + kx^2 + ky^2 + kz^2)' | irfft", cube},
          {"gaussian sigma=2", image},
          {"gaussian sigma=2", image, Caller::Run},
          {"gaussian sigma=2", {512, 256, 256}},
          {"top = reduce op=max; in0,top | expr f='a / b'", image},
          {"gaussian sigma=2", {1024, 64}}};
}

/// One rank's slabs, as real numbers.
struct Slabs {
  Slabs(const SlabWork& work, int rank, int ranks) : slab(clfilterEvenSlab(work.shape[0], rank, ranks)) {
    const std::size_t slice = clfilter::Layout(work.type, work.shape).bytes() / sizeof(float) / work.shape[0];
    first = slab.start * slice;
    for (std::size_t k = 0; k < slab.count * slice; ++k) input.push_back(noise(k));
    output.resize(input.size());
  }

  [[nodiscard]] float noise(std::size_t k) const {
    std::size_t bits = (first + k) * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15;
    return static_cast<float>(bits >> 56);
  }

  clfilterSlab slab;
  std::size_t first = 0;
  std::vector<float> input, output;
};

struct SlabTiming {
  double seconds = 0;
  double checksum = 0;  ///< Depends on where each value is.
};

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

/// Of 3 or more runs after a first, each until the last rank has ended.
double medianSeconds(MPI_Comm comm, const std::function<void()>& run) {
  constexpr double enoughSeconds = 0.15;
  run();
  std::vector<double> times;
  for (double total = 0; times.size() < 3 || total < enoughSeconds; total += times.back()) {
    MPI_Barrier(comm);
    const double start = MPI_Wtime();
    run();
    MPI_Allreduce(MPI_IN_PLACE, &times.emplace_back(MPI_Wtime() - start), 1, MPI_DOUBLE, MPI_MAX, comm);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

clfilter::Plan planOf(const SlabWork& work, cl_context context) {
  clfilter::Layout output(work.type, work.shape);
  if (work.transposed) {
    const auto side = static_cast<cl_long>(work.shape[0]);
    std::ranges::copy(std::vector<cl_long>{side, side * side, 1}, output.strides);
  }
  return {context, work.pipeline, clfilter::Layout(work.type, work.shape), output};
}

char axisOf(const SlabWork& work) { return work.shape.size() == 3 ? 'z' : 'y'; }

double timeRun(MPI_Comm comm, const SlabWork& work, Slabs& slabs, const clfilter::Lease& lease) {
  const clfilter::Plan plan = planOf(work, lease.context());
  clfilterSlab input = slabs.slab, output = input;
  input.data = slabs.input.data();
  output.data = slabs.output.data();
  return medianSeconds(comm, [&] {
    clfilter::detail::check(clfilterMpiRun(comm, plan.get(), nullptr, axisOf(work), 1, &input, 1, &output, 0));
  });
}

double timeExecute(MPI_Comm comm, const SlabWork& work, Slabs& slabs, const clfilter::Lease& lease) {
  clfilter::MpiPlan plan(comm, planOf(work, lease.context()), lease.queue(),
                         {axisOf(work), work.transposed ? 'y' : axisOf(work)}, slabs.slab, slabs.slab);
  const std::size_t bytes = slabs.input.size() * sizeof(float);
  const auto upload = [&](std::vector<float>& values) {
    return std::shared_ptr<_cl_mem>(
        clCreateBuffer(lease.context(), CL_MEM_COPY_HOST_PTR, bytes, values.data(), nullptr), clReleaseMemObject);
  };
  const auto input = upload(slabs.input), output = upload(slabs.output);
  const double seconds = medianSeconds(comm, [&] { plan.execute(input, output); });
  clEnqueueReadBuffer(lease.queue(), output.get(), CL_TRUE, 0, bytes, slabs.output.data(), 0, nullptr, nullptr);
  return seconds;
}

#ifdef CLFILTER_HAVE_FFTW_MPI

/// Out of place, with a measured plan. Its slabs are ours if the ranks divide the cube evenly.
double timeFftw(MPI_Comm comm, const SlabWork& work, Slabs& slabs) {
  const auto side = static_cast<std::ptrdiff_t>(work.shape[0]);
  std::ptrdiff_t count = 0, start = 0;
  fftwf_mpi_init();
  const auto room = static_cast<std::size_t>(fftwf_mpi_local_size_3d(side, side, side, comm, &count, &start));
  if (std::cmp_not_equal(count, slabs.slab.count)) refuse("FFTW's row needs ranks that divide {} evenly", side);
  using Values = std::unique_ptr<fftwf_complex[], decltype(&fftwf_free)>;
  const Values input(fftwf_alloc_complex(room), fftwf_free), output(fftwf_alloc_complex(room), fftwf_free);
  fftwf_plan plan = fftwf_mpi_plan_dft_3d(side, side, side, input.get(), output.get(), comm, FFTW_FORWARD,
                                          FFTW_MEASURE | (work.transposed ? FFTW_MPI_TRANSPOSED_OUT : 0));
  std::ranges::copy(slabs.input, input[0]);
  const double seconds = medianSeconds(comm, [&] { fftwf_execute(plan); });
  std::copy_n(output[0], slabs.output.size(), slabs.output.begin());
  fftwf_destroy_plan(plan);
  return seconds;
}

#else

double timeFftw(MPI_Comm /*comm*/, const SlabWork& /*work*/, Slabs& /*slabs*/) { return 0; }

#endif

SlabTiming timeOnRanks(MPI_Comm comm, const SlabWork& work, const clfilter::Lease& lease, int rank, int ranks) {
  Slabs slabs(work, rank, ranks);
  SlabTiming timing{work.caller == Caller::Fftw  ? timeFftw(comm, work, slabs)
                    : work.caller == Caller::Run ? timeRun(comm, work, slabs, lease)
                                                 : timeExecute(comm, work, slabs, lease)};
  for (std::size_t k = 0; k < slabs.output.size(); ++k)
    timing.checksum += static_cast<double>(std::abs(slabs.output[k]) * slabs.noise(k));
  MPI_Allreduce(MPI_IN_PLACE, &timing.checksum, 1, MPI_DOUBLE, MPI_SUM, comm);
  return timing;
}

/// The others sleep. Only the ranks that took part have the result.
SlabTiming timeOnFirstRanks(const SlabWork& work, const clfilter::Lease& lease, int rank, int ranks) {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank < ranks ? 0 : 1, 0, &comm);
  const SlabTiming timing = rank < ranks ? timeOnRanks(comm, work, lease, rank, ranks) : SlabTiming();
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) usleep(5000);
  MPI_Comm_free(&comm);
  return timing;
}

struct ScalingOptions {
  std::string device = "cpu";
  std::vector<int> rows, ranks;
};

std::vector<int> numbersIn(const std::string& list, int most) {
  std::vector<int> numbers;
  std::istringstream items(list);
  for (std::string item; std::getline(items, item, ',');) {
    numbers.push_back(std::stoi(item));
    if (numbers.back() < 1 || numbers.back() > most) refuse("{} is not between 1 and {}", item, most);
  }
  return numbers;
}

void printScaling(int rank, const ScalingOptions& options) {
  const Device device = chooseDevice(options.device);
  const clfilter::Pool pool(device.id);
  const clfilter::Lease lease = pool.lease();
  const auto print = [&](const std::string& text) {
    if (rank == 0) fmt::print("{}", text);
    std::fflush(stdout);
  };
  std::string rule = "|---|---|---|";
  for (std::size_t k = 0; k < options.ranks.size(); ++k) rule += "---|";
  print(fmt::format("{}, {}; milliseconds\n\n| Pipeline | Array | Call | P = {} |\n{}\n", device.name, device.platform,
                    fmt::join(options.ranks, " | "), rule));
  std::map<std::string, double> checksums;
  for (const int row : options.rows) {
    const SlabWork work = slabWorks().at(row - 1);
    const std::string name = fmt::format("`{}`{} | {}", boost::replace_all_copy(work.pipeline, "|", "\\|"),
                                         work.transposed ? ", transposed" : "", fmt::join(work.shape, "x"));
    print(fmt::format("| {} | {} |", name, std::array{"`Execute`", "`Run`", "FFTW"}.at(static_cast<int>(work.caller))));
    for (const int ranks : options.ranks) {
      const SlabTiming timing = timeOnFirstRanks(work, lease, rank, ranks);
      if (timing.seconds == 0) continue;
      const double first = checksums.try_emplace(name, timing.checksum).first->second;
      if (rank == 0 && !(std::abs(timing.checksum - first) <= 2e-6 * first))
        refuse("row {} gives another result on {} ranks than before", row, ranks);
      print(fmt::format(" {:.3g} |", 1e3 * timing.seconds));
    }
    print("\n");
  }
}

}  // namespace
}  // namespace clf::client

int main(int argc, char** argv) {
  using namespace clf::client;
  int provided = 0, rank = 0, ranks = 1;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  takeOneProcessor(rank);
  try {
    ScalingOptions options;
    for (int row = 1; row <= std::ssize(slabWorks()); ++row) options.rows.push_back(row);
    for (int count = 1; count <= ranks; count *= 2) options.ranks.push_back(count);
    if (argc > 1) options.device = argv[1];
    if (argc > 2) options.rows = numbersIn(argv[2], options.rows.back());
    if (argc > 3) options.ranks = numbersIn(argv[3], ranks);
    printScaling(rank, options);
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
