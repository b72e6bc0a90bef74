#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/device.hpp"

// The format of a file in the disk cache; docs/cache.md lays it out.

namespace clf {

/// Everything that a binary depends on, as text: a line for each part of the toolchain, then the source.
[[nodiscard]] std::string cacheKey(const Toolchain& toolchain, std::string_view source);

/// Sixteen hexadecimal digits.
[[nodiscard]] std::string keyDigest(std::string_view key);

[[nodiscard]] std::string encodeEntry(std::string_view key, std::string_view binary);

/// The binary, if the entry is of this version, whole, undamaged and for exactly this key.
[[nodiscard]] std::optional<std::string> decodeEntry(std::string_view entry, std::string_view key);

struct EntryLabel {
  std::string device, driver;
};

inline constexpr std::size_t entryLabelBytes = 1024;

/// Needs only an entry's first `entryLabelBytes`. Empty for an entry of another version.
[[nodiscard]] EntryLabel entryLabel(std::string_view entry);

}  // namespace clf
