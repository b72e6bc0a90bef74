#include "planner/io_code.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "graph/error.hpp"
#include "planner/operation_code.hpp"
#include "planner/type_code.hpp"

namespace clf {
namespace {

/// An element's coordinates, as code.
using Place = PerDim<std::string>;

Place ownPlace() { return {"at.b", "at.z", "at.y", "at.x", "at.c"}; }

bool hasPackedRows(const Layout& layout) {
  const Shape& shape = layout.shape;
  return (shape[Channel] == 1 || layout.strides[Channel] == 1) &&
         (shape[X] == 1 || layout.strides[X] == shape[Channel]);
}

/// Writes pointwise nodes as straight-line code, each once for each place at which it is needed.
class IoWriter {
 public:
  IoWriter(const Pass& pass, const Dataflow& flow, const Arrays& arrays)
      : pass_(pass), flow_(flow), arrays_(arrays), pointers_(pointersOf(pass)) {}

  IoCode write() && {
    for (std::size_t pointer = 0; pointer < pointers_.size(); ++pointer) addStrides(pointer);
    for (std::size_t read = 0; read < pass_.kernel.reads.size(); ++read) writeLoad(read);
    writeStore();
    return std::move(code_);
  }

 private:
  void addStrides(std::size_t pointer) {
    Layout layout = arrays_.at(pointers_[pointer]).layout;
    // An unused stride may be too large for Index.
    for (const Dim dim : allDims) layout.strides[dim] *= layout.shape[dim] > 1 ? 1 : 0;
    code_.fields.push_back({fmt::format("strides{}", pointer), layout.strides});
  }

  void writeLoad(std::size_t read) {
    const NodeId id = pass_.kernel.reads[read];
    beginFunction(fmt::format("{} load{}(const Io* io, Position at)", variableCode(flow_[id].type),
                              read == 0 ? "" : std::to_string(read)));
    const std::string result = value(id, ownPlace());
    code_.functions += fmt::format("  return {};\n}}\n", result);
  }

  void writeStore() {
    beginFunction("void store(const Io* io, Position at, Result result)");
    variables_[{pass_.kernel.result, ownPlace()}] = "result";
    std::string writes;
    for (std::size_t pointer = pass_.fetched.size(); pointer < pointers_.size(); ++pointer) {
      const NodeId id = pointers_[pointer];
      writes += fmt::format("  {};\n", writeCode(flow_[id].type, fmt::format("io->array{}", pointer),
                                                 address(pointer, ownPlace()), value(unrounded(id), ownPlace())));
    }
    code_.functions += writes + "}\n";
  }

  /// A write to f16 does its own rounding.
  [[nodiscard]] NodeId unrounded(NodeId id) const {
    const Node& node = flow_[id];
    const bool rounds = node.type == Type::F16 && std::holds_alternative<Convert>(node.primitive);
    return rounds && !isInteger(flow_[node.operands.front()].type) ? node.operands.front() : id;
  }

  void beginFunction(std::string_view signature) {
    variables_.clear();
    code_.functions += fmt::format("\nINLINE {} {{\n", signature);
  }

  [[nodiscard]] std::string address(std::size_t pointer, const Place& place) const {
    const Layout& layout = arrays_.at(pointers_[pointer]).layout;
    const auto term = [&](Dim dim) {
      return fmt::format("{} * io->args->strides{}.{}", place[dim], pointer, dimName(dim));
    };
    std::string inRow = fmt::format("{} + {}", term(X), term(Channel));
    if (hasPackedRows(layout)) {
      const bool ownRow = place[X] == ownPlace()[X] && place[Channel] == ownPlace()[Channel];
      inRow = ownRow ? "at.i" : fmt::format("{} * {} + {}", place[X], layout.shape[Channel], place[Channel]);
    }
    return fmt::format("{} + {} + {} + {}", term(Batch), term(Z), inRow, term(Y));
  }

  /// The variable that holds a node at a place.
  std::string value(NodeId id, Place place) {
    const Node& node = flow_[id];
    if (std::holds_alternative<Constant>(node.primitive)) place = {};
    if (const auto known = variables_.find({id, place}); known != variables_.end()) return known->second;
    const std::string expression = compute(id, place);
    const std::string name = fmt::format("v{}", variables_.size());
    code_.functions += fmt::format("  const {} {} = {};\n", variableCode(node.type), name, expression);
    return variables_[{id, place}] = name;
  }

  std::string compute(NodeId id, Place place) {
    const Node& node = flow_[id];
    if (const auto fetched = std::ranges::find(pass_.fetched, id); fetched != pass_.fetched.end()) {
      const auto pointer = static_cast<std::size_t>(fetched - pass_.fetched.begin());
      return readCode(node.type, fmt::format("io->array{}", pointer), address(pointer, place));
    }
    if (const auto* constant = std::get_if<Constant>(&node.primitive)) {
      return constant->literal ? literalCode(node.type, constant->value) : argument(id, constant->value);
    }
    if (const auto* coordinate = std::get_if<Coordinate>(&node.primitive)) return place[coordinate->dim];
    if (const auto* pick = std::get_if<PickChannel>(&node.primitive)) {
      place[Channel] = std::to_string(pick->channel);
      return value(node.operands.front(), place);
    }
    std::vector<std::string> operands;
    for (const NodeId operand : node.operands)
      operands.push_back(value(operand, broadcast(place, node, flow_[operand])));
    if (const auto* apply = std::get_if<Apply>(&node.primitive)) return operationCode(apply->operation, operands);
    return conversionCode(flow_[node.operands.front()].type, node.type, operands.front());
  }

  static Place broadcast(Place place, const Node& node, const Node& operand) {
    for (const Dim dim : allDims) {
      if (operand.shape[dim] != node.shape[dim]) place[dim] = "0";
    }
    return place;
  }

  std::string argument(NodeId id, double number) {
    const auto [entry, isNew] = arguments_.try_emplace(id, fmt::format("constant{}", arguments_.size()));
    if (isNew) code_.fields.push_back({entry->second, number});
    return "io->args->" + entry->second;
  }

  const Pass& pass_;
  const Dataflow& flow_;
  const Arrays& arrays_;
  std::vector<NodeId> pointers_;
  IoCode code_;
  std::map<std::pair<NodeId, Place>, std::string> variables_;
  std::map<NodeId, std::string> arguments_;
};

}  // namespace

std::vector<NodeId> pointersOf(const Pass& pass) {
  std::vector<NodeId> pointers = pass.fetched;
  pointers.insert(pointers.end(), pass.written.begin(), pass.written.end());
  return pointers;
}

IoCode writeIoCode(const Pass& pass, const Dataflow& flow, const Arrays& arrays) {
  return IoWriter(pass, flow, arrays).write();
}

}  // namespace clf
