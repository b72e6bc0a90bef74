#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace clf::client {

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw std::runtime_error(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace clf::client
