#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "codegen/accessors.hpp"

namespace clf {

/// Which memory a kernel's pointer refers to.
struct Location {
  /// The last two are what an iteration of a loop begins with, and what it leaves for the next.
  enum class Kind { Input, Output, Scratch, Table, Carried, Next };
  Kind kind = Kind::Scratch;
  std::size_t index = 0;     ///< Among the inputs, outputs, tables or carried arrays.
  std::uint64_t offset = 0;  ///< Within the scratch, in bytes.
};

/// OpenCL C that is compiled by itself, and linked with a kernel.
struct Unit {
  std::string label;  ///< For messages.
  std::string source;
};

/// Where a launch's arguments hold one of the plan's constants.
struct ConstantSlot {
  std::size_t index = 0;   ///< Among the constants.
  std::size_t offset = 0;  ///< In bytes.
  bool isDouble = false;

  void write(std::vector<std::byte>& arguments, double value) const {
    const auto single = static_cast<float>(value);
    isDouble ? std::memcpy(&arguments[offset], &value, sizeof(value))
             : std::memcpy(&arguments[offset], &single, sizeof(single));
  }
};

/// One kernel launch. The kernel's parameters are a struct by value, then a pointer for each of `buffers`.
///
/// The struct begins with 64-bit words that the runtime fills in: the number of groups, then for each buffer the byte
/// offset of its element 0. A group's number is `get_group_id(1) + get_num_groups(1) * get_group_id(2)`, and a group
/// past the count returns at once. So the grid may be rounded up, and a count of 0 makes a launch that touches nothing.
struct Launch {
  std::string source;
  std::vector<Unit> units;
  std::string linkAdvice;  ///< Whole lines, for the message if the link fails.
  std::string kernelName;
  std::size_t groupSize = 1;
  std::uint64_t groups = 0;
  std::vector<std::byte> arguments;
  std::vector<ConstantSlot> constants;
  std::vector<Location> buffers;
  std::size_t spilledBytes = 0;  ///< If the arguments are too many for the struct: their size, in the last buffer.
  std::string description;       ///< Whole lines, for people.
  std::string json;              ///< The same for programs: the members of an object.
  bool runsOnce = false;         ///< Its program is not worth a place in the disk cache.
  bool shufflesInPlace = false;  ///< As in `Kernel`.
};

/// The launches from `begin` up to `end` run `count` times.
struct LaunchLoop {
  std::size_t begin = 0, end = 0;
  std::int64_t count = 1;
  bool endsEarly = false;  ///< On the device. The launches after that return at once.
};

/// Where an array that a loop carries lies. Each iteration reads what the one before it wrote.
struct CarriedArray {
  std::size_t loop = 0;
  Location first, last;  ///< What the first iteration reads, and what the last writes.
  /// Any other writes to the first of these if an even number of iterations is still to come, and else to the second.
  std::array<Location, 2> buffers;
};

/// What a plan does on one device. Each launch needs the one before it to have finished.
struct Schedule {
  std::vector<Launch> launches;
  std::vector<LaunchLoop> loops;  ///< Each after those inside it.
  std::vector<CarriedArray> carried;
  std::vector<std::vector<std::byte>> tables;  ///< The contents of immutable buffers.
  std::uint64_t scratchBytes = 0;
  /// These fill in some of the tables when the plan is baked, with a scratch of their own.
  std::vector<Launch> preparations;
  std::uint64_t preparationBytes = 0;
  /// For each output: it overwrites its in-place input element by element, so if the two share memory at all, they
  /// must start at the same byte.
  std::vector<bool> overwritesDirectly;
  Accessors accessors{};
};

}  // namespace clf
