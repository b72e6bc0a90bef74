#include "tiling/host_steps.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "ir/loops.hpp"
#include "ops/coordinates/coordinates.hpp"
#include "ops/distance/distance.hpp"
#include "tiling/course.hpp"
#include "tiling/held_array.hpp"
#include "tiling/held_steps.hpp"
#include "tiling/seams.hpp"
#include "tiling/set_elements.hpp"

namespace clf {
namespace {

/// A run in steps. Each of its plans is a pass.
class HostSteps {
 public:
  HostSteps(const HostRun& run, const HeldSteps& steps, bool usesFiles)
      : run_(run), steps_(steps), usesFiles_(usesFiles) {
    for (const Layout& layout : steps.held) {
      heldBytes_ = addBytes(heldBytes_, goesToFile(layout, usesFiles) ? 0 : spannedBytes(layout));
    }
    for (const HeldSteps::Step& step : steps.steps) {
      if (step.making) addPass(*step.making);
      if (seamAxis(step.node))
        addPass(labellings_.emplace_back(labellingOfTiles(run.recipe, step.node, step.node.shape)));
    }
    addPass(steps.last);
  }

  /// Arrays in memory must leave room for tiles of some size.
  [[nodiscard]] bool fits() const {
    return worst().course.fits() && (usesFiles_ || heldBytes_ <= std::min(mostHeldBytes(), run_.budget / 2));
  }
  [[nodiscard]] const Course& worstCourse() const { return worst().course; }
  [[noreturn]] void refuse() const { refuseCourse(worst().run, worst().course); }

  void run() {
    for (const Layout& layout : steps_.held) held_.emplace_back(layout, goesToFile(layout, usesFiles_));
    std::vector<HostArray> arrays = run_.inputs;
    for (HeldArray& array : held_) arrays.push_back(array.forReading());
    for (const HeldSteps::Step& step : steps_.steps) {
      if (step.making) runNextPass(arrays, {held_[step.operand].forWriting()});
      if (const std::optional<Dim> axis = seamAxis(step.node)) {
        const Course& course = runNextPass({held_[step.operand].forReading()}, {held_[step.result].forWriting()});
        Seams seams(step.node, slicesOfHeld(step.result, *axis), course.choices.front().tiling.lengths[*axis]);
        std::vector<LabelledPart> parts;
        std::vector<SeamLink> links;
        seams.survey({}, parts, links);
        seams.renumber({std::move(parts), links});
      } else if (step.node.primitive.is<Coordinates>()) {
        const Shape& mask = steps_.held[step.operand].shape;
        SetElements::of(step.node, mask, slicesOfHeld(step.operand)).write(step.node, mask, slicesOfHeld(step.result));
      }
    }
    runNextPass(arrays, run_.outputs);
  }

 private:
  struct Pass {
    HostRun run;
    Course course;  ///< Without phases for a plan with loops, which finds its own way when it runs.
  };

  void addPass(const Recipe& recipe) {
    HostRun run{recipe, run_.inputs,  run_.outputs,     run_.devices,    run_.budget,
                {},     run_.profile, run_.tileLengths, run_.roundLength};
    run.inputs.resize(recipe.graph.inputs().size());
    Course course = hasLoops(recipe.graph.dataflow()) ? Course{} : chooseCourse(run, heldBytes_);
    passes_.push_back({std::move(run), std::move(course)});
  }

  [[nodiscard]] const Pass& worst() const {
    return *std::ranges::max_element(passes_, {},
                                     [](const Pass& pass) { return pass.course.fits() ? 0 : pass.course.bytes(); });
  }

  void report(double partOfPass) const {
    if (run_.progress) run_.progress((static_cast<double>(done_) + partOfPass) / static_cast<double>(passes_.size()));
  }

  const Course& runNextPass(const std::vector<HostArray>& inputs, const std::vector<HostArray>& outputs) {
    auto& [run, course] = passes_[done_];
    std::copy_n(inputs.begin(), run.inputs.size(), run.inputs.begin());
    run.outputs = outputs;
    run.progress = [this](double part) { report(part); };
    if (course.phases.empty()) {
      run.budget -= heldBytes_;
      runOnHost(run);
    } else {
      runCourse(run, course);
    }
    ++done_;
    return course;
  }

  HeldSlices slicesOfHeld(std::size_t array, Dim axis = Batch) {
    return {held_[array].forReading(), held_[array].forWriting(), axis, 0, [this] { report(0); }};
  }

  const HostRun& run_;
  const HeldSteps& steps_;
  bool usesFiles_;
  std::int64_t heldBytes_ = 0;
  std::deque<Recipe> labellings_;
  std::vector<Pass> passes_;
  std::size_t done_ = 0;
  std::vector<HeldArray> held_;
};

/// Whether each tile of some phase would label, list or search a whole array again, for a part of the result.
bool repeatsObjects(const Course& course) {
  for (std::size_t index = 0; index < course.phases.size(); ++index) {
    const Tiling& tiling = course.choices[index].tiling;
    const Dataflow& flow = course.phases[index].flow;
    for (NodeId id = 0; id < flow.size(); ++id) {
      if (seamAxis(flow[id]) && tiling.count() > tiling.count(Batch)) return true;
      if (flow[id].primitive.is<Coordinates>() && tiling.count() > 1) return true;
      if (flow[id].primitive.is<Distance>() && tiling.count(flow[id].primitive.as<Distance>().along()) > 1) return true;
    }
  }
  return false;
}

bool exceedsOnePass(const HeldSteps::Step& step) {
  return step.node.primitive.is<Label>() && !step.node.primitive.as<Label>().fitsOnePass(step.node.shape);
}

/// False if neither fits, and the run without steps would need less.
bool runInSteps(const HostRun& run, const HeldSteps& steps, const std::optional<Course>& whole) {
  for (const bool usesFiles : {false, true}) {
    HostSteps passes(run, steps, usesFiles);
    if (passes.fits()) {
      passes.run();
      return true;
    }
    if (usesFiles && !(whole && whole->beats(passes.worstCourse()))) passes.refuse();
  }
  return false;
}

}  // namespace

bool runObjectsOnHost(const HostRun& run) {
  const std::optional<HeldSteps> steps = splitAtObjects(run.recipe, [](const Site& /*site*/) { return true; });
  if (!steps) return false;
  std::optional<Course> whole;
  if (std::ranges::none_of(steps->steps, exceedsOnePass)) whole = chooseCourse(run);
  if (whole && whole->fits() && !repeatsObjects(*whole) && !run.tileLengths) return false;
  return runInSteps(run, *steps, whole);
}

bool runBetweenWholeAxes(const HostRun& run, const Course& whole) {
  const std::optional<HeldSteps> steps = splitAtWholeAxes(run.recipe);
  return steps && runInSteps(run, *steps, whole);
}

}  // namespace clf
