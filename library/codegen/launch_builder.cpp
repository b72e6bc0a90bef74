#include "codegen/launch_builder.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "codegen/accessor_code.hpp"
#include "codegen/argument_block.hpp"
#include "codegen/io_code.hpp"
#include "codegen/kernel_source.hpp"
#include "codegen/type_code.hpp"

namespace clf {
namespace {

constexpr std::size_t wordBytes = sizeof(std::uint64_t);

/// Half the range of an int stays free, for borders and rounded-up grids.
bool needsLongIndex(const Pass& pass, const Surroundings& surroundings) {
  constexpr std::int64_t limit = std::int64_t{1} << 30;
  const auto isLarge = [&](NodeId id) { return surroundings.flow[id].shape.elements() >= limit; };
  const auto spansFar = [&](NodeId id) {
    const Layout& layout = surroundings.arrays.at(id).layout;
    return isLarge(id) || spannedBytes(layout) / static_cast<std::int64_t>(traits(layout.type).bytes) >= limit;
  };
  // Between a pad and a crop, an array that never lies in memory may be larger than any that does.
  std::vector<NodeId> roots = pass.kernel.reads;
  roots.insert(roots.end(), pass.written.begin(), pass.written.end());
  if (pass.kernel.formula) roots.push_back(pass.kernel.formula->result);
  bool passesLarge = false;
  surroundings.flow.walk(roots, [&](NodeId id) {
    passesLarge = passesLarge || isLarge(id);
    return isPointwise(surroundings.flow[id].primitive);
  });
  return pass.kernel.groups >= limit / pass.kernel.groupSize || passesLarge ||
         std::ranges::any_of(withWorkspaces(pointersOf(pass), pass), spansFar);
}

bool writesInPlace(const Pass& pass, const Surroundings& surroundings) {
  return std::ranges::any_of(pass.written, [&](NodeId id) { return surroundings.arrays.at(id).inPlace; });
}

bool sharesScratch(NodeId id, const Pass& pass, const Arrays& arrays) {
  const Location& own = arrays.at(id).location;
  return own.kind == Location::Kind::Scratch && std::ranges::any_of(pointersOf(pass), [&](NodeId other) {
           const Location& location = arrays.at(other).location;
           return other != id && location.kind == own.kind && location.offset == own.offset;
         });
}

bool holdsDoublesAsBits(const Dataflow& flow) {
  for (NodeId id = 0; flow.working() != Type::F64 && id < flow.size(); ++id) {
    if (isDouble(flow[id].type)) return true;
  }
  return false;
}

std::string preamble(const Kernel& kernel, const Surroundings& surroundings, bool longIndex) {
  const Dataflow& flow = surroundings.flow;
  std::string code;
  if (flow.working() == Type::F64) code.append(doubleExtension).append("#define DOUBLE 1\n");
  code += fmt::format("#define WORK {}\n#define GROUP_SIZE {}\n#define CHANNELS {}\n", variableCode(flow.working()),
                      kernel.groupSize, flow[kernel.result].shape[Channel]);
  code += fmt::format("#define HAS_INLINE_PTX {:d}\n#define TAKES_LOOP_HINTS {:d}\n", surroundings.device.hasInlinePtx,
                      surroundings.device.takesLoopHints);
  code += fmt::format("#define HAS_MATRIX_UNITS {:d}\n", surroundings.device.hasMatrixUnits);
  for (const Define& define : kernel.defines) code += fmt::format("#define {} {}\n", define.name, define.text);
  if (kernel.parts > 0) code += fmt::format("#define PARTS {}\n", kernel.parts);
  return code +
         fmt::format("typedef WORK Work;\ntypedef {} Index;\ntypedef {} Result;\n", longIndex ? "long" : "int",
                     kernel.parts > 0 ? "struct { Work parts[PARTS]; }" : variableCode(flow[kernel.result].type));
}

/// The plan's constants follow the offsets in whole words. They never spill, since a launch cannot change a table.
std::size_t constantBytes(std::size_t constants, Type working) {
  return (constants * traits(working).bytes + wordBytes - 1) / wordBytes * wordBytes;
}

/// Declares what a kernel receives, and Io, through which load and store reach it.
std::string declarations(const Pass& pass, const Surroundings& surroundings, const std::string& members, bool spilled,
                         std::size_t constants) {
  const std::vector<NodeId> pointers = withWorkspaces(pointersOf(pass), pass);
  const std::size_t arrays = pointers.size() - pass.kernel.workspaces.size();
  const std::size_t further = furtherBuffers(pass, surroundings).size();
  std::string parameters = "const Packet packet";
  std::string passed = "packet";
  std::string ioMembers;
  std::string opened = "&args";
  for (std::size_t k = 0; k < pointers.size(); ++k) {
    const std::string_view space = k < pass.fetched.size() ? "global const" : "global";
    const std::string_view type = storageCode(surroundings.flow[pointers[k]].type);
    const bool mayAlias =
        further > 0 || writesInPlace(pass, surroundings) || sharesScratch(pointers[k], pass, surroundings.arrays);
    parameters += fmt::format(", {} Byte*{} memory{}", space, mayAlias ? "" : " restrict", k);
    passed += fmt::format(", memory{}", k);
    const std::string name = k < arrays ? pointerName(k, surroundings.arrays.at(pointers[k]))
                                        : std::string(pass.kernel.workspaces[k - arrays].name);
    ioMembers += fmt::format("  {} {}* {};\n", space, type, name);
    opened += fmt::format(", ({0} {1}*)(({0} uchar*)memory{2} + packet.offsets[{2}])", space, type, k);
  }
  for (std::size_t k = 0; k < further; ++k) {
    parameters += fmt::format(", global Byte* further{}", k);
    passed += fmt::format(", further{}", k);
    ioMembers += fmt::format("  global void* further{};\n", k);
    opened += fmt::format(", further{}", k);
  }
  for (std::size_t k = 0; k < constants; ++k) {
    ioMembers += fmt::format("  Work constant{};\n", k);
    opened += fmt::format(", packet.constants[{}]", k);
  }
  if (!pass.riders.empty()) {
    ioMembers += "  Rider* riders;\n";
    opened += ", riders";
  }
  const Type working = surroundings.flow.working();
  const std::string constantsMember =
      constants == 0
          ? ""
          : fmt::format("  Work constants[{}];\n", constantBytes(constants, working) / traits(working).bytes);
  if (spilled) {
    parameters += ", global const Arguments* restrict spilled";
    passed += ", spilled";
  }
  return fmt::format("typedef struct {{\n{}}} Arguments;\n", members) +
         fmt::format("typedef struct {{\n  ulong groups, offsets[{}];\n{}{}}} Packet;\n",
                     pointers.size() + further + (spilled ? 1 : 0), constantsMember,
                     spilled ? "" : "  Arguments arguments;\n") +
         fmt::format("typedef struct {{\n  const Arguments* args;\n{}}} Io;\n", ioMembers) +
         fmt::format("#define PARAMETERS {}\n#define PASSED {}\n#define ARGUMENTS {}\n#define OPEN_IO {{{}}}\n",
                     parameters, passed, spilled ? "*spilled" : "packet.arguments", opened);
}

}  // namespace

Launch buildLaunch(const Pass& pass, const Surroundings& surroundings, std::vector<std::vector<std::byte>>& tables) {
  const Kernel& kernel = pass.kernel;
  const Dataflow& flow = surroundings.flow;
  const bool longIndex = kernel.longIndex || surroundings.longIndices || needsLongIndex(pass, surroundings);
  IoCode io = writeIoCode(pass, flow, surroundings.arrays);
  io.fields.push_back({"extent", flow[kernel.result].shape.extents});
  io.fields.insert(io.fields.end(), kernel.fields.begin(), kernel.fields.end());
  const ArgumentBlock block(io.fields, flow.working(), longIndex);

  Launch launch;
  launch.kernelName = kernel.name;
  launch.shufflesInPlace = kernel.shufflesInPlace;
  launch.groupSize = static_cast<std::size_t>(kernel.groupSize);
  launch.groups = static_cast<std::uint64_t>(kernel.groups);
  for (const NodeId id : withWorkspaces(pointersOf(pass), pass)) {
    launch.buffers.push_back(surroundings.arrays.at(id).location);
  }
  for (const Location& location : furtherBuffers(pass, surroundings)) launch.buffers.push_back(location);

  const std::size_t room = surroundings.device.maxArgumentBytes;
  const std::size_t forConstants = constantBytes(io.constants.size(), flow.working());
  const auto pointerBytes = [&] { return wordBytes * (1 + 2 * launch.buffers.size()) + forConstants; };
  const bool spilled = pointerBytes() + block.bytes.size() > room;
  if (spilled) {
    launch.buffers.push_back({Location::Kind::Table, tables.size()});
    tables.push_back(block.bytes);
    launch.spilledBytes = block.bytes.size();
  }
  if (pointerBytes() > room) {
    fail(Status::Unsupported, "one pass uses {} arrays{}, more than a kernel on \"{}\" can take; split the plan",
         launch.buffers.size(), io.constants.empty() ? "" : fmt::format(" and {} constants", io.constants.size()),
         surroundings.device.name);
  }
  const std::size_t firstConstant = wordBytes * (1 + launch.buffers.size());
  for (const std::size_t index : io.constants) {
    const std::size_t offset = firstConstant + launch.constants.size() * traits(flow.working()).bytes;
    launch.constants.push_back({index, offset, flow.working() == Type::F64});
  }
  launch.arguments.resize(firstConstant + forConstants);
  if (!spilled) launch.arguments.insert(launch.arguments.end(), block.bytes.begin(), block.bytes.end());

  KernelSource source(kernel.defines);
  const bool asBits = holdsDoublesAsBits(flow);
  if (asBits)
    source.append("#undef cl_khr_fp64\n#define double ulong\n#define double2 ulong2\n#define double4 ulong4\n");
  source.append(preamble(kernel, surroundings, longIndex));
  for (const std::string_view file : {"common", "convert", "border_modes"}) source.include(kernelFile(file));
  if (asBits) source.include(kernelFile("double_bits"));
  if (io.calculates) {
    for (const std::string_view file : {"maths", "cpu_maths", "complex"}) source.include(kernelFile(file));
  }
  for (const std::string_view file : io.routineFiles) source.include(kernelFile(file));
  source.append(declarations(pass, surroundings, block.members, spilled, io.constants.size()) + io.custom.prototypes() +
                linkAccessors(pass, surroundings, launch) + io.functions);
  source.include(kernelFile(kernel.name));
  launch.source = std::move(source).text();
  io.custom.addUnits(launch);
  return launch;
}

}  // namespace clf
