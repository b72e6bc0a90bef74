#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace clf::client {

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw std::runtime_error(fmt::format(message, std::forward<Args>(args)...));
}

/// Puts the file's name before the message of any failure.
template <typename Action>
auto about(const std::string& path, Action action) {
  try {
    return action();
  } catch (const std::runtime_error& error) {
    refuse("{}: {}", path, error.what());
  }
}

}  // namespace clf::client
