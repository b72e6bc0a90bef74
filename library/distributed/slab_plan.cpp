#include "distributed/slab_plan.hpp"

#include <algorithm>
#include <exception>
#include <set>
#include <utility>

#include "distributed/agreement.hpp"
#include "distributed/spectral_convolution.hpp"
#include "runtime/status.hpp"

namespace clf {
namespace {

std::vector<std::size_t> overwrittenInputs(const Graph& graph, const SlabSchedule& schedule) {
  std::set<std::size_t> endangered, overwritten;
  for (const std::vector<Share>& shares : schedule.shares) {
    for (const Share& share : shares) {
      for (std::size_t k = 0; k < share.phase.outputs.size(); ++k) {
        const std::size_t output = share.arrayWritten(k) - graph.inputs().size();
        if (output >= graph.outputs().size()) continue;
        if (const std::optional<std::size_t> input = graph.outputs()[output].inPlaceOver) endangered.insert(*input);
      }
      for (const Port& read : share.phase.reads) {
        const std::optional<std::size_t> array = share.arrayRead(arrayOf(share.phase, read));
        if (array && endangered.contains(*array)) overwritten.insert(*array);
      }
    }
  }
  return {overwritten.begin(), overwritten.end()};
}

std::int64_t leastOfAllRanks(Transport& transport, std::int64_t own) {
  auto least = static_cast<double>(own);
  transport.combine({&least, 1}, true);
  return static_cast<std::int64_t>(least);
}

std::vector<Message> messagesOf(const std::vector<Parcel>& parcels, std::byte* memory) {
  std::vector<Message> messages;
  messages.reserve(parcels.size());
  for (const Parcel& parcel : parcels) messages.push_back(parcel.message(memory));
  return messages;
}

}  // namespace

SlabPlan::SlabPlan(Transport& transport, SlabWorker& worker, const Recipe& recipe, std::span<const Placement> given,
                   Spectra spectra)
    : transport_(transport), worker_(worker), portionBytes_(leastOfAllRanks(transport, worker.portionBytes())) {
  std::vector<Recipe> recipes;
  together(transport_, [&] {
    std::optional<Recipe> spectral = withSpectralConvolutions(recipe, given.front().axis, transport_.ranks());
    if (!spectral || spectra == Spectra::IfNeeded) recipes.push_back(recipe);
    if (spectral) recipes.push_back(std::move(*spectral));
  });
  std::exception_ptr refusal;
  for (const Recipe& each : recipes) {
    std::vector<RoundLength> lengths;
    together(transport_, [&] { lengths = lengthsToTry(each, given); });
    for (const RoundLength length : lengths) {
      const std::exception_ptr unfit = tryToPrepare(recipe.graph, [&] { return chartCourse(each, given, length); });
      if (!unfit) return;
      if (length == 1 || lengths.size() == 1) refusal = unfit;
    }
  }
  std::rethrow_exception(refusal);
}

/// Tiles first try to hold whole the axes of a reduction that does not cross the slabs.
std::exception_ptr SlabPlan::tryToPrepare(const Graph& graph, const std::function<SlabCourse()>& course) {
  std::exception_ptr refusal;
  for (const bool cutsAll : {false, true}) {
    try {
      together(transport_, [&] { prepare(graph, course(), cutsAll); });
      return nullptr;
    } catch (const SharedError& error) {
      if (error.status() != openclError(CL_MEM_OBJECT_ALLOCATION_FAILURE)) throw;
      refusal = std::current_exception();
    }
  }
  return refusal;
}

SlabPlan::~SlabPlan() {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): on purpose
  if (messagesInUse_) static_cast<void>(new (std::nothrow) std::shared_ptr(std::move(messages_)));
}

void SlabPlan::prepare(const Graph& graph, SlabCourse course, bool cutsAll) {
  messages_.reset();
  schedule_ = {std::move(course), static_cast<std::size_t>(transport_.rank())};
  for (const Rounds::Step& step : schedule_.course.rounds.steps) {
    const std::size_t index = schedule_.shares.size();
    PerDim<bool> cut{};
    for (const Dim dim : cuttableDims) cut[dim] = cutsAll || dim == schedule_.course.axes[index];
    std::vector<Phase> phases = splitIntoPhases(step.recipe.graph, cut);
    schedule_.mergeBytes = std::max(schedule_.mergeBytes, Merger::bytes(phases));
    std::vector<Share>& shares = schedule_.shares.emplace_back();
    for (Phase& phase : phases) {
      shares.emplace_back(schedule_.course, index, std::move(phase), schedule_.rank, portionBytes_);
      schedule_.messageBytes = std::max(schedule_.messageBytes, shares.back().messageBytes);
    }
  }
  schedule_.overwritten = overwrittenInputs(graph, schedule_);
  messages_ = worker_.prepare(schedule_);
}

void SlabPlan::run() {
  try {
    together(transport_, [&] {
      if (messagesInUse_) fail(Status{CLFILTER_MPI_FAILED}, "a message of an earlier run has never ended");
      worker_.copyOverwritten();
    });
    schedule_.course.rounds.run(schedule_.course.arrays.size(), std::bind_front(&SlabPlan::runStep, this),
                                std::bind_front(&SlabPlan::isSet, this));
  } catch (...) {
    worker_.drain();
    if (!transport_.endMessages()) messagesInUse_ = true;
    throw;
  }
}

void SlabPlan::runStep(std::size_t step, const Rounds::Places& places) {
  merger_.clear();
  for (const Share& share : schedule_.shares[step]) {
    exchangeHalos(share, places);
    share.transposes ? computeAndTranspose(share, places) : compute(share, places);
    if (share.phase.merges.empty()) continue;
    for (Totals& each : merger_.totals()) {
      each.join([&](std::span<double> numbers, bool least) { transport_.combine(numbers, least); });
    }
    together(transport_, [&] { merger_.finish(); });
  }
}

/// MPI moves large messages only while it is called, so this thread stays with it while the interior is computed. No
/// rank sends before all are ready to receive, and none waits to receive before all have sent, so none waits for a rank
/// that has failed.
void SlabPlan::exchangeHalos(const Share& share, const Rounds::Places& places) {
  if (!share.hasHalos) return;
  together(transport_, [&] {
    std::set<std::int64_t> packed;
    for (const Parcel& halo : share.sends) {
      if (packed.insert(halo.offset).second) worker_.read(places[halo.array], halo.in(messages_.get()));
    }
    worker_.finishAll();
    merger_.begin(share.phase);
    transport_.startReceiving(messagesOf(share.receives, messages_.get()));
  });
  together(transport_, [&] {
    if (share.hasInterior && worker_.overlaps()) start(share, 0, places);
    transport_.send(messagesOf(share.sends, messages_.get()));
  });
}

void SlabPlan::compute(const Share& share, const Rounds::Places& places) {
  together(transport_, [&] {
    share.hasHalos ? transport_.finishReceiving() : merger_.begin(share.phase);
    const bool hasStarted = share.hasHalos && share.hasInterior && worker_.overlaps();
    for (std::size_t portion = hasStarted ? 1 : 0; portion < share.portions.size(); ++portion)
      start(share, portion, places);
    worker_.finishAll();
  });
}

/// Each portion travels while the next is computed, and is put in its place while the next travels. A rank that has
/// failed goes on with the exchanges alone, which spares an agreement before each.
void SlabPlan::computeAndTranspose(const Share& share, const Rounds::Places& places) {
  const std::vector<Share::Portion>& portions = share.portions;
  const auto unpack = [&](const Share::Portion& portion) {
    for (const Parcel& parcel : portion.received.parcels)
      worker_.write(places[parcel.array], parcel.in(messages_.get()));
  };
  const auto pack = [&](std::size_t portion) {
    portion == 0 ? transport_.finishReceiving() : unpack(portions[portion - 1]);
    if (portion == 0 || !worker_.overlaps()) start(share, portion, places);
    worker_.finishTasks();
    if (worker_.overlaps() && portion + 1 < portions.size()) start(share, portion + 1, places);
  };
  std::exception_ptr failure;
  for (std::size_t portion = 0; portion < portions.size(); ++portion) {
    try {
      if (!failure) pack(portion);
    } catch (...) {
      failure = std::current_exception();
      worker_.drain();
    }
    transport_.allToAll(portions[portion].sent.in(messages_.get()), portions[portion].received.in(messages_.get()));
  }
  together(transport_, [&] {
    if (failure) std::rethrow_exception(failure);
    unpack(portions.back());
    worker_.finishAll();
  });
}

void SlabPlan::start(const Share& share, std::size_t portion, const Rounds::Places& places) {
  worker_.start({share, share.portions[portion], places, messages_.get(), merger_});
}

bool SlabPlan::isSet(std::size_t place) {
  std::uint32_t word = 0;
  together(transport_, [&] {
    const Layout& layout = schedule_.course.arrays[place].layout;
    worker_.read(place, {allOf(layout.shape), {reinterpret_cast<std::byte*>(&word), layout}});
    worker_.finishAll();
  });
  double sum = word;
  transport_.combine({&sum, 1}, false);
  return sum != 0;
}

}  // namespace clf
