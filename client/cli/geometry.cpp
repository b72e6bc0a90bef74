#include "cli/geometry.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace clf::client {
namespace {

/// These leave each pixel in its place, along every axis that keeps its length. A filter that is not known does not.
constexpr std::string_view kStationaryFilters =
    " gaussian box separable convolve correlate median rank minimum maximum erode dilate open close convert sobel "
    "laplace gradient_magnitude laplacian_of_gaussian reduce richardson_lucy contrast modulate grayscale function "
    "composite add_noise equalize contrast_stretch blur unsharp_mask motion_blur rotational_blur local_contrast "
    "wavelet_denoise despeckle result label fill_holes distance reconstruct watershed eigenvalues ";

/// One axis of one value.
struct Track {
  AxisPlace place;
  int transforms = 0;      ///< Forward less inverse ones. At 0 the axis is one of space again.
  std::size_t length = 0;  ///< When it last was one of space.

  bool operator==(const Track&) const = default;
};
using TrackByValue = std::map<clfilter::Value, std::optional<Track>>;

/// Counts from x; 3 for the batch and the channels.
std::size_t distanceFromX(char axis) { return std::min<std::size_t>(std::string_view("xyz").find(axis), 3); }

std::size_t lengthAlong(const clfilter::Plan& plan, clfilter::Value value, char axis) {
  const clfilter::Layout layout = plan.valueLayout(value);
  if (axis == 'b' || axis == 'c') return axis == 'b' ? layout.batch : layout.channels;
  return distanceFromX(axis) < layout.rank ? layout.shape[layout.rank - 1 - distanceFromX(axis)] : 1;
}

/// The sources that are not broadcast along the axis must agree. A spectrum that meets a window stays a spectrum.
std::optional<Track> commonTrack(const clfilter::Plan& plan, const Stage& stage, char axis, const TrackByValue& known) {
  std::vector<Track> tracks;
  for (const clfilter::Value source : stage.sources) {
    const std::optional<Track>& track = known.at(source);
    if (!track || lengthAlong(plan, source, axis) != lengthAlong(plan, stage.value, axis)) continue;
    if (track->transforms != 0) return track;
    tracks.push_back(*track);
  }
  if (tracks.empty() || std::ranges::count(tracks, tracks.front()) < std::ssize(tracks)) return std::nullopt;
  return tracks.front();
}

/// Through a `slice` or a `flip` that names the axis.
Track slicedTrack(const clfilter::Plan& plan, const Stage& stage, char axis, Track track) {
  const auto along = [&](const char* name) {
    const std::vector<double> given = plan.stageNumbers(stage.value, name);
    if (given.size() == 1) return given.front();
    if (!stage.isGiven("axes")) return given[given.size() - 1 - distanceFromX(axis)];
    std::string axes = plan.stageText(stage.value, "axes");
    std::erase_if(axes, [](char letter) { return letter == ',' || letter == ' '; });
    return given[axes.find(axis)];
  };
  const auto length = static_cast<double>(lengthAlong(plan, stage.sources.front(), axis));
  const double step = stage.filter == "flip" ? -1 : along("step");
  double start = stage.isGiven("start") ? along("start") : step > 0 ? 0 : -1;
  start = std::clamp(start < 0 ? start + length : start, 0.0, length - 1);
  // The first pixel keeps its centre.
  track.place.offset += track.place.step * (start + (1 - step) / 2);
  track.place.step *= step;
  track.length = lengthAlong(plan, stage.value, axis);
  return track;
}

/// Of a parameter with one number for all axes, or one for each.
double numberAlong(const clfilter::Plan& plan, const Stage& stage, const char* name, char axis) {
  const std::vector<double> given = plan.stageNumbers(stage.value, name);
  return given[given.size() == 1 ? 0 : given.size() - 1 - distanceFromX(axis)];
}

/// Of the pixels that border=valid drops along an axis, those before the first that it keeps.
double droppedBefore(const clfilter::Plan& plan, const Stage& stage, char axis, std::size_t dropped) {
  const auto all = static_cast<double>(dropped);
  if (isAmong(stage.filter, " open close ")) return all / 2;
  const double centre = std::ceil(all / 2) + (stage.isGiven("origin") ? numberAlong(plan, stage, "origin", axis) : 0);
  return isAmong(stage.filter, " convolve dilate ") ? all - centre : centre;
}

std::optional<Track> trackThrough(const clfilter::Plan& plan, const Stage& stage, char axis,
                                  const TrackByValue& known) {
  if (stage.isPointwise()) return commonTrack(plan, stage, axis, known);
  std::optional<Track> track = known.at(stage.sources.front());
  const std::size_t before = lengthAlong(plan, stage.sources.front(), axis),
                    after = lengthAlong(plan, stage.value, axis);
  if (!track || (before == 1 && after == 1)) return track;
  const std::string& filter = stage.filter;
  const auto isNamed = [&](bool byDefault) {
    return stage.isGiven("axes") ? plan.stageText(stage.value, "axes").find(axis) != std::string::npos : byDefault;
  };

  if (!stage.filtersOfLoop.empty()) {
    const auto movesNothing = [](const std::string& name) {
      return isAmong(name, kStationaryFilters) ||
             isAmong(name, " begin_loop carry end_loop expr custom stencil custom_window fft rfft ifft irfft ");
    };
    return std::ranges::all_of(stage.filtersOfLoop, movesNothing) ? track : std::nullopt;
  }
  if (isAmong(filter, " fft rfft ifft irfft ")) {
    if (isNamed(distanceFromX(axis) < 3)) track->transforms += filter.starts_with('i') ? -1 : 1;
    return track->transforms != 0 || after == track->length ? track : std::nullopt;
  }
  if (isAmong(filter, " crop pad resize ")) {
    if (before == after) return track;
    if (track->transforms != 0) return std::nullopt;
    if (filter == "resize") {
      track->place.step *= static_cast<double>(before) / static_cast<double>(after);
    } else {
      const double pixels = numberAlong(plan, stage, filter == "crop" ? "start" : "before", axis);
      track->place.offset += track->place.step * (filter == "crop" ? pixels : -pixels);
    }
    track->length = after;
    return track;
  }
  if (isAmong(filter, " slice flip roll fftshift ifftshift transpose ")) {
    if (!isNamed(distanceFromX(axis) < 3)) return track;
    if (track->transforms != 0) return filter.ends_with("shift") ? track : std::nullopt;
    return isAmong(filter, " slice flip ") ? std::optional(slicedTrack(plan, stage, axis, *track)) : std::nullopt;
  }
  if (filter == "concatenate" || (filter == "take" && stage.isGiven("indices"))) {
    const char slowest = "xyz"[plan.valueLayout(stage.sources.front()).rank - 1];
    const bool isAlong = axis == (stage.isGiven("axis") ? plan.stageText(stage.value, "axis").front() : slowest);
    return isAlong ? std::nullopt : track;
  }
  if (after < before && track->transforms == 0 && stage.isGiven("border") && isAmong(filter, kStationaryFilters)) {
    track->place.offset += track->place.step * droppedBefore(plan, stage, axis, before - after);
    track->length = after;
    return track;
  }
  const bool stays = filter == "quantile" ? !isNamed(axis != 'c') : isAmong(filter, kStationaryFilters);
  return stays && before == after ? track : std::nullopt;
}

}  // namespace

Placement placeOfResult(const clfilter::Plan& plan, const std::vector<Stage>& stages, clfilter::Value input) {
  Placement placement;
  for (const char axis : std::string_view("bzyxc")) {
    TrackByValue known;
    known[input] = Track{{}, 0, lengthAlong(plan, input, axis)};
    for (const Stage& stage : stages) {
      known.emplace(stage.value, stage.isInput() ? std::nullopt : trackThrough(plan, stage, axis, known));
    }
    const std::optional<Track>& track = known.at(stages.back().value);
    if (track && track->transforms == 0) placement[axis] = track->place;
  }
  return placement;
}

}  // namespace clf::client
