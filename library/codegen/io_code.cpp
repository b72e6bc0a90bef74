#include "codegen/io_code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "codegen/crop_code.hpp"
#include "codegen/element_code.hpp"
#include "codegen/kernel_source.hpp"
#include "codegen/quad_code.hpp"
#include "codegen/type_code.hpp"

namespace clf {
namespace {

class IoWriter {
 public:
  IoWriter(const Pass& pass, const Dataflow& flow, const Arrays& arrays)
      : pass_(pass), flow_(flow), crop_(storeCrop(pass, flow)), elements_(pass, flow, arrays, code_) {}

  IoCode write() && {
    if (flow_[pass_.kernel.result].type == Type::I128) code_.routineFiles.insert("int128");
    if (!pass_.riders.empty()) code_.routineFiles.insert("rider");
    // A node may be computed in several places, and must round alike in all of them.
    code_.functions = "#pragma OPENCL FP_CONTRACT OFF\n";
    for (std::size_t read = 0; read < pass_.kernel.reads.size(); ++read) writeLoad(read);
    if (!pass_.kernel.reads.empty()) writeLoadInHalves(pass_.kernel.reads.front());
    if (pass_.kernel.interiorAxis) writeInteriorLoad(pass_.kernel.reads.front());
    if (pass_.kernel.formula) writeFormula(*pass_.kernel.formula);
    if (pass_.kernel.interiorAxis || !pass_.kernel.functions.empty()) writeArrayHints();
    for (std::size_t index = 0; index < pass_.kernel.functions.size(); ++index) writeFunction(index);
    writeStore();
    const std::set<std::size_t> touchedByStore = elements_.touched();
    writeStoreInHalves();
    if (includesFile(pass_.kernel, "quads")) writeQuads(elements_, flow_, touchedByStore, code_.functions);
    if (includesFile(pass_.kernel, "row_words")) writePlainLoad(elements_, code_.functions);
    code_.functions += "#pragma OPENCL FP_CONTRACT ON\n";
    return std::move(code_);
  }

 private:
  using Half = ElementCode::Half;

  void writeLoad(std::size_t read) {
    const NodeId id = pass_.kernel.reads[read];
    elements_.beginFunction(fmt::format("{} load{}(const Io* io, Position at)", variableCode(flow_[id].type),
                                        read == 0 ? "" : std::to_string(read)));
    const std::string result = elements_.value(id, ownPlace());
    code_.functions += fmt::format("  return {};\n}}\n", result);
    if (read == 0) writeHints("prefetchLoad");
  }

  void writeInteriorLoad(NodeId id) {
    elements_.beginFunction(fmt::format("{} loadInterior(const Io* io, Position at)", variableCode(flow_[id].type)));
    elements_.assumeInterior(pass_.kernel.interiorAxis);
    const std::string result = elements_.value(id, ownPlace());
    code_.functions += fmt::format("  return {};\n}}\n", result);
  }

  void writeArrayHints() {
    code_.functions += "\nINLINE void prefetchArrays(const Io* io, Position at) {\n";
    for (std::size_t pointer = 0; pointer < pass_.fetched.size(); ++pointer) {
      const Shape& shape = elements_.layout(pointer).shape;
      if (shape[Y] > 1 && shape[X] > 1) code_.functions += hint(pointer, ownPlace());
    }
    code_.functions += "}\n";
  }

  void writeFormula(const KernelFormula& formula) {
    elements_.beginFunction(fmt::format("{} applyFormula(const Io* io, Position at, {} given)",
                                        variableCode(flow_[formula.result].type),
                                        variableCode(flow_[formula.given].type)));
    elements_.give(formula.given, ownPlace(), "given");
    const std::string result = elements_.value(formula.result, ownPlace());
    code_.functions += fmt::format("  return {};\n}}\n", result);
    writeHints("prefetchFormula");
  }

  void writeFunction(std::size_t index) {
    const auto& [parameters, results] = pass_.kernel.functions[index];
    std::string signature = fmt::format("void function{}(const Io* io", index);
    for (std::size_t k = 0; k < parameters.size(); ++k)
      signature += fmt::format(", {} parameter{}", variableCode(flow_[parameters[k]].type), k);
    for (std::size_t k = 0; k < results.size(); ++k)
      signature += fmt::format(", {}* result{}", variableCode(flow_[results[k]].type), k);
    elements_.beginFunction(signature + ")");
    for (std::size_t k = 0; k < parameters.size(); ++k)
      elements_.give(parameters[k], ownPlace(), fmt::format("parameter{}", k));
    for (std::size_t k = 0; k < results.size(); ++k) {
      const std::string result = elements_.value(results[k], ownPlace());
      code_.functions += fmt::format("  *result{} = {};\n", k, result);
    }
    code_.functions += "}\n";
  }

  /// A function that asks the cache for what the function just written touches at its own place.
  void writeHints(std::string_view name, const std::string& more = "") {
    code_.functions += fmt::format("\nINLINE void {}(const Io* io, Position at) {{\n", name);
    for (const std::size_t pointer : elements_.touched()) code_.functions += hint(pointer, ownPlace());
    code_.functions += more + "}\n";
  }

  [[nodiscard]] std::string hint(std::size_t pointer, const Place& place) const {
    return fmt::format("  PREFETCH({} + ({}));\n", elements_.pointerCode(pointer), elements_.address(pointer, place));
  }

  /// `receive(io, at, request(io, at))` is `load(io, at)`, where the first half does nothing but read memory. A GPU
  /// kernel can so have many reads in flight before it waits for one.
  void writeLoadInHalves(NodeId id) {
    const std::string_view type = variableCode(flow_[id].type);
    if (!writeRequest("Loaded", "request", [&] { elements_.value(id, ownPlace()); })) {
      code_.functions +=
          fmt::format("\ntypedef {} Loaded;\n#define request load\n#define receive(io, at, loaded) (loaded)\n", type);
      return;
    }
    elements_.beginFunction(fmt::format("{} receive(const Io* io, Position at, Loaded loaded)", type), Half::Receive);
    const std::string result = elements_.value(id, ownPlace());
    code_.functions += fmt::format("  return {};\n}}\n", result);
  }

  /// A function that returns a struct of all that `evaluate` reads. Writes nothing if that is too much, or nothing.
  bool writeRequest(std::string_view type, std::string_view name, const std::function<void()>& evaluate) {
    constexpr std::size_t mostHeldReads = 4;
    std::string earlier = std::exchange(code_.functions, {});
    elements_.beginFunction(fmt::format("{} {}(const Io* io, Position at)", type, name), Half::Request);
    code_.functions += fmt::format("  {} loaded;\n", type);
    evaluate();
    const bool holds =
        elements_.hasHalves() && !elements_.heldReads().empty() && elements_.heldReads().size() <= mostHeldReads;
    if (holds) {
      earlier += fmt::format("\ntypedef struct {{\n{}}} {};\n{}  return loaded;\n}}\n",
                             fmt::join(elements_.heldReads(), ""), type, code_.functions);
    }
    code_.functions = std::move(earlier);
    return holds;
  }

  void writeStore() {
    if (crop_) writeCropGuard(*crop_, code_);
    elements_.beginFunction(crop_ ? "void storeGuarded(const Io* io, Position at, Result result, bool inCrop)"
                                  : "void store(const Io* io, Position at, Result result)");
    writeStoreBody();
    if (crop_) {
      code_.functions +=
          "\nINLINE void store(const Io* io, Position at, Result result) {\n"
          "  storeGuarded(io, at, result, isInCrop(io, at));\n}\n";
    }
    writeHints("prefetchStore", cropHints());
    code_.functions += fmt::format("#define STORE_READS {}\n#define STORE_CROPS {}\n",
                                   elements_.touched().size() > pass_.written.size() ? 1 : 0, crop_ ? 1 : 0);
  }

  /// For the arrays that are written through nothing but crops.
  [[nodiscard]] std::string cropHints() const {
    std::string hints;
    for (std::size_t pointer = pass_.fetched.size(); crop_ && pointer < elements_.pointers().size(); ++pointer) {
      const auto views = viewsBetween(flow_, pass_.kernel.result, elements_.pointers()[pointer]);
      if (views && !views->empty() && isCrop(flow_.site(views->back()))) hints += hint(pointer, placeInCrop());
    }
    return hints;
  }

  /// `storeWith(io, at, result, requestForStore(io, at))` is `store`, whose fused stages may read other arrays.
  void writeStoreInHalves() {
    const auto request = [&] {
      elements_.give(pass_.kernel.result, ownPlace(), "");
      for (const Rider& rider : pass_.riders) elements_.value(rider.values, ownPlace());
      for (const NodeId id : pass_.written) elements_.stored(id, ownPlace());
    };
    // Outside a crop there is nothing to read.
    if (!crop_ && writeRequest("ForStore", "requestForStore", request)) {
      elements_.beginFunction("void storeWith(const Io* io, Position at, Result result, ForStore loaded)",
                              Half::Receive);
      writeStoreBody();
    } else {
      code_.functions +=
          "\ntypedef int ForStore;\n#define requestForStore(io, at) 0\n"
          "#define storeWith(io, at, result, loaded) store(io, at, result)\n";
    }
  }

  void writeStoreBody() {
    elements_.give(pass_.kernel.result, ownPlace(), "result");
    elements_.feedRiders(ownPlace());
    // Every read comes before every write, since an array may be written in place.
    const std::string unguarded = computeWrites(false);
    if (crop_) {
      code_.functions += "  if (inCrop) {\n";
      const std::string guarded = computeWrites(true);
      code_.functions += guarded + "  }\n";
    }
    code_.functions += unguarded + "}\n";
  }

  /// Computes the written nodes that are cropped, or the others, and returns the statements that write them.
  std::string computeWrites(bool cropped) {
    std::string writes;
    for (std::size_t pointer = pass_.fetched.size(); pointer < elements_.pointers().size(); ++pointer) {
      const NodeId id = elements_.pointers()[pointer];
      if (cropBetween(flow_, pass_.kernel.result, id).has_value() != cropped) continue;
      const auto [place, variable] = elements_.stored(id, ownPlace());
      writes += elements_.writeElement(pointer, place, variable);
    }
    return writes;
  }

  const Pass& pass_;
  const Dataflow& flow_;
  std::optional<Crop> crop_;
  IoCode code_;
  ElementCode elements_;
};

}  // namespace

std::vector<NodeId> pointersOf(const Pass& pass) {
  std::vector<NodeId> pointers = pass.fetched;
  pointers.insert(pointers.end(), pass.written.begin(), pass.written.end());
  return pointers;
}

std::string pointerName(std::size_t pointer, const Array& array) {
  return fmt::format("{}{}", array.accessor.empty() ? "array" : "accessed", pointer);
}

IoCode writeIoCode(const Pass& pass, const Dataflow& flow, const Arrays& arrays) {
  return IoWriter(pass, flow, arrays).write();
}

}  // namespace clf
