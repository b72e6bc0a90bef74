#pragma once

#include <span>
#include <string>
#include <string_view>

namespace clf {

/// A caller's text made fit for a message: in quotes, and cut short if long.
[[nodiscard]] std::string quoted(std::string_view text);

/// Such as: unknown filter "gausian"; did you mean "gaussian"?
[[nodiscard]] std::string unknownName(std::string_view kind, std::string_view name,
                                      std::span<const std::string_view> known);

}  // namespace clf
