#pragma once

#include <clfilter/mpi.h>

#include <functional>
#include <string>
#include <vector>

#include "support/host_harness.hpp"
#include "support/process.hpp"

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

/// Gives each rank only its slabs of the whole arrays, and afterwards all the outputs. It fails the test if a byte
/// changes between or around the elements of a slab.
[[nodiscard]] HostCall acrossRanks(MPI_Comm comm, char axis, const Divide& divide = clfilterEvenSlab,
                                   std::size_t memory = 0);

}  // namespace clf::test
