#pragma once

#include <memory>
#include <span>

#include "problem.hpp"
#include "request.hpp"

namespace clf::clfft {

/// A baked plan of clfilter's for one direction of a problem, with the problem's callbacks fused into it.
class Pipeline {
 public:
  /// The buffers of one operand, which both begin at this offset in bytes.
  struct Place {
    Planes planes{};
    std::size_t offset = 0;
  };

  Pipeline(const Problem& problem, clfftDirection direction, cl_context context, std::span<const cl::Device> devices);

  [[nodiscard]] std::size_t scratchBytes(cl_device_id device) const;

  void enqueue(cl_command_queue queue, const Place& input, const Place& output, cl_mem scratch,
               std::span<const cl_event> waitEvents, cl_event* done) const;

  /// Programs count on a second plan of the same kind compiling nothing, so the latest pipelines outlive their plans.
  static void releaseLatest();

 private:
  Operand input_, output_;
  std::shared_ptr<clfilterPlan_> plan_;
};

}  // namespace clf::clfft
