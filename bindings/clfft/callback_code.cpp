#include "callback_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <string_view>

// All names of ours begin with clfilter_, since the callback's macros reach them.

namespace clf::clfft {
namespace {

bool readsInput(const Operand& operand) { return operand.callback->type == PRECALLBACK; }

std::string valueType(const Operand& operand) {
  return fmt::format("{}{}", operand.isDouble ? "double" : "float", operand.isReal ? "" : "2");
}

std::string callbackText(const Operand& operand) {
  return fmt::format(
      "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n#line 1 \"callback\"\n{}\n\n"
      "#line 1 \"the call of the callback\"\n",
      operand.callback->source);
}

/// With the prototype that the layout asks for.
std::string callOf(const Operand& operand) {
  const std::string_view value = readsInput(operand) ? ""
                                 : operand.isPlanar  ? ", clfilter_value.s0, clfilter_value.s1"
                                                     : ", clfilter_value";
  return fmt::format("{}(clfilter_first{}, clfilter_offset, clfilter_user{}{})", operand.callback->name,
                     operand.isPlanar ? ", clfilter_second" : "", value,
                     operand.callback->localBytes > 0 ? ", clfilter_local" : "");
}

/// Also within a comment or a longer name, which only costs a pass.
bool mentions(const Callback& callback, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return callback.source.find(word) != word.npos; });
}

}  // namespace

bool mayFuse(const Operand& operand) {
  const Callback& callback = *operand.callback;
  // The disk cache would not see a change to an included file, and NVIDIA's linker has crashed on printf.
  return callback.localBytes == 0 && !operand.hasZeroStride() &&
         !mentions(callback, {"get_global_", "get_local_", "get_group_", "get_num_groups", "get_work_dim", "barrier",
                              "work_group", "sub_group", "asm", "include", "printf"}) &&
         !(readsInput(operand) && mentions(callback, {"atom", "vstore"}));
}

std::string accessorCode(const Operand& operand) {
  constexpr std::string_view own = "__global void* clfilter_second, __global void* clfilter_user";
  constexpr std::string_view others = "__global void* clfilter_unused0, __global void* clfilter_unused1";
  if (readsInput(operand)) {
    return fmt::format(
        "#define global const __global\n#define __global const global\n{}"
        "{} clfilter_read(__global void* clfilter_first, uint clfilter_offset, {}, {}) {{ return {}; }}\n",
        callbackText(operand), valueType(operand), own, others, callOf(operand));
  }
  return fmt::format(
      "{}void clfilter_write(__global void* clfilter_first, uint clfilter_offset, {} clfilter_value, {}, {}) {{ {}; "
      "}}\n",
      callbackText(operand), valueType(operand), others, own, callOf(operand));
}

std::string stagingCode(const Operand& operand) {
  std::string offset = "0";
  const Operand packed = operand.packed();
  for (std::size_t dim = 0; dim < operand.lengths.size(); ++dim) {
    if (operand.lengths[dim] == 1) continue;
    offset += fmt::format(" + clfilter_index / {}u % {}u * {}u", packed.strides[dim], operand.lengths[dim],
                          operand.strides[dim]);
  }
  const std::string element =
      fmt::format("((__global {}*)(clfilter_packed + clfilter_start))[clfilter_index]", valueType(operand));
  return fmt::format(
      "{}__kernel void clfilter_stage(__global uchar* clfilter_bytes0, __global uchar* clfilter_bytes1, "
      "__global uchar* clfilter_bytes2, __global uchar* clfilter_packed, ulong clfilter_start{}) {{\n"
      "  __global void *clfilter_first = clfilter_bytes0, *clfilter_second = clfilter_bytes1, "
      "*clfilter_user = clfilter_bytes2;\n{}"
      "  const uint clfilter_index = get_global_id(0), clfilter_offset = {};\n  {};\n}}\n",
      callbackText(operand), operand.callback->localBytes > 0 ? ", __local uint16* clfilter_aligned" : "",
      operand.callback->localBytes > 0 ? "  __local void* clfilter_local = clfilter_aligned;\n" : "", offset,
      readsInput(operand)
          ? fmt::format("{} = {}", element, callOf(operand))
          : fmt::format("const {} clfilter_value = {};\n  {}", valueType(operand), element, callOf(operand)));
}

}  // namespace clf::clfft
