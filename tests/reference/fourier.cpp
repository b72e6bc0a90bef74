#include "reference/fourier.hpp"

#include <fftw3.h>

#include <cmath>
#include <utility>

#include "reference/linear.hpp"

namespace reference {
namespace {

/// In place, and without a scale.
void transformAlong(Array& array, std::size_t along, bool inverse) {
  std::int64_t inner = 1;
  for (std::size_t dim = along + 1; dim <= channelDim; ++dim) inner *= array.dims.lengths[dim];
  const std::int64_t length = array.dims.lengths[along], block = length * inner;
  const fftw_iodim64 axis{length, inner, inner};
  const std::array<fftw_iodim64, 2> others{{{std::ssize(array.values) / block, block, block}, {inner, 1, 1}}};
  double *real = array.values.data(), *imaginary = array.imaginary.data();
  // FFTW's transform of split parts has one sign. Exchanging the parts gives the other.
  if (inverse) std::swap(real, imaginary);
  fftw_plan plan =
      fftw_plan_guru64_split_dft(1, &axis, 2, others.data(), real, imaginary, real, imaginary, FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
}

/// Cuts a dimension, or extends it by zeros. With `hermitian`, its upper half is the conjugate of its lower.
Array withLength(const Array& array, std::size_t dim, std::int64_t length, bool hermitian) {
  Dims dims = array.dims;
  dims.lengths[dim] = length;
  const auto part = [&](const std::vector<double>& from, double mirroredSign) {
    return tabulate(dims, [&](Index index) {
      const bool mirrored = hermitian && index[dim] > length / 2;
      if (mirrored) index[dim] = length - index[dim];
      if (index[dim] >= array.dims.lengths[dim]) return 0.0;
      return from[array.dims.positionOf(index)] * (mirrored ? mirroredSign : 1);
    });
  };
  Array result = part(array.values, 1);
  result.imaginary = part(array.imaginary, -1).values;
  return result;
}

}  // namespace

std::vector<std::size_t> Transform::dimsIn(const Dims& dims) const {
  std::vector<std::size_t> chosen;
  for (std::size_t dim = dims.dimOf(0); dim <= xDim; ++dim) {
    if (axes.empty() || axes.find("bzyx"[dim]) != std::string::npos) chosen.push_back(dim);
  }
  return chosen;
}

Array transformed(const Array& input, const Transform& transform) {
  const bool inverse = transform.filter.starts_with('i');
  const std::vector<std::size_t> dims = transform.dimsIn(input.dims);
  const std::size_t halved = dims.back();
  const std::int64_t given = input.dims.lengths[halved];
  Array array = input;
  array.imaginary.resize(array.values.size());
  double points = 1;
  for (const std::size_t dim : dims) {
    if (dim == halved && transform.filter == "irfft") {
      array = withLength(array, dim, transform.size > 0 ? transform.size : 2 * (given - 1), true);
    }
    transformAlong(array, dim, inverse);
    points *= static_cast<double>(array.dims.lengths[dim]);
  }
  if (transform.filter == "rfft") array = withLength(array, halved, given / 2 + 1, false);
  if (transform.filter == "irfft") array.imaginary.clear();
  const bool divides = (transform.norm == "backward") == inverse;
  const double divisor = transform.norm == "ortho" ? std::sqrt(points) : divides ? points : 1;
  return mapped(std::move(array), [divisor](double value) { return value / divisor; });
}

Result richardsonLucy(const Array& data, const Array& psf, int iterations, const Border& border) {
  Array estimate(data.dims, 1);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const Array blurred = convolve(estimate, psf, border).value;
    const Array quotient =
        tabulate(data.dims, [&](const Index& at) { return blurred[at] > 0 ? data[at] / blurred[at] : 0; });
    const Array correction = correlate(quotient, psf, border).value;
    estimate = tabulate(data.dims, [&](const Index& at) { return estimate[at] * correction[at]; });
  }
  return {estimate, absolute(estimate), 2 * iterations};
}

}  // namespace reference
