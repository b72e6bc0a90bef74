#pragma once

#include <functional>
#include <span>

#include "base/error.hpp"
#include "distributed/transport.hpp"

namespace clf {

/// A failure that all ranks have.
class SharedError : public Error {
 public:
  using Error::Error;
};

/// Runs each rank's own step. If it fails on any, every rank fails with the status and message of the lowest such rank.
/// A step makes no collective call, and waits for nothing that a rank which has failed would have to do.
void together(Transport& transport, const std::function<void()>& step);

/// Runs all of a collective call. A failure that the ranks have not agreed on raises the alarm, so none waits for ever.
void withAlarm(Transport& transport, const std::function<void()>& call);

template <typename T>
[[nodiscard]] T broadcastValue(Transport& transport, T value, int root) {
  transport.broadcast(std::as_writable_bytes(std::span(&value, 1)), root);
  return value;
}

/// The root's string or vector.
template <typename List>
[[nodiscard]] List broadcastList(Transport& transport, List list, int root) {
  list.resize(broadcastValue(transport, list.size(), root));
  transport.broadcast(std::as_writable_bytes(std::span(list)), root);
  return list;
}

}  // namespace clf
