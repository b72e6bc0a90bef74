// The test executable defines the OpenCL functions that the library calls. They pass each call on to the driver, and do
// nothing else while no Shim exists.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace clf::test {

/// Counts the references to OpenCL objects from its construction on, and can make one call fail. One exists at a time.
class Shim {
 public:
  /// Of the calls made inside `Armed` scopes, the one with this number, from 1, fails with CL_OUT_OF_RESOURCES. If
  /// functions are named, only theirs are numbered. Releases never fail, since nobody could do anything about it.
  explicit Shim(std::size_t failing, std::vector<std::string> functions = {});
  Shim(const Shim&) = delete;
  Shim& operator=(const Shim&) = delete;
  ~Shim();

  struct Armed {
    Armed();
    Armed(const Armed&) = delete;
    Armed& operator=(const Armed&) = delete;
    ~Armed();
  };

  /// Empty while no call has failed.
  [[nodiscard]] std::string failedFunction() const;
  /// References taken and not given back, and releases of references that were never taken.
  [[nodiscard]] std::vector<std::string> imbalances() const;
  /// The most that the buffers made since its construction have held at one time.
  [[nodiscard]] std::size_t mostBufferBytes() const;
};

/// While it exists, the disk cache's directory is like one on a full or a read-only disk, even to root.
class BadDisk {
 public:
  enum class Kind { Sound, Full, ReadOnly };

  explicit BadDisk(Kind kind);
  BadDisk(const BadDisk&) = delete;
  BadDisk& operator=(const BadDisk&) = delete;
  ~BadDisk();

  /// How many files the cache has tried to write.
  [[nodiscard]] int attempts() const;
};

}  // namespace clf::test
