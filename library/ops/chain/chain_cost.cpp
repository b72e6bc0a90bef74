#include "ops/chain/chain_cost.hpp"

#include <algorithm>

#include "ops/chain/wavefront.hpp"

namespace clf {
namespace {

/// `passCost` reads and writes four bytes.
constexpr double costOfAByte = passCost / 8;
/// An H100 issues 77 instructions for each element of such a pass, and a kernel reaches three quarters of that.
constexpr double gpuInstructionCost = 0.85;
/// For four bytes, on PoCL. The cache sets the pace there, so vectors of 64 bytes are hardly quicker than those of 32.
constexpr double cpuInstructionCost = 1.2;
/// What a pass of its own spends there on its taps, and on moving rows.
constexpr double cpuPassInstructions = 12;
/// The 4 microseconds between two launches on an H100, for all elements together.
constexpr double gpuLaunchCost = 7.5e7;
/// On an H200, a small window's own pass takes so many times as long as a copy. Narrow elements make it no quicker
/// than the last.
constexpr double gpuImagePassFactor = 1.1, gpuVolumePassFactor = 1.3, gpuLeastPassCost = 30;
/// The share of the quicker of memory and arithmetic that does not hide behind the slower.
constexpr double exposedShare = 0.25;

double instructionsOf(const Chain::Term& term, const DeviceFacts& device) {
  using enum Operation;
  constexpr double quotient = 6, elementaryFunction = 40;
  if (const auto* routine = term.primitive.getIf<Routine>())
    return routine->file == "multiply_add" ? 1 : elementaryFunction;
  const auto* apply = term.primitive.getIf<Apply>();
  if (apply == nullptr) return term.primitive.is<Convert>() && term.type != Type::F32 ? 2 : 0;
  const Operation operation = apply->operation;
  if (operation == Divide || operation == Sqrt) return quotient;
  if (operation == Modulo || operation == Power || operation > Sqrt) return elementaryFunction;
  // As kernels/common/nan_extremes.cl has them.
  if (device.hasMatrixUnits && term.type == Type::F32 && (operation == Min || operation == Max)) return 1;
  const bool testsForNan = operation >= Min && operation <= Clamp && !isInteger(term.type);
  return testsForNan ? 3 : 1;
}

double arithmeticCost(const Site& site, const DeviceFacts& device, double overhead) {
  const auto& chain = site.node.primitive.as<Chain>();
  double instructions = overhead;
  for (const Chain::Step& step : chain.steps) {
    for (const Chain::Term& term : step.terms) instructions += instructionsOf(term, device);
  }
  const auto bytes = static_cast<double>(traits(chain.sample).bytes);
  if (!device.isCpu) return instructions * gpuInstructionCost * std::max(bytes / 4, 1.0);
  return instructions * cpuInstructionCost * bytes / 4 * std::max(32 / static_cast<double>(device.vectorBytes), 1.0);
}

/// Operands that come from coordinates or from small arrays are free.
double memoryCost(const Site& site) {
  std::size_t bytes = site.node.primitive.as<Chain>().results.size() * traits(site.node.type).bytes;
  for (const NodeId operand : site.node.operands) {
    bool isLarge = false;
    site.flow.walk({operand}, [&](NodeId id) {
      const Node& node = site.flow[id];
      isLarge = isLarge || (!isPointwise(node.primitive) && 8 * node.shape.elements() > site.node.shape.elements());
      return isPointwise(node.primitive);
    });
    bytes += isLarge ? site.flow.storedBytes(operand) : 0;
  }
  return costOfAByte * static_cast<double>(bytes);
}

}  // namespace

double launchCost(const Site& site, const DeviceFacts& device) {
  return device.isCpu ? 0 : gpuLaunchCost / static_cast<double>(site.node.shape.elements());
}

double chainCost(const Site& site, const DeviceFacts& device, double overhead, double yield) {
  // Neighbouring groups find much of their common halo in the cache.
  const double memory = memoryCost(site) * (1 + 1 / yield) / 2;
  const double arithmetic = arithmeticCost(site, device, overhead) / yield;
  return std::max(memory, arithmetic) + exposedShare * std::min(memory, arithmetic) + launchCost(site, device);
}

double separateCost(const Site& site, const DeviceFacts& device) {
  if (device.isCpu) return chainCost(site, device, cpuPassInstructions, 1);
  const bool readsPlanes = Wavefront(site.node.primitive.as<Chain>()).along == Z;
  const double memory = memoryCost(site) * (readsPlanes ? gpuVolumePassFactor : gpuImagePassFactor);
  return std::max({memory, arithmeticCost(site, device, 0), gpuLeastPassCost}) + launchCost(site, device);
}

}  // namespace clf
