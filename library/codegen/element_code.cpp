#include "codegen/element_code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/int128.hpp"
#include "codegen/argument_block.hpp"
#include "codegen/operation_code.hpp"
#include "codegen/type_code.hpp"

namespace clf {

Place ownPlace() { return {{"at.b", "at.z", "at.y", "at.x", "at.c"}, "at.i"}; }

ElementCode::ElementCode(const Pass& pass, const Dataflow& flow, const Arrays& arrays, IoCode& code)
    : pass_(pass), flow_(flow), arrays_(arrays), pointers_(pointersOf(pass)), code_(code) {
  for (std::size_t pointer = 0; pointer < pointers_.size(); ++pointer) addStrides(pointer);
}

void ElementCode::beginFunction(std::string_view signature, Half half) {
  half_ = half;
  hasHalves_ = true;
  interiorAxis_.reset();
  heldReads_.clear();
  touched_.clear();
  variables_.clear();
  names_.clear();
  code_.functions += fmt::format("\nINLINE {} {{\n", signature);
}

std::string ElementCode::value(NodeId root, const Place& rootPlace) {
  std::vector<Element> pending{{root, rootPlace}};
  while (!pending.empty()) {
    const Element element = pending.back();
    if (variables_.contains(element)) {
      pending.pop_back();
      continue;
    }
    const auto& [id, place] = element;
    const std::vector<Element> needed = operandsOf(id, place);
    std::vector<std::string> operands;
    for (const Element& operand : needed) {
      if (const auto known = variables_.find(operand); known != variables_.end()) operands.push_back(known->second);
    }
    if (operands.size() < needed.size()) {
      pending.insert(pending.end(), needed.rbegin(), needed.rend());
    } else {
      variables_[element] = half_ == Half::Both ? define(variableCode(flow_[id].type), compute(id, place, operands))
                                                : defineInHalf(id, place, operands);
    }
  }
  return variables_.at({root, rootPlace});
}

std::string ElementCode::define(std::string_view type, const std::string& code) {
  const auto [entry, isNew] = names_.try_emplace(fmt::format("{} {}", type, code), fmt::format("v{}", names_.size()));
  if (isNew) code_.functions += fmt::format("  const {} {} = {};\n", type, entry->second, code);
  return entry->second;
}

std::string ElementCode::address(std::size_t pointer, const Place& place) const {
  return place.offset(arrays_.at(pointers_[pointer]).layout,
                      fmt::format("io->args->strides{}", strideOwners_[pointer]));
}

std::string ElementCode::writeElement(std::size_t pointer, const Place& place, const std::string& content) {
  if (place == ownPlace()) touched_.insert(pointer);
  if (hasAccessor(pointer))
    return fmt::format("  WRITE_BY_ACCESSOR({}, {}, {});\n", pointerCode(pointer), address(pointer, place), content);
  return fmt::format("  {};\n",
                     writeCode(flow_[pointers_[pointer]].type, pointerCode(pointer), address(pointer, place), content));
}

void ElementCode::feedRiders(const Place& place) {
  for (std::size_t index = 0; index < pass_.riders.size(); ++index) {
    const std::string fed = value(pass_.riders[index].values, place);
    code_.functions +=
        fmt::format("  ride(io->riders + {}, {}, {}, {});\n", index, pass_.riders[index].kind, place.inRow, fed);
  }
}

NodeId ElementCode::unrounded(NodeId id) const {
  const Node& node = flow_[id];
  const bool rounds = node.type == Type::F16 && node.primitive.is<Convert>();
  if (!rounds) return id;
  const Type from = flow_[node.operands.front()].type;
  return isInteger(from) || (isDouble(from) && flow_.working() != Type::F64) ? id : node.operands.front();
}

void ElementCode::addStrides(std::size_t pointer) {
  Layout layout = arrays_.at(pointers_[pointer]).layout;
  // An unused stride may be too large for Index.
  for (const Dim dim : allDims) layout.strides[dim] *= layout.shape[dim] > 1 ? 1 : 0;
  // Arrays that are read with the same strides share their index arithmetic.
  const std::size_t owner =
      pointer < pass_.fetched.size() ? readStrides_.try_emplace(layout.strides, pointer).first->second : pointer;
  strideOwners_.push_back(owner);
  if (owner == pointer) code_.fields.push_back({fmt::format("strides{}", pointer), layout.strides});
}

std::string ElementCode::number(NodeId id, const Place& place) {
  const Layout dense = denseLayout(flow_[id].type, flow_[id].shape);
  return place.offset(dense, argument(id, "numbering", dense.strides));
}

bool ElementCode::isFetched(NodeId id) const { return std::ranges::find(pass_.fetched, id) != pass_.fetched.end(); }

std::size_t ElementCode::pointerTo(NodeId fetched) const {
  return static_cast<std::size_t>(std::ranges::find(pass_.fetched, fetched) - pass_.fetched.begin());
}

std::string ElementCode::lookUp(const Node& node, const Place& place, const std::string& index) const {
  const Node& table = flow_[node.operands.front()];
  const std::size_t pointer = pointerTo(node.operands.front());
  Place row = place.beforeBroadcast(node.shape, table.shape);
  row.move(X, "0");
  return readCode(table.type, fmt::format("(io->array{} + ({}))", pointer, address(pointer, row)),
                  fmt::format("(Index){} * {}", index, table.shape[Channel]));
}

std::string ElementCode::fetch(NodeId id, const Place& place) {
  const std::size_t pointer = pointerTo(id);
  if (place == ownPlace()) touched_.insert(pointer);
  if (hasAccessor(pointer))
    return fmt::format("READ_BY_ACCESSOR({}, {})", pointerCode(pointer), address(pointer, place));
  return readCode(flow_[id].type, pointerCode(pointer), address(pointer, place));
}

std::string ElementCode::defineInHalf(NodeId id, const Place& place, const std::vector<std::string>& operands) {
  const Type type = flow_[id].type;
  if (!isFetched(id)) {
    if (half_ == Half::Receive) return define(variableCode(type), compute(id, place, operands));
    if (flow_[id].primitive.is<Concatenate>()) hasHalves_ = false;
    // A listed shift needs its index, which is a channel of an array, to request its operand.
    return flow_[id].primitive.is<PickChannel>() ? operands.front() : "";
  }
  // Narrow integers would be packed in pairs, which means waiting for them.
  const std::string member = fmt::format("read{}", heldReads_.size());
  heldReads_.push_back(
      fmt::format("  {} {};\n", isInteger(type) && traits(type).bytes < 4 ? "int" : variableCode(type), member));
  if (half_ == Half::Request)
    code_.functions += fmt::format("  loaded.{} = {};\n", member, compute(id, place, operands));
  return "loaded." + member;
}

std::vector<ElementCode::Element> ElementCode::operandsOf(NodeId id, const Place& place) {
  const Node& node = flow_[id];
  if (isFetched(id) || node.primitive.is<Concatenate>()) return {};
  std::vector<Element> operands;
  // A look-up reads its table by itself, once it has the index.
  for (const NodeId operand : std::span(node.operands).subspan(node.primitive.is<Lookup>() ? 1 : 0)) {
    const bool isMoved = operands.empty() && movesElements(node.primitive);
    operands.emplace_back(operand,
                          isMoved ? sourceOf(id, place) : place.beforeBroadcast(node.shape, flow_[operand].shape));
  }
  return operands;
}

std::string ElementCode::compute(NodeId id, const Place& place, const std::vector<std::string>& operands) {
  const Node& node = flow_[id];
  const auto conversion = flow_.working() == Type::F64 ? conversionCode : singleConversionCode;
  if (node.type == Type::I128) code_.routineFiles.insert("int128");
  if (isFetched(id)) return fetch(id, place);
  if (node.primitive.is<Lookup>()) return lookUp(node, place, operands.front());
  if (node.primitive.is<Routine>()) return callRoutine(id, place, operands);
  if (node.primitive.is<Neighbour>()) return neighbourOrFill(id, place, operands);
  if (const auto* part = node.primitive.getIf<PickPart>()) return fmt::format("{}.parts[{}]", operands[0], part->index);
  if (const auto* named = node.primitive.getIf<PlanConstant>()) return planConstant(named->index);
  if (const auto* constant = node.primitive.getIf<Constant>()) {
    if (constant->literal) return literalCode(node.type, constant->value);
    if (node.type == Type::I128) {
      const auto bits = static_cast<Uint128>(integerOf(constant->value, node.type));
      const std::string low = argument(id, "constant", LongWord{static_cast<std::uint64_t>(bits)});
      return fmt::format("(ulong2)({}, {})", low,
                         argument(id, "high", LongWord{static_cast<std::uint64_t>(bits >> 64U)}));
    }
    if (isInteger(node.type)) return argument(id, "constant", numberField(node.type, constant->value));
    return conversion(flow_.working(), node.type, argument(id, "constant", constant->value));
  }
  if (const auto* coordinate = node.primitive.getIf<Coordinate>()) return place.index[coordinate->dim];
  if (const auto* apply = node.primitive.getIf<Apply>()) {
    code_.calculates = true;
    if (apply->operation == Operation::Modulo && isInteger(node.type)) code_.routineFiles.insert("modulo");
    return operationCode(apply->operation, flow_.types(node.operands), operands);
  }
  if (node.primitive.is<Custom>()) return callCustom(node, operands);
  if (const auto* shift = node.primitive.getIf<Shift>(); shift != nullptr && shift->border == BorderMode::Constant) {
    return orFill(id, place, operands);
  }
  if (const auto* take = node.primitive.getIf<Take>(); take != nullptr && take->border == BorderMode::Constant) {
    return fmt::format("{} ? ({})(0) : {}", takenIndex(id, place).wasOutside, variableCode(node.type),
                       operands.front());
  }
  if (node.primitive.is<Concatenate>()) return concatenated(id, place);
  return conversion(flow_[node.operands.front()].type, node.type, operands.front());
}

std::string ElementCode::callCustom(const Node& node, std::vector<std::string> operands) {
  if (const std::size_t count = node.primitive.as<Custom>().window; count > 0) {
    const std::string window = fmt::format("window{}", variables_.size());
    code_.functions +=
        fmt::format("  Work {}[] = {{{}}};\n", window, fmt::join(std::span(operands).first(count), ", "));
    operands.erase(operands.begin() + 1, operands.begin() + static_cast<std::ptrdiff_t>(count));
    operands.front() = window;
  }
  return code_.custom.call(node, operands);
}

std::string ElementCode::callRoutine(NodeId id, const Place& place, std::vector<std::string> operands) {
  const auto& routine = flow_[id].primitive.as<Routine>();
  code_.routineFiles.insert(routine.file);
  std::string first = routine.takesNumber ? number(id, place) : "";
  for (std::size_t term = 0; term < routine.numberTerms; ++term) {
    first += fmt::format(" + ((ulong){} << 32 | {})", operands.end()[-2], operands.back());
    operands.resize(operands.size() - 2);
  }
  if (routine.takesNumber) operands.insert(operands.begin(), first);
  return fmt::format("{}({})", routine.function, fmt::join(operands, ", "));
}

std::string ElementCode::planConstant(std::size_t index) {
  std::vector<std::size_t>& used = code_.constants;
  if (std::ranges::count(used, index) == 0) used.push_back(index);
  return fmt::format("io->constant{}", std::ranges::find(used, index) - used.begin());
}

std::string ElementCode::argument(NodeId id, std::string_view kind, const decltype(Field::value)& content) {
  const auto [entry, isNew] = arguments_.try_emplace({id, kind}, fmt::format("{}{}", kind, arguments_.size()));
  if (isNew) code_.fields.push_back({entry->second, content});
  return "io->args->" + entry->second;
}

}  // namespace clf
