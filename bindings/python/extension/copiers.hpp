#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace clf::python {

/// Threads that share each copy in the host's memory, since one alone reaches a fraction of a GPU's link. One thread at
/// a time may use them.
class Copiers {
 public:
  Copiers();
  Copiers(const Copiers&) = delete;
  Copiers& operator=(const Copiers&) = delete;
  ~Copiers();

  /// The caller takes part, so it never waits for a thread to wake.
  void copy(std::span<const std::byte> from, std::byte* to);

 private:
  class Work;

  std::shared_ptr<Work> work_;
  std::size_t threads_ = 1;  ///< With the caller's.
};

}  // namespace clf::python
