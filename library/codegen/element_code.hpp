#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "codegen/io_code.hpp"
#include "codegen/place.hpp"

namespace clf {

/// The place `at`, which each generated function is given.
[[nodiscard]] Place ownPlace();

/// Writes pointwise nodes as code, each once for each place at which a function needs it.
class ElementCode {
 public:
  /// A function may do only the reading of memory, or all but that.
  enum class Half { Both, Request, Receive };

  /// Appends to `code`.
  ElementCode(const Pass& pass, const Dataflow& flow, const Arrays& arrays, IoCode& code);

  void beginFunction(std::string_view signature, Half half = Half::Both);
  /// For the rest of the function, no Neighbour lies outside along this axis.
  void assumeInterior(std::optional<Dim> axis) { interiorAxis_ = axis; }
  /// The variable that holds a node at a place. A long chain of nodes must not become a deep recursion.
  std::string value(NodeId root, const Place& rootPlace);
  /// The variable that holds this code's value.
  std::string define(std::string_view type, const std::string& code);
  [[nodiscard]] std::string address(std::size_t pointer, const Place& place) const;
  /// A statement.
  std::string writeElement(std::size_t pointer, const Place& place, const std::string& content);
  /// Where the kernel's result at a place goes in a node that is written, and the variable that goes there.
  struct Stored {
    Place place;
    std::string variable;
  };
  Stored stored(NodeId id, const Place& resultPlace);
  /// Hands the pass's riders their values at a place of the kernel's result.
  void feedRiders(const Place& place);
  /// Says that the function has this node at hand, in `variable`.
  void give(NodeId id, const Place& place, std::string variable) { variables_[{id, place}] = std::move(variable); }

  [[nodiscard]] const Pass& pass() const { return pass_; }
  [[nodiscard]] const std::vector<NodeId>& pointers() const { return pointers_; }
  [[nodiscard]] const Layout& layout(std::size_t pointer) const { return arrays_.at(pointers_[pointer]).layout; }
  [[nodiscard]] bool hasAccessor(std::size_t pointer) const { return !arrays_.at(pointers_[pointer]).accessor.empty(); }
  [[nodiscard]] std::string pointerCode(std::size_t pointer) const {
    return "io->" + pointerName(pointer, arrays_.at(pointers_[pointer]));
  }
  /// The pointers that the function has used at its own place.
  [[nodiscard]] const std::set<std::size_t>& touched() const { return touched_; }
  /// For a function that is one half: the members of the struct that goes to the other.
  [[nodiscard]] const std::vector<std::string>& heldReads() const { return heldReads_; }
  /// False if a request has met a read that depends on a calculation or a branch.
  [[nodiscard]] bool hasHalves() const { return hasHalves_; }

 private:
  /// A node at a place.
  using Element = std::pair<NodeId, Place>;

  void addStrides(std::size_t pointer);
  /// An element's number in its node.
  std::string number(NodeId id, const Place& place);
  [[nodiscard]] bool isFetched(NodeId id) const;
  [[nodiscard]] std::size_t pointerTo(NodeId fetched) const;
  /// The table lies in scratch, without gaps. The start of its row stands apart, so that loops compute it once.
  [[nodiscard]] std::string lookUp(const Node& node, const Place& place, const std::string& index) const;
  std::string fetch(NodeId id, const Place& place);
  std::string defineInHalf(NodeId id, const Place& place, const std::vector<std::string>& operands);
  std::vector<Element> operandsOf(NodeId id, const Place& place);
  std::string compute(NodeId id, const Place& place, const std::vector<std::string>& operands);
  std::string callCustom(const Node& node, std::vector<std::string> operands);
  std::string callRoutine(NodeId id, const Place& place, std::vector<std::string> operands);
  std::string planConstant(std::size_t index);
  std::string argument(NodeId id, std::string_view kind, const decltype(Field::value)& content);
  /// A write to f16 does its own rounding.
  [[nodiscard]] NodeId unrounded(NodeId id) const;

  // In neighbour_code.cpp.

  Place placeOfNeighbour(NodeId id, const Place& place);
  std::string neighbourOrFill(NodeId id, const Place& place, const std::vector<std::string>& operands);
  std::string neighbourAndLength(NodeId id, const Place& place, Dim axis);

  // In view_code.cpp.

  /// Where a node that moves elements finds its first operand's, and where a one-to-one view puts it.
  Place sourceOf(NodeId id, const Place& place);
  Place destinationOf(NodeId id, const Place& from);
  Place shifted(NodeId id, const Place& place);
  std::string orFill(NodeId id, const Place& place, const std::vector<std::string>& operands);
  /// A border is resolved only along the dimensions that have one. Without one, a new offset needs no new binary.
  [[nodiscard]] std::vector<Dim> movedDims(NodeId id) const;
  /// Before any border.
  std::string shiftedIndex(NodeId id, const Place& place, Dim dim);
  std::string offset(NodeId id, Dim dim);
  /// From a place of the node to one of its operand, or back.
  Place reshaped(NodeId id, const Place& place, bool toOperand);
  /// Only the operand that holds the element is computed.
  std::string concatenated(NodeId id, const Place& place);
  struct TakenIndex {
    std::string inside, wasOutside;
  };
  TakenIndex takenIndex(NodeId id, const Place& place);
  std::string indexIn(NodeId id, std::size_t operand, const Place& place);
  std::string operandLength(NodeId id, Dim dim);
  /// One of five numbers. That of the channels is compiled in, and the others are arguments.
  std::string along(NodeId id, std::string_view kind, const PerDim<std::int64_t>& numbers, Dim dim);

  const Pass& pass_;
  const Dataflow& flow_;
  const Arrays& arrays_;
  std::vector<NodeId> pointers_;
  std::map<PerDim<std::int64_t>, std::size_t> readStrides_;
  std::vector<std::size_t> strideOwners_;  ///< For each pointer, the one whose strides it uses.
  IoCode& code_;
  std::set<std::size_t> touched_;
  Half half_ = Half::Both;
  bool hasHalves_ = true;
  std::optional<Dim> interiorAxis_;
  std::vector<std::string> heldReads_;
  std::map<Element, std::string> variables_;
  std::map<std::string, std::string> names_;  ///< Of the variables, by their type and code.
  std::map<std::pair<NodeId, std::string_view>, std::string> arguments_;
};

}  // namespace clf
