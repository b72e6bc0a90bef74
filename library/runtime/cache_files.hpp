#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Files in a directory that many processes use at once. None of these fails.
namespace clf {

/// What mkstemp replaces, after the name of the file that a draft will become.
inline constexpr std::string_view draftSuffix = ".XXXXXX";

/// As many of the first bytes as can be read.
[[nodiscard]] std::string readStart(const std::string& path, std::size_t bytes);

void makePrivateDirectory(const std::string& directory);

/// Readers see the whole file or none. There is no fsync, so they must recognise what a crash leaves behind.
[[nodiscard]] bool writeByRename(const std::string& path, std::string_view content);

}  // namespace clf
