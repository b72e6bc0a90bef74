// The only file that is compiled with the paths, so that a compiler cache can share the others between checkouts.
#include "support/paths.hpp"

namespace clf::test {

std::string sourcePath(const std::string& relative) { return CLFILTER_SOURCE_DIR "/" + relative; }

std::string buildPath(const std::string& relative) { return CLFILTER_BUILD_DIR "/" + relative; }

}  // namespace clf::test
