// Filters one .npy file across MPI ranks. Each rank reads and writes only its own slab, through MPI-IO.
//
//   mpirun -n 4 clfilter_example_mpi 'gaussian sigma=2' in.npy out.npy [AXES]
#include <clfilter/mpi.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <clfilter/pool.hpp>
#include <climits>
#include <functional>
#include <optional>

#include "files/npy.hpp"
#include "files/replace.hpp"
#include "support/refuse.hpp"

namespace {

using namespace clf::client;

int rank = 0, ranks = 1;

void check(clfilterStatus status) {
  if (status != CLFILTER_SUCCESS) throw clfilter::Error(status, clfilterLastError());
}

/// Every rank takes the step by itself. If one throws, all do, so that none is left waiting.
void onEveryRank(const std::function<void()>& step) {
  std::optional<std::string> fault;
  try {
    step();
  } catch (const std::exception& error) {
    fault = error.what();
  }
  check(clfilterMpiAgree(MPI_COMM_WORLD, fault ? CLFILTER_INVALID_PARAMETER : CLFILTER_SUCCESS,
                         fault.value_or("").c_str()));
}

void checkIo(int code, const std::string& path) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  refuse("{}: {}", path, text.data());
}

/// This rank's share of a file's slowest axis.
struct FileSlab {
  FileSlab(const ArrayInfo& array, char axis, std::size_t headerBytes)
      : slab(clfilterEvenSlab(array.length(axis), rank, ranks)) {
    const std::size_t sliceBytes = array.layout().bytes() / array.length(axis);
    offset = headerBytes + slab.start * sliceBytes;
    data.resize(slab.count * sliceBytes);
    slab.data = data.data();
  }

  /// Collective. `move` is MPI_File_read_at or MPI_File_write_at.
  template <typename Move>
  void transfer(const std::string& path, int mode, Move move) {
    MPI_File file = MPI_FILE_NULL;
    onEveryRank([&] { checkIo(MPI_File_open(MPI_COMM_WORLD, path.c_str(), mode, MPI_INFO_NULL, &file), path); });
    onEveryRank([&] {
      int moved = 0;
      for (std::size_t done = 0; done < data.size(); done += moved) {
        const auto count = static_cast<int>(std::min<std::size_t>(data.size() - done, 1 << 30));  // MPI counts in int
        const std::size_t place = offset + done;
        MPI_Status status;
        checkIo(move(file, static_cast<MPI_Offset>(place), &data[done], count, MPI_BYTE, &status), path);
        MPI_Get_count(&status, MPI_BYTE, &moved);
        if (moved <= 0) refuse("{}: MPI-IO stopped at byte {}", path, place);
      }
    });
    onEveryRank([&] { checkIo(MPI_File_close(&file), path); });
  }

  clfilterSlab slab;
  std::size_t offset = 0;
  Bytes data;
};

/// The file appears by rename, once all ranks have written.
void writeResult(const std::string& path, const std::string& header, FileSlab& slab) {
  std::optional<Draft> draft;
  std::array<char, PATH_MAX + 1> draftPath{};
  onEveryRank([&] {
    if (rank > 0) return;
    about(path, [&] { draft.emplace(path).write(0, std::as_bytes(std::span(header))); });
    draft->path().copy(draftPath.data(), PATH_MAX);
  });
  MPI_Bcast(draftPath.data(), PATH_MAX, MPI_CHAR, 0, MPI_COMM_WORLD);
  slab.transfer(draftPath.data(), MPI_MODE_WRONLY, MPI_File_write_at);
  onEveryRank([&] {
    if (draft) about(path, [&] { draft->commit(); });
  });
}

OpenArray openPlain(const std::string& path, const std::string& axes) {
  OpenArray array = openNpy(path);
  if (!array.plainOffset || array.fortranOrder) {
    refuse("save it in C order, this machine's byte order and one of clfilter's types");
  }
  if (!axes.empty() && (!areValidAxes(axes) || axes != inLibraryOrder(axes)))
    refuse("its axes must be in the order bzyxc");
  nameAxes(array, axes, true);
  return array;
}

void filterFile(const std::string& pipeline, const std::string& from, const std::string& to, const std::string& axes) {
  std::optional<clfilter::Pool> pool;
  OpenArray array;
  onEveryRank([&] {
    array = about(from, [&] { return openPlain(from, axes); });
    if (rank == 0) about(to, [&] { checkReplaceable(to); });
    pool.emplace();
  });
  cl_device_id device = nullptr;
  check(clfilterMpiChooseDevice(MPI_COMM_WORLD, pool->get(), &device));

  // The plan describes the whole array, the same on every rank.
  const char axis = array.axes.front();
  std::optional<clfilter::Plan> plan;
  std::optional<FileSlab> input, output;
  ArrayInfo result;
  onEveryRank([&] {
    result = describeResult(plan.emplace(pool->context(device), pipeline, array.layout()).outputLayout(), array);
    input.emplace(array, axis, *array.plainOffset);
    output.emplace(result, axis, npyHeader(result).size());
  });

  input->transfer(from, MPI_MODE_RDONLY, MPI_File_read_at);
  check(clfilterMpiRun(MPI_COMM_WORLD, plan->get(), nullptr, axis, 1, &input->slab, 1, &output->slab, 0));
  writeResult(to, npyHeader(result), *output);
  if (rank == 0) fmt::print("wrote {}: {}, from {} ranks\n", to, summary(result), ranks);
}

}  // namespace

int main(int argc, char** argv) {
  int provided = 0, status = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    if (argc != 4 && argc != 5) refuse("give PIPELINE IN.npy OUT.npy, and axes such as yxc if the file needs them");
    filterFile(argv[1], argv[2], argv[3], argc == 5 ? argv[4] : "");
  } catch (const std::exception& error) {
    if (rank == 0) fmt::print(stderr, "{}\n", error.what());
    status = 1;
  }
  MPI_Finalize();
  return status;
}
