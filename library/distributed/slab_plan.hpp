#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <span>

#include "distributed/slab_worker.hpp"

namespace clf {

/// A plan that is divided among the ranks. It decides what travels and when; its worker holds and computes the slabs.
/// Both calls are collective, and fail on all ranks or on none.
class SlabPlan {
 public:
  /// When convolutions with deep halos go through the transforms of spectral_convolution.hpp.
  enum class Spectra { Always, IfNeeded };

  /// Takes the first course that fits on every rank. The transport and the worker must outlive it.
  SlabPlan(Transport& transport, SlabWorker& worker, const Recipe& recipe, std::span<const Placement> given,
           Spectra spectra);
  SlabPlan(const SlabPlan&) = delete;
  SlabPlan& operator=(const SlabPlan&) = delete;
  ~SlabPlan();

  void run();

 private:
  /// Returns the refusal if the course does not fit.
  [[nodiscard]] std::exception_ptr tryToPrepare(const Graph& graph, const std::function<SlabCourse()>& course);
  void prepare(const Graph& graph, SlabCourse course, bool cutsAll);
  void runStep(std::size_t step, const Rounds::Places& places);
  void exchangeHalos(const Share& share, const Rounds::Places& places);
  void compute(const Share& share, const Rounds::Places& places);
  void computeAndTranspose(const Share& share, const Rounds::Places& places);
  void start(const Share& share, std::size_t portion, const Rounds::Places& places);
  [[nodiscard]] bool isSet(std::size_t place);

  Transport& transport_;
  SlabWorker& worker_;
  std::int64_t portionBytes_;
  SlabSchedule schedule_;
  std::shared_ptr<std::byte> messages_;
  bool messagesInUse_ = false;  ///< By MPI, after a failure. Such memory is never freed.
  Merger merger_;
};

}  // namespace clf
