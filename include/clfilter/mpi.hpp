// Plans across ranks in C++17: a header-only layer over mpi.h, which says what each call does.
#pragma once

#include <clfilter/mpi.h>

#include <clfilter/clfilter.hpp>

namespace clfilter {

/// Destroy it before MPI_Finalize.
class MpiPlan {
  using Slabs = detail::List<clfilterSlab, clfilterSlab>;
  using Buffers = detail::List<Buffer, clfilterBuffer>;

 public:
  MpiPlan(MPI_Comm comm, const Plan& plan, detail::Handle<cl_command_queue> queue, const std::string& axes,
          const Slabs& inputs, const Slabs& outputs) {
    clfilterMpiPlan created = nullptr;
    detail::check(clfilterMpiCreatePlan(comm, plan.get(), queue.raw, axes.c_str(), inputs.size(), inputs.data(),
                                        outputs.size(), outputs.data(), &created));
    plan_.reset(created);
  }

  [[nodiscard]] clfilterMpiPlan get() const noexcept { return plan_.get(); }

  void execute(const Buffers& inputs, const Buffers& outputs) {
    detail::check(clfilterMpiExecute(get(), inputs.size(), inputs.data(), outputs.size(), outputs.data()));
  }
  void setConstant(const std::string& name, double value) {
    detail::check(clfilterMpiSetConstant(get(), name.c_str(), value));
  }

 private:
  struct Destroy {
    void operator()(clfilterMpiPlan plan) const { clfilterMpiDestroyPlan(plan); }
  };
  std::unique_ptr<clfilterMpiPlan_, Destroy> plan_;
};

}  // namespace clfilter
