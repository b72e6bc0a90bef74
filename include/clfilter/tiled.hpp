// Tiled runs on host memory in C++17: a header-only layer over clfilter.h, which says what the calls do.
#pragma once

#include <clfilter/pool.hpp>
#include <exception>
#include <functional>
#include <mutex>

namespace clfilter {

/// An array's element 0, or a function `(offset, bytes, tile)` that moves its bytes and may throw.
template <typename Memory, typename Tile>
struct HostArray {
  using Transfer = std::function<void(cl_long offset, std::size_t bytes, Tile* tile)>;

  HostArray(Memory* first) : memory(first) {}
  template <typename Function, std::enable_if_t<std::is_invocable_v<Function&, cl_long, std::size_t, Tile*>, int> = 0>
  HostArray(Function function) : transfer(std::move(function)) {}

  Memory* memory = nullptr;
  Transfer transfer;
};
using HostInput = HostArray<const void, void>;
using HostOutput = HostArray<void, const void>;

/// An array's element 0, or a function `(box)` that moves a box of it and may throw.
template <typename Memory>
struct BoxArray {
  using Transfer = std::function<void(const clfilterBox& box)>;

  BoxArray(Memory* first) : memory(first) {}
  template <typename Function, std::enable_if_t<std::is_invocable_v<Function&, const clfilterBox&>, int> = 0>
  BoxArray(Function function) : transfer(std::move(function)) {}

  Memory* memory = nullptr;
  Transfer transfer;
};
using BoxInput = BoxArray<const void>;
using BoxOutput = BoxArray<void>;

struct TiledOptions {
  const Pool* pool = nullptr;
  std::size_t memory = 0;
  std::function<bool(double done)> progress = nullptr;  ///< Returns false to cancel.
};

namespace detail {

/// Carries the first exception of a callback past the C interface.
class Callbacks {
 public:
  explicit Callbacks(const TiledOptions& options) : options_(options) {}

  /// `call` is a tiled run of the C interface, and `Raw` is its kind of array.
  template <typename Raw, typename Call, typename Inputs, typename Outputs>
  void run(Call call, const Plan& plan, const Inputs& inputs, const Outputs& outputs) {
    const std::vector<Raw> from = adapt<Raw>(inputs), to = adapt<Raw>(outputs);
    const clfilterStatus status =
        call(plan.get(), options_.pool != nullptr ? options_.pool->get() : nullptr, inputs.size(), from.data(),
             outputs.size(), to.data(), options_.memory, progress, this);
    if (thrown_) std::rethrow_exception(thrown_);
    check(status);
  }

 private:
  template <typename Transfer>
  struct Bound {
    Callbacks* callbacks;
    const Transfer* function;

    static clfilterStatus CL_CALLBACK transfer(void* data, cl_long offset, std::size_t bytes, void* tile) {
      return static_cast<const Bound*>(data)->call(offset, bytes, tile);
    }
    static clfilterStatus CL_CALLBACK transfer(void* data, const clfilterBox* box) {
      return static_cast<const Bound*>(data)->call(*box);
    }
    template <typename... Arguments>
    [[nodiscard]] clfilterStatus call(const Arguments&... arguments) const {
      return callbacks->attempt([&] { (*function)(arguments...); });
    }
  };

  template <typename Raw, typename Array>
  std::vector<Raw> adapt(const List<Array, Array>& arrays) {
    using Own = Bound<typename Array::Transfer>;
    std::vector<Raw> adapted;
    for (cl_uint index = 0; index < arrays.size(); ++index) {
      const Array& array = arrays.data()[index];
      if (array.transfer) {
        bound_.push_back(std::make_shared<Own>(Own{this, &array.transfer}));
        adapted.push_back({bound_.back().get(), Own::transfer});
      } else {
        adapted.push_back({const_cast<void*>(static_cast<const void*>(array.memory)), nullptr});
      }
    }
    return adapted;
  }

  static cl_bool CL_CALLBACK progress(void* user, double done) {
    auto& self = *static_cast<Callbacks*>(user);
    bool goesOn = false;
    self.attempt([&] { goesOn = !self.options_.progress || self.options_.progress(done); });
    return goesOn ? CL_TRUE : CL_FALSE;
  }

  template <typename Body>
  clfilterStatus attempt(const Body& body) {
    try {
      body();
      return CLFILTER_SUCCESS;
    } catch (...) {
      const std::lock_guard<std::mutex> lock(mutex_);
      if (!thrown_) thrown_ = std::current_exception();
      return CLFILTER_CANCELLED;
    }
  }

  const TiledOptions& options_;
  std::vector<std::shared_ptr<void>> bound_;
  std::mutex mutex_;
  std::exception_ptr thrown_;
};

}  // namespace detail

/// An exception from one of the caller's functions ends the run, and comes out of this call.
inline void runTiled(const Plan& plan, const detail::List<HostInput, HostInput>& inputs,
                     const detail::List<HostOutput, HostOutput>& outputs, const TiledOptions& options = {}) {
  detail::Callbacks(options).run<clfilterHostArray>(clfilterRunTiled, plan, inputs, outputs);
}

/// The same, with functions that move a box at a time.
inline void runTiledByBoxes(const Plan& plan, const detail::List<BoxInput, BoxInput>& inputs,
                            const detail::List<BoxOutput, BoxOutput>& outputs, const TiledOptions& options = {}) {
  detail::Callbacks(options).run<clfilterBoxArray>(clfilterRunTiledByBoxes, plan, inputs, outputs);
}

}  // namespace clfilter
