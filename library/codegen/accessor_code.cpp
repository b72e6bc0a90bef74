#include "codegen/accessor_code.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/io_code.hpp"
#include "codegen/type_code.hpp"

namespace clf {

std::vector<Location> furtherBuffers(const Pass& pass, const Surroundings& surroundings) {
  const auto isPlain = [&](NodeId id) { return surroundings.arrays.at(id).accessor.empty(); };
  if (std::ranges::all_of(pointersOf(pass), isPlain)) return {};
  std::vector<Location> buffers(Accessors::furtherBuffers);
  for (std::size_t k = 0; k < buffers.size(); ++k) buffers[k] = {Location::Kind::Input, surroundings.inputs + k};
  return buffers;
}

std::string linkAccessors(const Pass& pass, const Surroundings& surroundings, Launch& launch) {
  std::string parameters, arguments, code;
  for (std::size_t k = 0; k < Accessors::furtherBuffers; ++k) {
    parameters += ", global void*";
    arguments += fmt::format(", io->further{}", k);
  }
  for (const NodeId id : pointersOf(pass)) {
    const Array& array = surroundings.arrays.at(id);
    if (array.accessor.empty()) continue;
    const std::string_view type = variableCode(array.layout.type);
    const bool reads = array.location.kind == Location::Kind::Input;
    launch.units.push_back({reads ? "the reader" : "the writer", std::string(array.accessor)});
    code += reads ? fmt::format(
                        "{} clfilter_read(global void*, uint{});\n"
                        "#define READ_BY_ACCESSOR(array, offset) clfilter_read((global void*)array, offset{})\n",
                        type, parameters, arguments)
                  : fmt::format(
                        "void clfilter_write(global void*, uint, {}{});\n"
                        "#define WRITE_BY_ACCESSOR(array, offset, value) clfilter_write(array, offset, value{})\n",
                        type, parameters, arguments);
  }
  return code;
}

}  // namespace clf
