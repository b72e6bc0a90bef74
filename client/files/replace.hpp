#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>

namespace clf::client {

/// Refuses now what `replaceFile` would refuse after the work.
void checkReplaceable(const std::string& path);

/// Whether two paths, which need not exist, lead to one place.
[[nodiscard]] bool isSameFile(const std::string& first, const std::string& second);

/// Writes beside the file and renames, so that it is either whole or as it was. Links and permissions stay.
void replaceFile(const std::string& path, std::initializer_list<std::span<const std::byte>> parts);

}  // namespace clf::client
