#include "cli/plan_files.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/workbench.hpp"
#include "files/replace.hpp"
#include "support/refuse.hpp"

namespace clf::client {
namespace {

/// One byte more than the library takes, so that it refuses a longer file.
constexpr std::size_t kMostBytesRead = (std::size_t{16} << 20) + 1;

clfilter::Plan parse(cl_context context, const PlanOptions& options) {
  try {
    return clfilter::Plan::load(context, readJsonText(options.planFile, "a plan file"),
                                options.allowCode ? CLFILTER_LOAD_ALLOW_CODE : 0);
  } catch (const clfilter::Error& error) {
    constexpr std::string_view flag = "CLFILTER_LOAD_ALLOW_CODE";
    std::string message = error.what();
    if (message.ends_with(flag)) message.replace(message.size() - flag.size(), flag.size(), "--allow-code");
    refuse("{}", message);
  }
}

void fitInputs(clfilter::Plan& plan, const std::vector<clfilter::Layout>& inputs) {
  const std::vector<clfilter::Value> values = plan.inputs();
  if (values.size() != inputs.size()) {
    refuse("the plan takes {} input{}, not {}", values.size(), values.size() == 1 ? "" : "s", inputs.size());
  }
  std::vector<std::pair<clfilter::Value, clfilter::Layout>> changes;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const clfilter::Layout saved = plan.valueLayout(values[index]);
    clfilter::Layout& layout = changes.emplace_back(values[index], inputs[index]).second;
    if (saved.type == layout.type) layout.white = saved.white;
  }
  plan.setInputLayouts(changes);
}

PreparedPlan loadPlan(cl_context context, const PlanOptions& options, const std::vector<clfilter::Layout>& inputs) {
  return about(options.planFile, [&] {
    clfilter::Plan plan = parse(context, options);
    const nlohmann::json file = nlohmann::json::parse(plan.save());
    const nlohmann::json& outputs = file.at("outputs");
    if (outputs.size() != 1) refuse("the plan has {} outputs, and the client serves plans with one", outputs.size());

    const clfilter::Layout saved = plan.outputLayout();
    plan.resetOutputLayout(0);
    fitInputs(plan, inputs);
    const bool hasOutputType = outputs.front().contains("layout");
    if (hasOutputType) {
      clfilter::Layout layout = withType(plan.outputLayout(), saved.type);
      layout.white = saved.white;
      layout.flags |= saved.flags & CLFILTER_LAYOUT_RESCALE;
      plan.setOutputLayout(0, layout);
    }
    return PreparedPlan{std::move(plan), hasOutputType};
  });
}

}  // namespace

std::string readJsonText(const std::string& path, std::string_view kind) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) refuse("cannot open it: {}", std::strerror(errno));
  std::string text(kMostBytesRead, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (std::ferror(file.get()) != 0) refuse("cannot read it: {}", std::strerror(errno));
  if (text.find('\0') != std::string::npos) refuse("{} is JSON in UTF-8, but this is binary or UTF-16", kind);
  return text;
}

PreparedPlan preparePlan(cl_context context, const PlanOptions& options, const std::vector<clfilter::Layout>& inputs) {
  PreparedPlan prepared =
      options.planFile.empty() ? PreparedPlan{{context, options.pipeline, inputs}} : loadPlan(context, options, inputs);
  if (options.precision) prepared.plan.setOption("precision", *options.precision);
  if (options.solver) prepared.plan.setOption("solver", *options.solver);
  return prepared;
}

PendingSave::PendingSave(const PlanOptions& options, const clfilter::Plan& plan) : path_(options.savePlan) {
  if (path_.empty()) return;
  about(path_, [&] {
    checkReplaceable(path_);
    text_ = plan.save();
  });
}

void PendingSave::write() const {
  if (!path_.empty()) about(path_, [&] { replaceFile(path_, std::as_bytes(std::span(text_))); });
}

}  // namespace clf::client
