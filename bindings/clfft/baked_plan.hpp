#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "pipeline.hpp"
#include "problem.hpp"
#include "request.hpp"
#include "runtime/scratch_pool.hpp"
#include "staging.hpp"

namespace clf::clfft {

/// All that runs a problem on some devices. Safe from many threads.
///
///     input -> [staged pre-callback] -> pipeline -> [staged post-callback] -> output
///     temporary buffer:   | the pipeline's scratch | packed input | packed output |
class BakedPlan {
 public:
  BakedPlan(const Problem& problem, cl::Context context, std::vector<cl::Device> devices);

  [[nodiscard]] std::size_t temporaryBytes() const { return temporaryBytes_; }

  /// `device` is the queue's, and one of the bake.
  void enqueue(const Request& request, cl_device_id device);

 private:
  void bakePipelines();
  /// Takes a fused callback out of the pipeline.
  void stage(Operand& operand, std::optional<Staging>& staging);
  [[nodiscard]] bool suffices(cl_mem temporary) const;
  void launch(const Request& request, cl_device_id device, const Planes& inputs, const Planes& outputs);

  const cl::Context context_;
  const std::vector<cl::Device> devices_;
  const Problem whole_;
  Problem piped_;  ///< What the stagings leave to the pipelines.
  std::optional<Staging> before_, after_;
  std::map<clfftDirection, Pipeline> pipelines_;
  std::size_t packedInput_ = 0, packedOutput_ = 0, temporaryBytes_ = 0;

  std::mutex mutex_;
  /// For a plan that is out of place, and is given one buffer on both sides.
  std::unique_ptr<BakedPlan> inPlace_;
  std::optional<ScratchPool> pool_;  ///< One for both directions.
};

}  // namespace clf::clfft
