#include <cstdlib>

#include "files/cfitsio/file.hpp"
#include "files/fits.hpp"

namespace clf::client {
namespace {

constexpr const char* kCannotEncode = "cannot encode it as FITS";

/// CFITSIO grows this as it writes.
struct MemoryFile {
  MemoryFile() = default;
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { std::free(start); }

  void* start = nullptr;
  std::size_t capacity = 0;
};

}  // namespace

Bytes encodeFits(const Array& array) {
  MemoryFile memory;
  fitsfile* created = nullptr;
  int status = 0;
  checkFits(fits_create_memfile(&created, &memory.start, &memory.capacity, array.data.size(), std::realloc, &status),
            kCannotEncode);
  FitsFile file(created);

  // Each call does nothing once the status is set.
  const FitsType& type = fitsType(array.type);
  std::vector<LONGLONG> lengths(array.shape.rbegin(), array.shape.rend());
  fits_create_imgll(file.get(), type.image, static_cast<int>(lengths.size()), lengths.data(), &status);
  for (const auto* cards : {&array.fitsCards.coordinates, &array.fitsCards.others}) {
    for (const std::string& card : *cards) fits_write_record(file.get(), card.c_str(), &status);
  }
  // CFITSIO swaps the bytes of what it is given and swaps them back.
  auto* const elements = const_cast<std::byte*>(array.data.data());
  const auto count = static_cast<LONGLONG>(array.data.size() / clfilter::elementSize(array.type));
  fits_write_img(file.get(), type.element, 1, count, elements, &status);
  LONGLONG end = 0;
  fits_get_hduaddrll(file.get(), nullptr, nullptr, &end, &status);
  checkFits(fits_close_file(file.release(), &status), kCannotEncode);
  const auto* const start = static_cast<const std::byte*>(memory.start);
  return {start, start + end};
}

}  // namespace clf::client
