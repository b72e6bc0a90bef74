// Our parsers as functions of any bytes. Each returns normally unless it has found a fault.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clf::test {

struct FuzzTarget {
  std::string_view name;
  /// Returns whether the parser accepted the bytes.
  bool (*feed)(std::string_view bytes);
  /// Good inputs to start from.
  std::vector<std::string> (*seeds)();
};

[[nodiscard]] std::span<const FuzzTarget> fuzzTargets();

}  // namespace clf::test
