#pragma once

#include <cstdint>
#include <optional>

#include "ops/fourier/fourier.hpp"
#include "ops/fourier/lengths.hpp"
#include "ops/solver.hpp"

// Transforms along one axis, as kernels/fourier/fourier_lines.cl describes them.
namespace clf {

/// How a transform's complex values lie in an array.
enum class Packing {
  Complex,
  Real,        ///< The real parts alone.
  Neighbours,  ///< Real elements 2i and 2i + 1 make value i.
  Segments,    ///< One segment of real elements holds the real parts, and the next the imaginary ones.
  Half,        ///< The half spectrum of the real elements that Neighbours packs.
  Hermitian,   ///< A half spectrum, which its conjugates complete.
};

/// The input or the output of a transform. The axis is cut into segments, each with a transform of its own.
struct LineEnd {
  NodeId node = 0;
  Packing packing = Packing::Complex;
  std::int64_t step = 0;  ///< From one segment to the next. An output's segment takes at most this many elements.
  bool conjugated = false;
  bool chirped = false;  ///< An input is multiplied by Bluestein's chirp, and an output by its conjugate.
  /// The node holds the reals of this transform, of which the elements are made as they are loaded or stored.
  std::optional<Cosine> cosine{};
};

/// Does the inverse transform after multiplying by this array, which repeats along the other axes.
struct Product {
  NodeId spectrum = 0;
  bool conjugated = false;
};

/// Does the inverse transform of a formula of the spectrum.
struct BinFormula {
  KernelFormula nodes;
  Packing bins = Packing::Complex;  ///< Of a real transform: Half or Hermitian.
  double gain = 1;                  ///< That of the forward transform.
  std::optional<Cosine> cosine{};   ///< Of type 2. The formula takes its reals.
};

/// What the kernels of a convolution share; see kernels/fourier/outliers.cl.
struct OutlierArrays {
  NodeId bounds = 0, flags = 0, corrections = 0;
};

/// The words of `flags`, as a kernel reaches them.
inline constexpr const char *anyOutliers = "io->flags[0]", *manyOutliers = "io->flags[1]",
                            *outlierCount = "io->flags[2]";

/// Gives a kernel the names that kernels/fourier/outliers.cl has for them.
void defineOutlierFlags(Kernel& kernel);

/// All the kernels along one axis.
struct AxisTransform {
  Dim axis = X;
  std::int64_t length = 1;  ///< A smooth number of complex values.
  std::int64_t segments = 1;
  std::int64_t done = 1;  ///< The product of the radices of the steps that earlier kernels have taken.
  LineEnd from{}, to{};   ///< Past its end, the input is 0.
  std::optional<Product> product{};
  std::optional<BinFormula> formula{};
  std::int64_t points = 0;               ///< The length that a chirp or a Hermitian packing belongs to.
  std::int64_t inputs = 0, outputs = 0;  ///< With a chirp, the first values that may not be 0, and that are needed.
  std::int64_t reals = 0;                ///< The length of a cosine transform.
  std::int64_t skip = 0;  ///< The element of a segment's result that the output begins with, round the circle.
  double gain = 1;
  /// The first kernel takes outliers as 0 and sets their flag. The last reads that, and applies their corrections.
  std::optional<OutlierArrays> drops{}, corrects{};

  [[nodiscard]] bool isRoundTrip() const { return product || formula; }
};

/// One kernel's share of a transform: a step of Stockham's algorithm, whose radix is the length of a line.
struct LinePass : AxisTransform {
  std::int64_t radix = 1;
  Shape lines{};  ///< How many there are along each axis.
  /// Whether neighbours in memory belong to different lines.
  bool loadsAcross = false, storesAcross = false;
  /// It is one of two steps, of which the first leaves each line where it was.
  bool beginsInPlace = false;
  bool isFolded = false;  ///< It is one of the two steps of kernels/fourier/fourier_folds.cl.
  bool backwards = false;
};

/// How one kind of device transforms lines.
struct LineSchedule {
  std::string_view kernel;
  /// The longest line, where it lies along memory or across it.
  std::int64_t (*longest)(const Problem& problem, bool across);
  /// Completes the kernel, and returns the time for one complex value.
  double (*complete)(Kernel& kernel, const Problem& problem, const LinePass& pass);
  bool packsReals = true;  ///< It takes Neighbours and Half.
  /// A length with a larger prime factor goes through Bluestein's algorithm.
  std::int64_t (*largestPrime)(const Problem& problem, std::int64_t length,
                               bool across) = [](const Problem&, std::int64_t, bool) { return largestCommonPrime; };
  /// The quickest length for the convolution of that algorithm, from `least` to `nextQuickLength(least)`.
  std::int64_t (*chirpPeriod)(const Problem& problem, std::int64_t least, bool across) =
      [](const Problem&, std::int64_t least, bool) { return nextQuickLength(least); };
};

extern const LineSchedule generalLines, gpuLines, cpuLines;

/// Whether neighbours in memory belong to different lines.
[[nodiscard]] bool liesAcross(const Shape& shape, Dim axis);

/// Whether the formula reads other arrays than the spectrum, which may be those that the kernel's input is made of.
[[nodiscard]] bool mayReadInput(const Dataflow& flow, const std::optional<BinFormula>& formula, NodeId input);

/// Whether one kernel does the whole of such a transform of the problem's array.
[[nodiscard]] bool fitsOneKernel(const Problem& problem, const LineSchedule& schedule, Dim axis, std::int64_t length);

/// Whether the schedule has a butterfly for each prime factor of the length.
[[nodiscard]] bool hasButterflies(const Problem& problem, const LineSchedule& schedule, Dim axis, std::int64_t length);

/// Whether so many real elements can make a transform of half that length, as Neighbours.
[[nodiscard]] bool packsNeighbours(const Problem& problem, const LineSchedule& schedule, Dim axis, std::int64_t reals);

/// A half spectrum has one element past a round number. In scratch, unused ones after it keep the columns aligned.
[[nodiscard]] std::int64_t alignedPitch(const Problem& problem, Dim axis, std::int64_t elements);

/// The elements that a real transform of two steps needs between them, in which it also has its half spectrum if that
/// lies in so long an array. It is 0 for any other transform.
[[nodiscard]] std::int64_t foldedExtent(const Problem& problem, const LineSchedule& schedule,
                                        const AxisTransform& transform);

/// On a GPU every other kernel takes its work from the end, and so begins with what the one before has left in the
/// cache.
[[nodiscard]] inline bool goesBackwards(const Offer& earlier) { return earlier.kernels.size() % 2 == 1; }

/// Appends the transform's kernels, and adds their cost for each element of the problem.
void addTransform(Offer& offer, const Problem& problem, const LineSchedule& schedule, const AxisTransform& transform);

/// Lets the kernel read an array through the macro `name`, which stands for one of its `load` functions.
void addNamedRead(Kernel& kernel, std::string_view name, NodeId node);

}  // namespace clf
