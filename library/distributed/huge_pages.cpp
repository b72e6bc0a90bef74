#include "distributed/huge_pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace clf {

void preferHugePages([[maybe_unused]] std::byte* memory, [[maybe_unused]] std::int64_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t hugePage = 2 << 20;
  void* first = memory;
  auto left = static_cast<std::size_t>(bytes);
  if (std::align(hugePage, hugePage, first, left) != nullptr) madvise(first, left - left % hugePage, MADV_HUGEPAGE);
#endif
}

}  // namespace clf
