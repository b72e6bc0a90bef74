// Gives each list of a plan as many rows as it has entries.
#pragma once

#include <clfilter/tiled.hpp>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "cli/stages.hpp"

namespace clf::client {

class Lists {
 public:
  /// Adds an output for each count, after the plan's own. Refuses a list whose count it cannot watch.
  Lists(clfilter::Plan& plan, const std::vector<Stage>& stages, std::string_view pipeline);

  /// Where a run puts those outputs.
  [[nodiscard]] std::vector<clfilter::HostOutput> countOutputs();

  /// After a run: makes each capacity the count. False if the run is no good, because a list overflowed, or because a
  /// stage has read rows past the count.
  [[nodiscard]] bool fit(clfilter::Plan& plan);

  /// Of the last list that was too short: how many rows it has now. It is empty if there was none.
  [[nodiscard]] const std::string& overflow() const { return overflow_; }

  /// Whether the value depends on the rows of a list, so that its shape may change.
  [[nodiscard]] bool readsRows(clfilter::Value value) const { return !listsUnder(value).empty(); }
  /// Whether it depends on a list or a count.
  [[nodiscard]] bool leadsTo(clfilter::Value value) const { return fromLists_.contains(value); }
  [[nodiscard]] bool anyIsEmpty() const;

  /// Of a plan that fits. A plan has no empty arrays, so here a length is 0 where it follows that of an empty list.
  [[nodiscard]] clfilter::Layout trueLayout(const clfilter::Plan& plan, cl_context context,
                                            clfilter::Value value) const;

 private:
  struct List {
    std::string filter;
    cl_uint countResult = 0;
    bool isRead = false;          ///< By another stage.
    std::vector<cl_uint> counts;  ///< Empty if nothing needs the rows.
  };

  void follow(const clfilter::Plan& plan, const Stage& stage);
  [[nodiscard]] std::set<clfilter::Value> listsUnder(clfilter::Value value) const;

  std::map<clfilter::Value, List> lists_;
  std::map<clfilter::Value, std::set<clfilter::Value>> under_;  ///< The lists whose rows a value depends on.
  std::set<clfilter::Value> fromLists_;
  std::string overflow_;
  std::size_t runs_ = 0;
};

}  // namespace clf::client
