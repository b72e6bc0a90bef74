#pragma once

#include "reference/array.hpp"

// The photographic filters that read neighbours. Where single precision may rightly decide a threshold or a nearest
// pixel the other way, the result is NaN.
namespace reference {

struct Photo {
  Array samples;
  bool alpha = false;
  double white = 1;
};

[[nodiscard]] Result blur(const Photo& photo, double radius, double sigma);
[[nodiscard]] Result unsharpMask(const Photo& photo, double radius, double sigma, double gain, double threshold);
[[nodiscard]] Result motionBlur(const Photo& photo, double radius, double sigma, double degrees);
[[nodiscard]] Result rotationalBlur(const Photo& photo, double degrees);
[[nodiscard]] Result despeckle(const Photo& photo);
[[nodiscard]] Result localContrast(const Photo& photo, double radius, double strength);
[[nodiscard]] Result waveletDenoise(const Photo& photo, double threshold, double softness);

}  // namespace reference
