#pragma once

#include <string>

namespace clf::test {

/// A file of the checkout, such as "docs/filters.md".
[[nodiscard]] std::string sourcePath(const std::string& relative);

/// A file of the build, such as "bin/clfilter".
[[nodiscard]] std::string buildPath(const std::string& relative);

}  // namespace clf::test
