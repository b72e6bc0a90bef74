#include "codegen/quad_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "codegen/crop_code.hpp"
#include "codegen/type_code.hpp"
#include "ir/views.hpp"

namespace clf {
namespace {

bool holdsQuads(const ElementCode& elements, std::size_t pointer, const Shape& shape) {
  if (elements.hasAccessor(pointer)) return false;
  const Layout& layout = elements.layout(pointer);
  const auto splitsQuads = [&](Dim dim) { return layout.shape[dim] > 1 && layout.strides[dim] % 4 != 0; };
  return layout.shape == shape && hasPackedRows(layout) && !isComplex(layout.type) && layout.type != Type::F16 &&
         layout.type != Type::I128 && std::ranges::none_of(std::array{Batch, Z, Y}, splitsQuads);
}

std::string quadType(const Layout& layout) { return fmt::format("{}4", storageCode(layout.type)); }

std::string quadAt(const ElementCode& elements, std::size_t pointer, const Place& place) {
  return fmt::format("*(global {}*)(io->array{} + ({}))", quadType(elements.layout(pointer)), pointer,
                     elements.address(pointer, place));
}

enum class StoredQuads { Forwards, Backwards, Scattered };

/// What the views between a kernel's result and a node that it writes do to each quad.
StoredQuads storedQuads(const Dataflow& flow, NodeId result, NodeId written) {
  bool backwards = false;
  for (const NodeId id : viewsBetween(flow, result, written).value_or(std::vector<NodeId>{})) {
    const Site view = flow.site(id);
    const auto stays = [&](Dim dim) {
      if (const auto* permute = view.node.primitive.getIf<Permute>()) return permute->order[dim] == dim;
      return view.node.primitive.is<Shift>() ? staysAlong(view, dim)
                                             : view.node.shape[dim] == view.operand().shape[dim];
    };
    if (stays(Channel) && (stays(X) || view.node.shape[Channel] % 4 == 0)) continue;
    const auto* shift = view.node.primitive.getIf<Shift>();
    if (shift == nullptr || shift->step[X] != -1 || view.node.shape[Channel] > 1) return StoredQuads::Scattered;
    backwards = !backwards;
  }
  return backwards ? StoredQuads::Backwards : StoredQuads::Forwards;
}

bool writesQuads(const ElementCode& elements, const Dataflow& flow, std::size_t pointer) {
  return holdsQuads(elements, pointer, elements.layout(pointer).shape) &&
         storedQuads(flow, elements.pass().kernel.result, elements.pointers()[pointer]) != StoredQuads::Scattered;
}

Place placeInQuad(const Shape& shape, int k) {
  Place place = ownPlace();
  place.move(X, fmt::format("((at.i + {}) / {})", k, shape[Channel]));
  place.move(Channel, fmt::format("((at.i + {}) % {})", k, shape[Channel]));
  place.inRow = fmt::format("(at.i + {})", k);
  return place;
}

std::string misalignment(const ElementCode& elements, std::size_t pointer) {
  return fmt::format("(size_t)io->array{} % {}", pointer, 4 * traits(elements.layout(pointer).type).bytes);
}

void giveQuad(ElementCode& elements, std::size_t pointer, const Shape& shape, const std::string& quad) {
  for (int k = 0; k < 4; ++k)
    elements.give(elements.pointers()[pointer], placeInQuad(shape, k), fmt::format("{}.s{}", quad, k));
}

std::string readQuad(ElementCode& elements, std::size_t pointer) {
  return elements.define(quadType(elements.layout(pointer)), quadAt(elements, pointer, ownPlace()));
}

void writeQuadLoad(ElementCode& elements, const Shape& shape, std::string& functions) {
  const Pass& pass = elements.pass();
  elements.beginFunction("void loadQuad(const Io* io, Position at, QuadPart* values)");
  for (std::size_t pointer = 0; pointer < pass.fetched.size(); ++pointer) {
    if (holdsQuads(elements, pointer, shape)) giveQuad(elements, pointer, shape, readQuad(elements, pointer));
  }
  for (int k = 0; k < 4; ++k) {
    const std::string loaded = elements.value(pass.kernel.reads.front(), placeInQuad(shape, k));
    functions += fmt::format("  values[{}] = {};\n", k, loaded);
  }
  functions += "}\n";
}

/// The f32 node that the pass rounds to make this u8 one, if there is one.
std::optional<NodeId> floatsOfBytes(const Pass& pass, const Dataflow& flow, NodeId id) {
  while (flow[id].type == Type::U8 && flow[id].primitive.is<Convert>() && std::ranges::count(pass.fetched, id) == 0) {
    id = flow[id].operands.front();
    if (flow[id].type == Type::F32) return id;
  }
  return {};
}

/// A statement.
std::string wideWrite(ElementCode& elements, const Dataflow& flow, std::size_t pointer,
                      const std::vector<ElementCode::Stored>& parts) {
  const std::optional<NodeId> floats = floatsOfBytes(elements.pass(), flow, elements.pointers()[pointer]);
  std::string list;
  for (const auto& [place, variable] : parts) {
    list += (list.empty() ? "" : ", ") + (floats ? elements.value(*floats, place) : variable);
  }
  const std::string quad = quadAt(elements, pointer, parts.front().place);
  return floats ? fmt::format("  *(global uint*)&{} = saturatedBytes({});\n", quad, list)
                : fmt::format("  {} = ({})({});\n", quad, quadType(elements.layout(pointer)), list);
}

void writeQuadRequest(ElementCode& elements, const std::vector<std::size_t>& reads, std::string& functions) {
  std::string members, quads;
  for (const std::size_t pointer : reads)
    members += fmt::format(" {} quad{};", quadType(elements.layout(pointer)), pointer);
  functions += fmt::format("\ntypedef struct {{{} }} QuadsForStore;\n", reads.empty() ? " int none;" : members);
  elements.beginFunction("QuadsForStore requestQuadsForStore(const Io* io, Position at)");
  for (const std::size_t pointer : reads) quads += readQuad(elements, pointer) + ", ";
  functions +=
      fmt::format("  const QuadsForStore loaded = {{{}}};\n  return loaded;\n}}\n", reads.empty() ? "0" : quads);
}

/// `reads` are the arrays that it reads four at a time.
void writeQuadStore(ElementCode& elements, const Dataflow& flow, const std::vector<std::size_t>& reads,
                    std::string& functions) {
  const Pass& pass = elements.pass();
  const Shape& shape = flow[pass.kernel.result].shape;
  elements.beginFunction("void storeQuadWith(const Io* io, Position at, const Result* results, QuadsForStore loaded)");
  std::string isAllWide = "1";
  for (const std::size_t pointer : reads) {
    giveQuad(elements, pointer, shape, fmt::format("loaded.quad{}", pointer));
    isAllWide += fmt::format(" && {} == 0", misalignment(elements, pointer));
  }
  for (int k = 0; k < 4; ++k) elements.give(pass.kernel.result, placeInQuad(shape, k), fmt::format("results[{}]", k));
  for (int k = 0; k < 4; ++k) elements.feedRiders(placeInQuad(shape, k));
  std::string writes;
  for (std::size_t pointer = pass.fetched.size(); pointer < elements.pointers().size(); ++pointer) {
    const NodeId id = elements.pointers()[pointer];
    const bool isWide = writesQuads(elements, flow, pointer);
    std::vector<ElementCode::Stored> parts;
    for (int k = 0; k < 4; ++k) {
      const auto& [place, variable] = parts.emplace_back(elements.stored(id, placeInQuad(shape, k)));
      if (!isWide) writes += elements.writeElement(pointer, place, variable);
    }
    isAllWide += isWide ? fmt::format(" && {} == 0", misalignment(elements, pointer)) : " && 0";
    if (!isWide) continue;
    if (storedQuads(flow, pass.kernel.result, id) == StoredQuads::Backwards) std::ranges::reverse(parts);
    writes += wideWrite(elements, flow, pointer, parts);
  }
  functions += fmt::format("{}}}\n#define QUADS_STORE_WIDE ({})\n", writes, isAllWide);
}

}  // namespace

void writeQuads(ElementCode& elements, const Dataflow& flow, const std::set<std::size_t>& touchedByStore,
                std::string& functions) {
  const Node& read = flow[elements.pass().kernel.reads.front()];
  std::string misaligned = "0";
  std::vector<std::size_t> storeReads;
  for (std::size_t pointer = 0; pointer < elements.pointers().size(); ++pointer) {
    const bool isFetched = pointer < elements.pass().fetched.size();
    if (!(isFetched ? holdsQuads(elements, pointer, read.shape) : writesQuads(elements, flow, pointer))) continue;
    misaligned += " | " + misalignment(elements, pointer);
    if (isFetched && touchedByStore.contains(pointer) && read.shape == flow[elements.pass().kernel.result].shape)
      storeReads.push_back(pointer);
  }
  functions += fmt::format("\ntypedef {} QuadPart;\n#define QUAD_CHANNELS {}\n#define QUADS_ARE_ALIGNED (({}) == 0)\n",
                           variableCode(read.type), read.shape[Channel], misaligned);
  writeQuadLoad(elements, read.shape, functions);
  const bool crops = storeCrop(elements.pass(), flow).has_value();
  writeQuadRequest(elements, crops ? std::vector<std::size_t>{} : storeReads, functions);
  if (!crops) return writeQuadStore(elements, flow, storeReads, functions);
  // A crop may cut a quad, and shifts it off its alignment.
  functions +=
      "\nINLINE void storeQuadWith(const Io* io, Position at, const Result* results, QuadsForStore loaded) {\n"
      "  UNROLL for (int k = 0; k < 4; ++k) store(io, positionInRow(at.b, at.z, at.y, at.i + k, CHANNELS), "
      "results[k]);\n"
      "}\n#define QUADS_STORE_WIDE 0\n";
}

void writePlainLoad(ElementCode& elements, std::string& functions) {
  const std::vector<NodeId>& fetched = elements.pass().fetched;
  const auto pointer =
      static_cast<std::size_t>(std::ranges::find(fetched, elements.pass().kernel.reads.front()) - fetched.begin());
  const bool isPlain = pointer < fetched.size() && hasPackedRows(elements.layout(pointer));
  functions += fmt::format("\n#define LOADS_PLAINLY {:d}\n", isPlain);
  if (!isPlain) return;
  elements.beginFunction("Index offsetOfLoad(const Io* io, Position at)");
  functions += fmt::format("  return {};\n}}\n#define LOADED_ARRAY ((global const uchar*)io->array{})\n",
                           elements.address(pointer, ownPlace()), pointer);
}

}  // namespace clf
