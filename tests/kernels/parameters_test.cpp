// What a solver gives a kernel is just what the kernel's files declare.
#include <gmock/gmock.h>

#include <map>

#include "base/error.hpp"
#include "codegen/kernel_files.hpp"
#include "kernels/kernel_text.hpp"
#include "ops/chain/chain.hpp"
#include "ops/pointwise/copy.hpp"
#include "ops/siblings/siblings.hpp"
#include "ops/solver.hpp"
#include "planner/graphs.hpp"
#include "planner/planner.hpp"

namespace clf::test {
namespace {

/// With `workloads`, they reach every kernel.
constexpr std::array rarerWorkloads{
    Workload{"quantile q=0.5 axes=z", Type::F32, 1, 5},
    Workload{"reshape shape=-1 | sort"},
    Workload{"equalize"},
    Workload{"u = gaussian sigma=1; s = u | reduce op=sum axes=yxc; m = u | reduce op=max axes=yxc; s,m | expr f=a/b",
             Type::F32, 4},
    Workload{"fill_holes"},
    Workload{"in0,in0 | reconstruct"},
    Workload{"histogram", Type::I64},
    Workload{"histogram bins=10000"},
    Workload{"reduce op=sum | convert type=i64", Type::I64},
    Workload{"u = in0; repeat 2 until d { repeat 2 until d { u = u | expr f=a*a; d = u | crop start=0 size=1 } }"},
    Workload{"convert type=u8"},
    Workload{"resize scale=0.5 filter=point"},
    Workload{"median size=201", Type::U8},
    Workload{"gaussian sigma=3 method=fft", Type::F64},
    Workload{"fft", Type::C64, 1, 17},
    Workload{"crop start=0 size=1024,20,24 | fft axes=yx", Type::C64, 1, 1024},
    Workload{"reshape shape=-1,4096 | fft axes=x", Type::C64, 1, 64},
    Workload{"dct | expr f=a*kx | idct"},
};

/// The names of the members of a generated struct.
std::vector<std::string> membersOf(std::string_view source, const std::string& type) {
  source = source.substr(0, source.find("} " + type + ";"));
  std::vector<std::string> names;
  for (const std::string_view line : linesOf(source.substr(source.rfind("{\n") + 2))) {
    names.push_back(tokensOf(line.substr(0, line.find_first_of("[;"))).back());
  }
  return names;
}

NameSet givenParameters(std::string_view source) {
  NameSet given;
  const std::size_t first = source.find("#define WORK ");
  for (const std::string_view line : linesOf(source.substr(first, source.find("typedef WORK Work;") - first))) {
    if (line.starts_with("#define ")) given.insert(tokensOf(line.substr(0, 80)).at(2));
  }
  // What comes before `extent`, and the numbered arrays, belong to load and store.
  const std::vector<std::string> fields = membersOf(source, "Arguments");
  std::for_each(std::ranges::find(fields, "extent"), fields.end(), [&](auto& name) { given.insert("args." + name); });
  for (const std::string& name : membersOf(source, "Io")) {
    if (name != "args" && !name.starts_with("array")) given.insert("io->" + name);
  }
  return given;
}

/// By the line that marks each file in a source.
std::map<std::string, DeclaredParameters> parametersOfFiles() {
  std::map<std::string, DeclaredParameters> files;
  for (const KernelFile& file : kernelFiles())
    files[fmt::format("// kernels/{}", file.path)] = declaredParameters(file.text);
  return files;
}

/// Adds what is wrong to `faults`.
void checkParameters(const Launch& launch, NameSet& faults) {
  static const auto files = parametersOfFiles();
  const NameSet given = givenParameters(launch.source);
  NameSet undeclared = given;
  for (const auto& [mark, declared] : files) {
    if (launch.source.find(mark) == std::string::npos) continue;
    for (const std::string& name : declared.optional) undeclared.erase(name);
    for (const std::string& name : declared.required) {
      undeclared.erase(name);
      if (!given.contains(name)) faults.insert(fmt::format("{} is not given {}", launch.kernelName, name));
    }
  }
  for (const std::string& name : undeclared)
    faults.insert(fmt::format("{} does not declare {}", launch.kernelName, name));
}

std::map<std::string, Suits> solversFor(const Graph& graph) {
  std::map<std::string, Suits> solvers;
  const auto add = [&](const Primitive& primitive) {
    if (!needsSolver(primitive)) return;
    for (const Solver& solver : primitive.rules().solvers()) {
      if (solver.takes(primitive)) solvers.emplace(solver.name, solver.suits);
    }
  };
  for (NodeId id = 0; id < graph.dataflow().size(); ++id) add(graph.dataflow()[id].primitive);
  if (solvers.empty()) add(Copy{});
  // Only the planner makes these.
  if (solvers.contains("separable_general")) add(Siblings{});
  if (solvers.contains("stencil_general")) add(Chain{});
  return solvers;
}

TEST(KernelParameters, AreReadFromTheOpeningComment) {
  const auto [required, optional] = declaredParameters(R"(//   A diagram
// Parameters
//   ROWS, args.tiles  A meaning, which
//                     goes on.
//   [io->flags, MORE]
//   load1             Not checked.

//   LATER  Code.
)");
  EXPECT_EQ(required, (NameSet{"ROWS", "args.tiles"}));
  EXPECT_EQ(optional, (NameSet{"io->flags", "MORE"}));
}

TEST(KernelParameters, SolversGiveJustThoseThatTheFilesDeclare) {
  std::vector<Graph> graphs;
  graphs.reserve(workloads.size());
  for (const Workload& workload : workloads) graphs.push_back(graphOf(workload, 256, 320));
  for (const Workload& workload : rarerWorkloads) graphs.push_back(graphOf(workload, 256, 320));
  DeviceFacts device = smallGpu(1024, 48 << 10);
  device.hasDouble = true;

  NameSet faults, reached;
  for (const Graph& graph : graphs) {
    for (const auto& [name, suits] : solversFor(graph)) {
      device.isCpu = suits == Suits::Cpu;
      try {
        for (const Launch& launch : makeSchedule(graph, device, {{name}}).launches) {
          checkParameters(launch, faults);
          reached.insert(launch.kernelName);
        }
      } catch (const Error& error) {
        ASSERT_THAT(error.what(), testing::HasSubstr("declines"));
      }
    }
  }
  EXPECT_THAT(faults, testing::IsEmpty());
  for (const KernelFile& file : kernelFiles()) {
    const bool hasKernel =
        file.text.find("\nKERNEL ") != std::string::npos || file.text.find("\nCPU_KERNEL(") != std::string::npos;
    const auto isOwn = [&](const std::string& name) { return &kernelFile(name) == &file; };
    EXPECT_EQ(std::ranges::any_of(reached, isOwn), hasKernel) << file.path << " needs a workload that reaches it";
  }
}

}  // namespace
}  // namespace clf::test
