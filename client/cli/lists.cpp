#include "cli/lists.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/refuse.hpp"

namespace clf::client {
namespace {

/// For each filter that makes a list, which of its results is the count.
std::map<std::string, cl_uint> countResults() {
  std::map<std::string, cl_uint> found;
  const nlohmann::json catalogue = nlohmann::json::parse(clfilter::catalogue());
  for (const nlohmann::json& filter : catalogue.at("filters")) {
    if (filter.contains("count_result"))
      found[filter.at("name").get<std::string>()] = filter.at("count_result").get<cl_uint>();
  }
  return found;
}

std::size_t capacityOf(const clfilter::Plan& plan, clfilter::Value list) { return plan.valueLayout(list).shape[0]; }

void setCapacity(clfilter::Plan& plan, clfilter::Value list, std::size_t rows) {
  plan.setStageParameters(list, {{"capacity", rows}});
}

std::vector<std::size_t*> lengthsIn(clfilter::Layout& layout) {
  return {&layout.batch, &layout.shape[0], &layout.shape[1], &layout.shape[2], &layout.channels};
}

}  // namespace

Lists::Lists(clfilter::Plan& plan, const std::vector<Stage>& stages, std::string_view pipeline) {
  const std::map<std::string, cl_uint> makers = countResults();
  for (const auto& maker : makers) {
    if (stages.back().filter == kUnknownFilter && pipeline.find(maker.first) != std::string_view::npos)
      refuse("the count of {} cannot be checked in a pipeline that cannot be saved; is its text UTF-8?", maker.first);
  }
  for (const Stage& stage : stages) {
    follow(plan, stage);
    if (!makers.contains(stage.filter)) continue;
    lists_[stage.value] = {stage.filter, makers.at(stage.filter), false, {}};
    under_[stage.value].insert(stage.value);
    fromLists_.insert(stage.value);
  }
  if (lists_.empty()) return;

  const std::vector<clfilter::Value> outputs = plan.outputs();
  for (cl_uint output = 0; output < outputs.size(); ++output) {
    clfilter::Layout following = plan.outputLayout(output);
    following.rank = 0;
    plan.setOutputLayout(output, following);
  }
  for (const Stage& stage : stages) {
    if (!lists_.contains(stage.value)) continue;
    List& list = lists_.at(stage.value);
    const bool isCarried = std::ranges::any_of(
        stages, [&](const Stage& other) { return std::ranges::count(other.laterSources, stage.value) > 0; });
    if (!list.isRead && !isCarried && std::ranges::count(outputs, stage.value) == 0) continue;
    if (stage.isInLoop) {
      refuse("{} makes a list inside a loop, where an overflow would go unseen; move it after the loop", list.filter);
    }
    const clfilter::Value count = plan.addStage("result", stage.value, {{"index", list.countResult}});
    plan.addOutput(count);
    list.counts.resize(plan.valueLayout(count).elements());
  }
}

void Lists::follow(const clfilter::Plan& plan, const Stage& stage) {
  std::set<clfilter::Value>& under = under_[stage.value];
  for (const clfilter::Value source : stage.sources) {
    if (leadsTo(source)) fromLists_.insert(stage.value);
    under.merge(listsUnder(source));
  }
  // The other results of a list's stage do not depend on its capacity.
  if (stage.filter == "result" && plan.stageNumbers(stage.value, "index").front() != 0)
    under.erase(stage.sources.front());
  for (const clfilter::Value list : under) lists_.at(list).isRead = true;
}

std::set<clfilter::Value> Lists::listsUnder(clfilter::Value value) const {
  return under_.contains(value) ? under_.at(value) : std::set<clfilter::Value>();
}

std::vector<clfilter::HostOutput> Lists::countOutputs() {
  std::vector<clfilter::HostOutput> outputs;
  for (auto& entry : lists_) {
    if (!entry.second.counts.empty()) outputs.emplace_back(static_cast<void*>(entry.second.counts.data()));
  }
  return outputs;
}

bool Lists::fit(clfilter::Plan& plan) {
  std::set<clfilter::Value> spoilt;
  for (const auto& [value, list] : lists_) {
    const auto isSpoilt = [&](clfilter::Value earlier) { return spoilt.contains(earlier); };
    if (list.counts.empty() || std::ranges::any_of(listsUnder(value), isSpoilt)) continue;
    const std::size_t count = std::ranges::max(list.counts), rows = std::max<std::size_t>(count, 1);
    const std::size_t capacity = capacityOf(plan, value);
    if (rows == capacity) continue;
    if (rows > capacity || list.isRead) spoilt.insert(value);
    const clfilter::Value stage = value;
    const std::string length = fmt::format("the list of {} has {} rows", list.filter, count);
    if (rows > capacity) overflow_ = length;
    about(length, [&] { setCapacity(plan, stage, rows); });
  }
  // Each run settles at least one list.
  if (!spoilt.empty() && ++runs_ > lists_.size())
    refuse("the count of {} changes from run to run", lists_.at(*spoilt.begin()).filter);
  return spoilt.empty();
}

bool Lists::anyIsEmpty() const {
  return std::ranges::any_of(lists_, [](const auto& entry) {
    return !entry.second.counts.empty() && std::ranges::max(entry.second.counts) == 0;
  });
}

clfilter::Layout Lists::trueLayout(const clfilter::Plan& plan, cl_context context, clfilter::Value value) const {
  clfilter::Layout layout = plan.valueLayout(value);
  for (const clfilter::Value stage : listsUnder(value)) {
    const List& list = lists_.at(stage);
    if (std::ranges::max(list.counts) > 0) continue;
    // A length that is 1 with one row, and 2 with two, is 0 with none.
    clfilter::Plan longer = plan.copy(context);
    about(fmt::format("the list of {} is empty", list.filter), [&] { setCapacity(longer, stage, 2); });
    clfilter::Layout withTwo = longer.valueLayout(value);
    const std::vector<std::size_t*> lengths = lengthsIn(layout), others = lengthsIn(withTwo);
    for (std::size_t k = 0; k < lengths.size(); ++k) {
      if (*lengths[k] == 1 && *others[k] == 2) *lengths[k] = 0;
    }
    if (layout.elements() > 0)
      refuse("the list of {} is empty, so the stages that read it have nothing to work on", list.filter);
  }
  return layout;
}

}  // namespace clf::client
