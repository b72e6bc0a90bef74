#pragma once

#include <clfilter/mpi.h>

#include <functional>
#include <string>
#include <vector>

#include "support/host_harness.hpp"
#include "support/process.hpp"
#include "support/random.hpp"

namespace clf::test {

/// Starts a command on that many ranks of this machine.
[[nodiscard]] ProcessResult mpirun(int ranks, std::vector<std::string> command, Environment environment = {});

/// Runs the current test again on that many ranks, and there calls the body.
void onRanks(int ranks, const std::function<void()>& body, const Environment& environment = {});

/// Calls the body on the first `count` ranks with their communicator, while the others sleep.
void onFirstRanks(int count, const std::function<void(MPI_Comm comm)>& body);

/// A barrier that leaves the processor to the ranks that work.
void awaitRanks(MPI_Comm comm);

[[nodiscard]] std::size_t rankIn(MPI_Comm comm = MPI_COMM_WORLD);

/// The start and count of a rank's slab of an array with so many slices.
using Divide = std::function<clfilterSlab(std::size_t length, std::size_t rank, std::size_t ranks)>;

/// Slabs of any size, often empty, in any order of the ranks, and now and then overlapping. All ranks draw alike.
[[nodiscard]] Divide atRandom(Random& random);

/// Gives each rank only its slabs of the whole arrays, and afterwards all the outputs. It fails the test if a byte
/// changes between or around the elements of a slab.
[[nodiscard]] HostCall acrossRanks(MPI_Comm comm, char axis, const Divide& divide = clfilterEvenSlab,
                                   std::size_t memory = 0);

/// The same through a plan that is made once and run twice, on slabs in device memory. The trace is of the second run.
[[nodiscard]] HostCall onDevices(MPI_Comm comm, const std::string& axes, const Divide& divide = clfilterEvenSlab);

/// The call gives the result of a single device, which rank 0 alone needs.
void expectWhole(const Job& job, const HostCall& call, int inexactStages = 0);

}  // namespace clf::test
