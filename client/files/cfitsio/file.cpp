#include "files/cfitsio/file.hpp"

#include <algorithm>

#include "support/refuse.hpp"

namespace clf::client {

const FitsType& fitsType(clfilterType type) { return *std::ranges::find(kFitsTypes, type, &FitsType::type); }

void checkFits(int status, const char* meaning) {
  if (status == 0) return;
  std::array<char, FLEN_STATUS> text{};
  fits_get_errstatus(status, text.data());
  refuse("{} ({})", meaning, text.data());
}

}  // namespace clf::client
