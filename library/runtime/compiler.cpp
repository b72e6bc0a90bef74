#include "runtime/compiler.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include "runtime/oversize.hpp"
#include "runtime/quirks.hpp"
#include "runtime/status.hpp"

// CLHPP's wrappers for compiling and linking pass no device list, and both steps need the same one.

namespace clf {
namespace {

/// NVIDIA's log ignores `#line`, and so counts the lines that we put before the caller's text.
std::string inCallersLines(std::string log, std::string_view source) {
  constexpr std::string_view file = "<kernel>:";
  const std::size_t restart = source.find("#line 1 ");
  if (restart == std::string_view::npos) return log;
  const std::ptrdiff_t ours = std::ranges::count(source.substr(0, restart), '\n') + 1;
  for (std::size_t at = log.find(file); at != std::string::npos; at = log.find(file, at)) {
    at += file.size();
    std::ptrdiff_t line = 0;
    const char* const end = std::from_chars(log.data() + at, log.data() + log.size(), line).ptr;
    if (line > ours) log.replace(at, static_cast<std::size_t>(end - log.data()) - at, std::to_string(line - ours));
  }
  return log;
}

void checkCompiled(cl_int status, std::string_view call, const cl::Program& program, const cl::Device& device,
                   std::string_view label) {
  if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE) {
    fail(Status::BuildFailed, "{} does not compile for {}:\n{}", label, deviceLabel(device()),
         inCallersLines(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device), program.getInfo<CL_PROGRAM_SOURCE>()));
  }
  checkCall(status, call);
}

cl::Program compileAndLink(const cl::Context& context, const cl::Device& device, const Launch& launch,
                           const std::string& options) {
  std::vector<cl::Program> objects;
  std::vector<cl_program> handles;
  const auto compile = [&](const std::string& source, std::string_view label) {
    const cl::Program& object = objects.emplace_back(context, source + objectEpilogue(handles.size()));
    checkCompiled(clCompileProgram(object(), 1, &device(), options.c_str(), 0, nullptr, nullptr, nullptr, nullptr),
                  "clCompileProgram", object, device, label);
    handles.push_back(object());
  };
  for (const Unit& unit : launch.units) compile(unit.source, unit.label);
  compile(launch.source, launch.kernelName);

  cl_int status = CL_SUCCESS;
  cl::Program program(clLinkProgram(context(), 1, &device(), "", static_cast<cl_uint>(handles.size()), handles.data(),
                                    nullptr, nullptr, &status));
  if (status == CL_LINK_PROGRAM_FAILURE || status == CL_BUILD_PROGRAM_FAILURE) {
    fail(Status::BuildFailed,
         "the custom code does not link for {}; whatever it uses needs exactly one definition:\n{}{}",
         deviceLabel(device()), launch.linkAdvice,
         program() != nullptr ? program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device) : "the driver gives no log");
  }
  checkCall(status, "clLinkProgram");
  return program;
}

}  // namespace

cl::Program compileLaunch(const cl::Context& context, const cl::Device& device, const Launch& launch,
                          const Toolchain& toolchain) {
  if (!launch.units.empty()) return compileAndLink(context, device, launch, toolchain.options);
  // With the guard of its header defined, PoCL skips that, and our much shorter list serves instead.
  const std::string builtins = prelude(toolchain, launch);
  const std::string options = toolchain.options + (builtins.empty() ? "" : " -D_OPENCL_H_");
  cl::Program program;
  cl_int status = CL_BUILD_PROGRAM_FAILURE;
  for (int left = buildAttempts(toolchain); left > 0 && status == CL_BUILD_PROGRAM_FAILURE; --left) {
    program = cl::Program(context, builtins + launch.source);
    status = clBuildProgram(program(), 1, &device(), options.c_str(), nullptr, nullptr);
  }
  try {
    checkCompiled(status, "clBuildProgram", program, device, launch.kernelName);
  } catch (const Error& error) {
    // Our own code is valid, so the likely cause is a limit, which each driver words differently.
    throw Oversize(error, launch);
  }
  return program;
}

std::string wholeSource(const Launch& launch) {
  std::string text = launch.source;
  for (const Unit& unit : launch.units) text += fmt::format("\nunit of {} bytes\n{}", unit.source.size(), unit.source);
  return text;
}

}  // namespace clf
