#pragma once

#include <cstddef>
#include <cstdint>

namespace clf {

/// Advises the system, before the memory is first written. A transpose touches many pages for few bytes each.
void preferHugePages(std::byte* memory, std::int64_t bytes);

}  // namespace clf
