#include "support/storage.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <stdexcept>
#include <string_view>

namespace clf::test {
namespace {

using namespace reference;

constexpr std::string_view dimLetters = "bzyxc";
/// A multiple of any vector's size, so that an offset of 0 stays aligned.
constexpr std::size_t guardBytes = 256;

constexpr unsigned halfSign = 0x8000, halfInfinity = 0x7C00, halfNan = 0x7E00, halfFractionBits = 10;

double fromHalf(std::uint16_t bits) {
  const unsigned size = bits & ~halfSign;
  const int exponent = static_cast<int>(size >> halfFractionBits);
  const unsigned fraction = size % (1U << halfFractionBits);
  double value = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (size >= halfInfinity) value = size == halfInfinity ? HUGE_VAL : NAN;
  return bits & halfSign ? -value : value;
}

std::uint16_t toHalf(double value) {
  if (std::isnan(value)) return halfNan;
  const unsigned sign = std::signbit(value) ? halfSign : 0;
  if (std::isinf(value)) return sign | halfInfinity;
  // The significand's leading bit carries into the exponent.
  const double unit = step(value, F16);
  return sign | (((std::ilogb(unit) + 24) << halfFractionBits) + static_cast<unsigned>(std::abs(value) / unit));
}

/// Calls `use` with a variable of the C++ type that holds the bits of a real element.
template <typename Use>
auto withBits(Type type, Use use) {
  switch (type) {
    case U8:
      return use(std::uint8_t{});
    case I16:
      return use(std::int16_t{});
    case U32:
      return use(std::uint32_t{});
    case I32:
      return use(std::int32_t{});
    case F32:
      return use(float{});
    case F64:
      return use(double{});
    default:
      return use(std::uint16_t{});
  }
}

void encode(double value, Type type, unsigned char* bytes) {
  const bool fits = std::isnan(value) ? !isInteger(type) : stored(value, type) == value;
  if (!fits) throw std::invalid_argument(fmt::format("{} cannot hold the test's {}", facts(type).name, value));
  withBits(type, [&](auto bits) {
    bits = static_cast<decltype(bits)>(type == F16 ? toHalf(value) : value);
    std::memcpy(bytes, &bits, sizeof bits);
  });
}

double decode(Type type, const unsigned char* bytes) {
  const double value = withBits(type, [&](auto bits) {
    std::memcpy(&bits, bytes, sizeof bits);
    return static_cast<double>(bits);
  });
  return type == F16 ? fromHalf(static_cast<std::uint16_t>(value)) : value;
}

}  // namespace

std::string Storage::text() const {
  return fmt::format("{}, order {}, flipped '{}', gaps {}, offset {}", facts(type).name, order, flipped,
                     fmt::join(gaps, ","), offset);
}

Placement::Placement(const Dims& dims, const Storage& storage) : dims_(dims), storage_(storage) {
  std::int64_t packed = 1, first = storage.offset, end = storage.offset + 1;
  for (std::size_t place = dimLetters.size(); place-- > 0;) {
    const char letter = storage.order.at(place);
    const std::size_t dim = dimLetters.find(letter);
    const std::int64_t stride = packed + storage.gaps.at(dim), span = stride * (dims.lengths[dim] - 1);
    const bool flipped = storage.flipped.find(letter) != std::string::npos;
    strides_[dim] = flipped ? -stride : stride;
    first += flipped ? span : 0;
    end += span;
    packed = stride * dims.lengths[dim];
  }
  const std::size_t guard = storage.guarded ? guardBytes : 0;
  origin_ = guard + first * facts(storage.type).bytes;
  bufferBytes_ = guard + end * facts(storage.type).bytes + guard;
}

clfilterLayout Placement::layout() const {
  clfilterLayout layout = clfilterDenseLayout(storage_.type, dims_.rank, nullptr);
  for (std::size_t axis = 0; axis < dims_.rank; ++axis) {
    layout.shape[axis] = dims_.lengths[dims_.dimOf(axis)];
    layout.strides[axis] = strides_[dims_.dimOf(axis)];
  }
  layout.channels = dims_.lengths[channelDim];
  layout.channelStride = strides_[channelDim];
  layout.batch = dims_.lengths[batchDim];
  layout.batchStride = strides_[batchDim];
  layout.flags = storage_.flags;
  layout.white = storage_.white;
  return layout;
}

std::size_t Placement::byteOf(std::size_t position) const {
  const Index index = dims_.indexOf(position);
  std::int64_t elements = 0;
  for (std::size_t dim = 0; dim < index.size(); ++dim) elements += index[dim] * strides_[dim];
  return origin_ + elements * facts(storage_.type).bytes;
}

void Placement::write(const Array& array, Bytes& buffer) const {
  const Type part = facts(storage_.type).part;
  for (std::size_t position = 0; position < array.values.size(); ++position) {
    unsigned char* element = &buffer.at(byteOf(position));
    encode(array.values[position], part, element);
    if (part == storage_.type) continue;
    encode(array.imaginary.empty() ? 0 : array.imaginary.at(position), part, element + facts(part).bytes);
  }
}

Array Placement::read(const Bytes& buffer) const {
  const Type part = facts(storage_.type).part;
  Array array(dims_);
  for (std::size_t position = 0; position < array.values.size(); ++position) {
    const unsigned char* element = &buffer.at(byteOf(position));
    array.values[position] = decode(part, element);
    if (part != storage_.type) array.imaginary.push_back(decode(part, element + facts(part).bytes));
  }
  return array;
}

void Placement::copy(const Bytes& from, Bytes& to) const {
  for (std::size_t position = 0; position < dims_.count(); ++position) {
    const std::size_t byte = byteOf(position);
    std::memcpy(&to.at(byte), &from.at(byte), facts(storage_.type).bytes);
  }
}

}  // namespace clf::test
