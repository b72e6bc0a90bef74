#pragma once

#include <CL/cl.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "planner/planner.hpp"
#include "tuner/tuning_file.hpp"

// Each winner is a file of its own beside the binary cache, so processes need no lock and lose nothing of one
// another's. Where it cannot be written, it lasts as long as the process.
namespace clf {

/// The stored winners of one device and driver, as one bake sees them. A damaged file counts as none.
class Winners {
 public:
  Winners(cl_device_id device, const DeviceFacts& facts);

  [[nodiscard]] const Winner* find(const std::string& key);
  [[nodiscard]] bool foundAny() const;
  /// Takes the problem and what was found, and adds the device.
  void keep(Winner winner);

  /// The options, with these winners. They refer to this object.
  [[nodiscard]] PlannerOptions guiding(PlannerOptions options);

 private:
  Winner blank_;
  std::map<std::string, std::optional<Winner>> read_;
};

/// Those of all devices, as a tuning file.
[[nodiscard]] std::string exportWinners();
/// Replaces those for the same device and problem. A text with a fault changes nothing.
void importWinners(std::string_view text);
void clearWinners();

}  // namespace clf
