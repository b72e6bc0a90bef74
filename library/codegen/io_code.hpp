#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/custom_calls.hpp"
#include "codegen/pass.hpp"
#include "ir/dataflow.hpp"

namespace clf {

/// A pass's `load` functions and its `store`, and the fields of Arguments that they use.
struct IoCode {
  std::string functions;
  std::vector<Field> fields;
  std::vector<std::size_t> constants;  ///< Those of the plan that they use. The Kth is `io->constantK`.
  CustomCalls custom;
  std::set<std::string_view> routineFiles;
  bool calculates = false;  ///< They need the kernel files that define the operations.
};

/// The arrays of a pass in the order of its pointers: those fetched, then those written.
[[nodiscard]] std::vector<NodeId> pointersOf(const Pass& pass);

/// `arrayK`. An array with an accessor has another name, so that code which would bypass that does not compile.
[[nodiscard]] std::string pointerName(std::size_t pointer, const Array& array);

/// The functions reach each array through the member of Io that `pointerName` gives.
[[nodiscard]] IoCode writeIoCode(const Pass& pass, const Dataflow& flow, const Arrays& arrays);

}  // namespace clf
