#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clf {

/// Program binaries in a directory that many processes may use at once.
struct DiskCache {
  bool enabled = false;
  std::string directory;
  std::uint64_t limitBytes = 0;

  [[nodiscard]] static DiskCache fromEnvironment();

  /// Any fault is a miss.
  [[nodiscard]] std::optional<std::string> load(std::string_view key) const;
  /// Then evicts the least recently used entries. Any fault leaves the binary uncached.
  void store(std::string_view key, std::string_view binary) const;

  /// These two also serve a cache that is turned off. Neither touches a file that is not the cache's.
  void clear() const;
  [[nodiscard]] std::string infoJson() const;
};

}  // namespace clf
