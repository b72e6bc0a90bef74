#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reference/array.hpp"
#include "reference/types.hpp"
#include "support/storage.hpp"

namespace clfilter {
class Error;
}

namespace clf::test {

struct JobInput {
  reference::Array values;
  Storage storage{};
};

struct JobOutput {
  std::optional<Storage> storage{};          ///< Without one, the value's natural layout.
  std::string value{};                       ///< A name in the pipeline, such as `in0`; by default its result.
  std::optional<std::size_t> inPlaceOver{};  ///< The input whose buffer it shares.
};

/// A plan and its data. Without pipeline text, the result is the first input.
struct Job {
  std::string pipeline;
  std::vector<JobInput> inputs;
  std::vector<JobOutput> outputs{JobOutput{}};
  std::string solver = "auto";
  std::string precision = "auto";

  [[nodiscard]] std::string text() const;
};

/// An output, back on the host.
struct Produced : reference::Array {
  reference::Type type = reference::F32;
  bool doubleWork = false;  ///< The job called for double precision.
};

struct Outcome {
  std::vector<Produced> outputs;
  std::size_t scratchBytes = 0;
  std::string description;

  [[nodiscard]] std::size_t passes() const;
  [[nodiscard]] bool used(const std::string& solver) const { return description.find(solver) != std::string::npos; }
};

/// Runs a job on the test device, with poison in the outputs, in the scratch and between the inputs' elements.
/// Throws if any byte changed outside the outputs' elements and the scratch, and `clfilter::Error` for a refusal.
[[nodiscard]] Outcome run(const Job& job);

/// The same for one input and one output.
[[nodiscard]] Produced run(const std::string& pipeline, const reference::Array& input, const Storage& from = {},
                           const std::optional<Storage>& to = {});

/// A GPU reserves a kernel's private memory for every work-item that it could run, which for a CPU schedule can be tens
/// of gigabytes, and the other test processes then starve. So in a single round this ends such a test as skipped.
void skipIfTooGreedy(const std::string& solver);

/// In more rounds, this does so if the error is the driver's refusal of that memory.
void skipIfDeviceLacksRoom(const std::string& solver, const clfilter::Error& error);

/// Destroys the plans of earlier jobs, which are kept for their programs.
void forgetPlans();

/// Numbers as pipeline text, without loss.
[[nodiscard]] std::string commaList(const std::vector<double>& numbers);
[[nodiscard]] std::string commaList(const std::vector<std::int64_t>& numbers);

/// The parameters `weights` and `shape`.
[[nodiscard]] std::string weightsText(const reference::Array& weights);

}  // namespace clf::test
