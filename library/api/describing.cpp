// The calls that make, read and change a plan.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <type_traits>
#include <variant>

#include "api/arguments.hpp"
#include "api/boundary.hpp"
#include "api/private_accessors.hpp"
#include "base/names.hpp"
#include "filters/catalogue.hpp"
#include "frontend/loop_stages.hpp"
#include "frontend/pipeline.hpp"

using namespace clf;

namespace {

/// Edits a copy, so that a failure leaves the plan as it was.
template <typename Edit>
clfilterStatus change(clfilterPlan handle, const Edit& edit) {
  return withPlan(handle, [&](Plan& plan) {
    Recipe recipe = plan.recipe();
    edit(recipe);
    plan.setRecipe(std::move(recipe));
  });
}

template <typename Add>
clfilterStatus addValue(clfilterPlan handle, clfilterValue* result, std::string_view name, const Add& add) {
  return change(handle, [&](Recipe& recipe) {
    clfilterValue& destination = required(result, name);
    destination = add(recipe.graph);
  });
}

template <typename Read>
clfilterStatus inspect(clfilterPlan handle, const Read& reader) {
  return withPlan(handle, [&](const Plan& plan) { reader(plan.recipe().graph); });
}

/// `T` is Numbers or std::string.
template <typename T>
T stageParameter(const Graph& graph, clfilterValue stage, const char* name) {
  const Parameters& parameters = graph.stage(stage).parameters;
  const std::string_view asked = textArgument(name, "name");
  const ParameterSpec& spec = parameters.spec(asked);
  if (spec.anyName && !parameters.has(asked)) reject("the stage has no parameter {}", quoted(asked));
  if constexpr (std::is_same_v<T, std::string>) {
    const auto formula = parameters.formulas().find(asked);
    if (formula != parameters.formulas().end()) return formula->second;
  }
  if (spec.takesText() != std::is_same_v<T, std::string>) {
    reject("parameter {} is read with {}", quoted(asked),
           spec.takesText() ? "clfilterGetStageText" : "clfilterGetStageNumbers");
  }
  const T* value = std::get_if<T>(&parameters.value(asked));
  return value != nullptr ? *value : T();
}

std::string columnsOfValue(const Graph& graph, ValueId value) {
  graph.checkValue(value);
  while (graph.isStage(value) && graph.stage(value).filter->keepsColumns) value = graph.stage(value).inputs.front();
  if (!graph.isStage(value) || graph.stage(value).filter->columnNames == nullptr) return {};
  const Stage& stage = graph.stage(value);
  std::vector<Layout> layouts(stage.inputs.size());
  std::ranges::transform(stage.inputs, layouts.begin(), [&](ValueId input) { return graph.valueLayout(input); });
  return fmt::format("{}", fmt::join(stage.filter->columnNames(stage.parameters, layouts), ","));
}

}  // namespace

clfilterStatus clfilterCreatePlan(cl_context context, clfilterPlan* plan) {
  return guarded([&] {
    clfilterPlan& handle = required(plan, "plan");
    handle = registerPlan(std::make_shared<Plan>(context, Recipe{Graph(catalogue())}));
  });
}

clfilterStatus clfilterCopyPlan(clfilterPlan plan, cl_context context, clfilterPlan* copy) {
  return withPlan(plan, [&](const Plan& original) {
    clfilterPlan& handle = required(copy, "copy");
    handle = registerPlan(std::make_shared<Plan>(context, original.recipe()));
  });
}

clfilterStatus clfilterSavePlan(clfilterPlan plan, size_t capacity, char* json, size_t* size) {
  return withPlan(plan, [&](const Plan& live) { returnText(live.recipe().save(), capacity, json, size); });
}

clfilterStatus clfilterLoadPlan(cl_context context, const char* json, cl_uint flags, clfilterPlan* plan) {
  return guarded([&] {
    clfilterPlan& handle = required(plan, "plan");
    if ((flags & ~CLFILTER_LOAD_ALLOW_CODE) != 0) reject("unknown flags: {:#x}", flags & ~CLFILTER_LOAD_ALLOW_CODE);
    const Code code = (flags & CLFILTER_LOAD_ALLOW_CODE) != 0 ? Code::Allowed : Code::Refused;
    handle = registerPlan(std::make_shared<Plan>(context, Recipe::load(catalogue(), textArgument(json, "json"), code)));
  });
}

clfilterStatus clfilterDestroyPlan(clfilterPlan plan) {
  return guarded([&] { unregisterPlan(plan); });
}

clfilterStatus clfilterAddInput(clfilterPlan plan, const clfilterLayout* layout, clfilterValue* value) {
  return addValue(plan, value, "value", [&](Graph& graph) { return graph.addInput(layoutArgument(layout)); });
}

clfilterStatus clfilterAddStage(clfilterPlan plan, const char* filter, cl_uint numInputs, const clfilterValue* inputs,
                                cl_uint numParameters, const clfilterParameter* parameters, clfilterValue* result) {
  return addValue(plan, result, "result", [&](Graph& graph) {
    return graph.addStage(textArgument(filter, "filter"), listArgument(numInputs, inputs, "inputs", Graph::maxValues),
                          parametersArgument(numParameters, parameters));
  });
}

clfilterStatus clfilterAddPipeline(clfilterPlan plan, const char* text, cl_uint numInputs, const clfilterValue* inputs,
                                   clfilterValue* result) {
  return addValue(plan, result, "result", [&](Graph& graph) {
    return addPipeline(graph, textArgument(text, "text"), listArgument(numInputs, inputs, "inputs", Graph::maxValues));
  });
}

clfilterStatus clfilterBeginLoop(clfilterPlan plan, cl_uint numCarried, const clfilterValue* initial,
                                 clfilterValue* carried) {
  return change(plan, [&](Recipe& recipe) {
    const std::vector<ValueId> values =
        beginLoop(recipe.graph, listArgument(numCarried, initial, "initial", Graph::maxValues));
    std::ranges::copy(values, &required(carried, "carried"));
  });
}

clfilterStatus clfilterEndLoop(clfilterPlan plan, cl_uint numCarried, const clfilterValue* next, size_t count,
                               const clfilterValue* until, clfilterValue* stage) {
  return addValue(plan, stage, "stage", [&](Graph& graph) {
    return endLoop(graph, listArgument(numCarried, next, "next", Graph::maxValues), Numbers{static_cast<double>(count)},
                   until != nullptr ? std::optional(*until) : std::nullopt);
  });
}

clfilterStatus clfilterAddOutput(clfilterPlan plan, clfilterValue value, const clfilterLayout* layout) {
  return change(plan, [&](Recipe& recipe) { recipe.graph.addOutput(value, optionalLayoutArgument(layout)); });
}

clfilterStatus clfilterSetInPlace(clfilterPlan plan, cl_uint output, clfilterValue input) {
  return change(plan, [&](Recipe& recipe) { recipe.graph.setInPlace(output, input); });
}

clfilterStatus clfilterGetInputs(clfilterPlan plan, size_t capacity, clfilterValue* values, size_t* count) {
  return inspect(plan, [&](const Graph& graph) { returnList<clfilterValue>(graph.inputs(), capacity, values, count); });
}

clfilterStatus clfilterGetOutputs(clfilterPlan plan, size_t capacity, clfilterValue* values, size_t* count) {
  return inspect(plan, [&](const Graph& graph) {
    std::vector<clfilterValue> stored(graph.outputs().size());
    std::ranges::transform(graph.outputs(), stored.begin(), &Output::value);
    returnList<clfilterValue>(stored, capacity, values, count);
  });
}

clfilterStatus clfilterFindValue(clfilterPlan plan, const char* name, clfilterValue* value) {
  return inspect(plan,
                 [&](const Graph& graph) { required(value, "value") = graph.findValue(textArgument(name, "name")); });
}

clfilterStatus clfilterGetValueLayout(clfilterPlan plan, clfilterValue value, clfilterLayout* layout) {
  return inspect(plan, [&](const Graph& graph) { returnLayout(withoutDefaults(graph.valueLayout(value)), layout); });
}

clfilterStatus clfilterGetOutputLayout(clfilterPlan plan, cl_uint output, clfilterLayout* layout) {
  return inspect(plan, [&](const Graph& graph) { returnLayout(withoutDefaults(graph.outputLayout(output)), layout); });
}

clfilterStatus clfilterGetValueColumns(clfilterPlan plan, clfilterValue value, size_t capacity, char* text,
                                       size_t* size) {
  return inspect(plan, [&](const Graph& graph) { returnText(columnsOfValue(graph, value), capacity, text, size); });
}

clfilterStatus clfilterSetInputLayouts(clfilterPlan plan, cl_uint count, const clfilterValue* inputs,
                                       const clfilterLayout* const* layouts) {
  return change(plan, [&](Recipe& recipe) {
    const auto values = listArgument(count, inputs, "inputs", Graph::maxValues);
    std::vector<std::pair<ValueId, Layout>> changes;
    for (const clfilterLayout* layout : listArgument(count, layouts, "layouts")) {
      changes.emplace_back(values[changes.size()], layoutArgument(layout));
    }
    recipe.graph.setInputLayouts(changes);
  });
}

clfilterStatus clfilterSetOutputLayout(clfilterPlan plan, cl_uint output, const clfilterLayout* layout) {
  return change(plan, [&](Recipe& recipe) { recipe.graph.setOutputLayout(output, optionalLayoutArgument(layout)); });
}

clfilterStatus clfilterGetStageNumbers(clfilterPlan plan, clfilterValue stage, const char* name, size_t capacity,
                                       double* numbers, size_t* count) {
  return inspect(plan, [&](const Graph& graph) {
    returnList<double>(stageParameter<Numbers>(graph, stage, name), capacity, numbers, count);
  });
}

clfilterStatus clfilterGetStageText(clfilterPlan plan, clfilterValue stage, const char* name, size_t capacity,
                                    char* text, size_t* size) {
  return inspect(plan, [&](const Graph& graph) {
    returnText(stageParameter<std::string>(graph, stage, name), capacity, text, size);
  });
}

clfilterStatus clfilterSetStageParameters(clfilterPlan plan, clfilterValue stage, cl_uint numParameters,
                                          const clfilterParameter* parameters) {
  return change(
      plan, [&](Recipe& recipe) { recipe.graph.setParameters(stage, parametersArgument(numParameters, parameters)); });
}

clfilterStatus clfilterAddConstant(clfilterPlan plan, const char* name, double value) {
  return change(plan, [&](Recipe& recipe) {
    recipe.graph.addConstant({textArgument(name, "name"), value}, PlanConstants::Declarer::Call);
  });
}

clfilterStatus clfilterSetConstant(clfilterPlan plan, const char* name, double value) {
  return withPlan(plan, [&](Plan& live) { live.setConstant(textArgument(name, "name"), value); });
}

clfilterStatus clfilterGetConstant(clfilterPlan plan, const char* name, double* value) {
  return inspect(plan, [&](const Graph& graph) {
    required(value, "value") = graph.constants().value(graph.constants().indexOf(textArgument(name, "name")));
  });
}

clfilterStatus clfilterSetPlanOption(clfilterPlan plan, const char* name, const char* value) {
  return change(plan,
                [&](Recipe& recipe) { recipe.setOption(textArgument(name, "name"), textArgument(value, "value")); });
}

clfilterStatus clfilterPrivateSetAccessors(clfilterPlan plan, const char* reader, const char* writer) {
  return change(plan, [&](Recipe& recipe) { recipe.planner.accessors = {reader, writer}; });
}

clfilterStatus clfilterGetPlanOption(clfilterPlan plan, const char* name, size_t capacity, char* value, size_t* size) {
  return withPlan(plan, [&](const Plan& live) {
    returnText(live.recipe().option(textArgument(name, "name")), capacity, value, size);
  });
}
