#include "mpi/ranks.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <clfilter/mpi.hpp>
#include <cstdlib>
#include <utility>

#include "mpi/profiling.hpp"
#include "support/device.hpp"
#include "support/paths.hpp"
#include "tiling/tiled.hpp"

namespace clf::test {
namespace {

constexpr unsigned char slabPoison = 0xFF;

/// A slab in poisoned memory of its own, laid out as clfilter/mpi.h says.
class TestSlab {
 public:
  TestSlab(const clfilter::Layout& layout, char letter, const Divide& divide, std::size_t rank, std::size_t ranks)
      : size_(static_cast<cl_long>(clfilter::elementSize(layout.type))),
        axis_(std::string("bzyx").find(letter)),
        lengths_{static_cast<cl_long>(layout.batch), 1, 1, 1, static_cast<cl_long>(layout.channels)},
        wholeStrides_{layout.batchStride, 0, 0, 0, layout.channelStride} {
    std::copy_n(layout.shape, layout.rank, &lengths_[4 - layout.rank]);
    std::copy_n(layout.strides, layout.rank, &wholeStrides_[4 - layout.rank]);
    slab = divide(static_cast<std::size_t>(lengths_[axis_]), rank, ranks);
    const auto count = static_cast<cl_long>(slab.count);
    cl_long reach = 1;
    for (std::size_t dim = 0; dim < 5; ++dim) {
      const bool slower = std::abs(wholeStrides_[dim]) > std::abs(wholeStrides_[axis_]);
      strides_[dim] = slower ? wholeStrides_[dim] / lengths_[axis_] * count : wholeStrides_[dim];
      reach += std::abs(strides_[dim]) * (dim == axis_ ? count : lengths_[dim] - 1);
    }
    memory_.assign(static_cast<std::size_t>(2 * reach * size_), slabPoison);
    slab.data = count > 0 ? memory_.data() + reach * size_ : nullptr;
  }

  void takeFrom(void* whole) {
    forEach(whole, [&](unsigned char* inWhole, unsigned char* own) {
      if (own != nullptr) std::copy_n(inWhole, size_, own);
    });
  }

  /// Collective.
  void gatherInto(void* whole, MPI_Comm comm) {
    std::vector<unsigned char> elements;
    forEach(whole, [&](unsigned char*, unsigned char* own) {
      for (cl_long at = 0; at < size_; ++at)
        elements.push_back(own != nullptr ? std::exchange(own[at], slabPoison) : 0);
    });
    EXPECT_EQ(std::ranges::count(memory_, slabPoison), std::ssize(memory_)) << "written outside the slab";
    awaitRanks(comm);
    MPI_Allreduce(MPI_IN_PLACE, elements.data(), static_cast<int>(elements.size()), MPI_BYTE, MPI_BOR, comm);
    const unsigned char* next = elements.data();
    forEach(whole, [&](unsigned char* inWhole, unsigned char*) {
      std::copy_n(std::exchange(next, next + size_), size_, inWhole);
    });
  }

  [[nodiscard]] std::vector<unsigned char>& memory() { return memory_; }

  clfilterSlab slab{};

 private:
  /// Gives each element's address in the whole array, and in the slab if it is there.
  template <typename Visit>
  void forEach(void* whole, const Visit& visit) {
    for (cl_long element = 0; element < lengths_[0] * lengths_[1] * lengths_[2] * lengths_[3] * lengths_[4];
         ++element) {
      cl_long rest = element, inWhole = 0, own = 0;
      bool inside = true;
      for (std::size_t dim = 0; dim < 5; rest /= lengths_[dim++]) {
        cl_long index = rest % lengths_[dim];
        inWhole += index * wholeStrides_[dim];
        if (dim == axis_) {
          index -= static_cast<cl_long>(slab.start);
          inside = index >= 0 && index < static_cast<cl_long>(slab.count);
        }
        own += index * strides_[dim];
      }
      visit(static_cast<unsigned char*>(whole) + inWhole * size_,
            inside ? static_cast<unsigned char*>(slab.data) + own * size_ : nullptr);
    }
  }

  cl_long size_;
  std::size_t axis_;
  std::array<cl_long, 5> lengths_, wholeStrides_, strides_{};
  std::vector<unsigned char> memory_;
};

using SlabCall = std::function<void(clfilter::Plan& plan, std::vector<TestSlab>& slabs,
                                    const std::vector<clfilterSlab>& inputs, const std::vector<clfilterSlab>& outputs)>;

HostCall onSlabs(MPI_Comm comm, const std::string& axes, const Divide& divide, const SlabCall& call) {
  return [=](clfilter::Plan& plan, const std::vector<void*>& inputs, const std::vector<void*>& outputs) {
    int ranks = 0;
    MPI_Comm_size(comm, &ranks);
    std::vector<TestSlab> slabs;
    std::vector<clfilterSlab> from, to;
    for (cl_uint k = 0; k < inputs.size() + outputs.size(); ++k) {
      const clfilter::Layout layout =
          (k < inputs.size() ? plan.valueLayout(k) : plan.outputLayout(k - inputs.size())).resolved();
      slabs.emplace_back(layout, axes[k % axes.size()], divide, rankIn(comm), ranks);
      (k < inputs.size() ? from : to).push_back(slabs.back().slab);
      if (k < inputs.size()) slabs.back().takeFrom(inputs[k]);
    }
    awaitRanks(comm);
    {
      const TakingTurns turns;
      call(plan, slabs, from, to);
    }
    for (std::size_t k = 0; k < outputs.size(); ++k) slabs[inputs.size() + k].gatherInto(outputs[k], comm);
  };
}

}  // namespace

ProcessResult mpirun(int ranks, std::vector<std::string> command, Environment environment) {
  command.insert(command.begin(), {CLFILTER_MPIEXEC, "-n", std::to_string(ranks)});
  // For Open MPI: any user, any number of cores, and nothing but this machine's memory and loopback.
  environment.insert({{"OMPI_ALLOW_RUN_AS_ROOT", "1"},
                      {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
                      {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
                      {"OMPI_MCA_hwloc_base_binding_policy", "none"},
                      {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
                      {"OMPI_MCA_mpi_yield_when_idle", "1"},
                      {"OMPI_MCA_pml", "ob1"},
                      {"OMPI_MCA_btl", "self,vader"},
                      {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"},
                      {"OMPI_MCA_oob_tcp_if_include", "lo"},
                      {"MPIEXEC_TIMEOUT", "1100"}});
  // Otherwise the launcher loads OpenCL, and some loaders then cut short the list of drivers that it passes on.
  environment.insert({"HWLOC_COMPONENTS", "-opencl"});
  // Open MPI leaks from modules that it has unloaded, which no suppression can name.
  environment.insert({"LSAN_OPTIONS", "detect_leaks=0"});
  // So that one rank's compiling serves the others.
  environment.insert({{"CLFILTER_CACHE", "on"}, {"CLFILTER_CACHE_DIR", buildPath("tests/caches/mpi")}});
  return runProcess(std::move(command), environment);
}

void onRanks(int ranks, const std::function<void()>& body, const Environment& environment) {
  if (!isChild()) {
    const ProcessResult job = mpirun(ranks, rerunCommand(), environment);
    EXPECT_EQ(job.status, 0) << job.out << job.err;
    return;
  }
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  // After an exception this rank exits unfinished, and so ends the others.
  body();
  MPI_Finalize();
}

void onFirstRanks(int count, const std::function<void(MPI_Comm)>& body) {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, static_cast<int>(rankIn()) < count ? 0 : MPI_UNDEFINED, 0, &comm);
  if (comm != MPI_COMM_NULL) {
    body(comm);
    MPI_Comm_free(&comm);
  }
  awaitRanks(MPI_COMM_WORLD);
}

void awaitRanks(MPI_Comm comm) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(comm, &request);
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) usleep(500);
}

std::size_t rankIn(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return static_cast<std::size_t>(rank);
}

Divide atRandom(Random& random) {
  return [&random](std::size_t length, std::size_t rank, std::size_t ranks) {
    const auto upTo = [&](std::size_t most) {
      return static_cast<std::size_t>(random.integer(0, static_cast<std::int64_t>(most)));
    };
    std::vector<std::size_t> bounds{0, length};
    while (bounds.size() <= ranks) bounds.push_back(random.oneIn(4) ? bounds.back() : upTo(length));
    std::ranges::sort(bounds);
    const std::size_t place = (rank + upTo(ranks)) % ranks, overlap = random.oneIn(3) ? upTo(3) : 0;
    return clfilterSlab{nullptr, bounds[place], std::min(bounds[place + 1] + overlap, length) - bounds[place]};
  };
}

HostCall acrossRanks(MPI_Comm comm, char axis, const Divide& divide, std::size_t memory) {
  return onSlabs(comm, {axis}, divide, [=](clfilter::Plan& plan, auto& /*slabs*/, const auto& from, const auto& to) {
    clfilter::detail::check(
        clfilterMpiRun(comm, plan.get(), nullptr, axis, from.size(), from.data(), to.size(), to.data(), memory));
  });
}

HostCall onDevices(MPI_Comm comm, const std::string& axes, const Divide& divide) {
  return onSlabs(comm, axes, divide, [=](clfilter::Plan& plan, auto& slabs, const auto& from, const auto& to) {
    clfilter::MpiPlan resident(comm, plan, testDevice().queue(), axes, from, to);
    std::vector<Buffer> buffers;
    std::vector<clfilterBuffer> inputs, outputs;
    for (TestSlab& each : slabs) {
      cl_mem memory = buffers.emplace_back(each.memory()).get();
      (inputs.size() < from.size() ? inputs : outputs)
          .push_back({each.slab.count > 0 ? memory : nullptr, each.memory().size() / 2});
    }
    resident.execute(inputs, outputs);
    for (std::size_t k = from.size(); k < slabs.size(); ++k) buffers[k].upload(slabs[k].memory());
    mpiTrace().sentBytes = mpiTrace().exchangedUnits = {};
    resident.execute(inputs, outputs);
    for (std::size_t k = from.size(); k < slabs.size(); ++k)
      buffers[k].read(slabs[k].memory().data(), buffers[k].bytes());
  });
}

void expectWhole(const Job& job, const HostCall& call, int inexactStages) {
  if (rankIn() == 0) {
    EXPECT_TRUE(equalsWhole(job, call, inexactStages));
  } else {
    static_cast<void>(runOnHost(job, call));
  }
}

}  // namespace clf::test
