#include "ir/operation.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"

namespace clf {
namespace {

using enum Operation;

// The functions named real... and complex... are in kernels/common/maths.cl, cpu_maths.cl and complex.cl.
constexpr auto table = std::to_array<Overload>({
    {Add, "+", "rr", 'r', "{0} + {1}"},
    {Add, "+", "cc", 'c', "{0} + {1}"},
    {Subtract, "-", "rr", 'r', "{0} - {1}"},
    {Subtract, "-", "cc", 'c', "{0} - {1}"},
    {Multiply, "*", "rr", 'r', "{0} * {1}"},
    {Multiply, "*", "rc", 'c', "{0} * {1}"},
    {Multiply, "*", "cr", 'c', "{0} * {1}"},
    {Multiply, "*", "cc", 'c', "complexProduct({0}, {1})"},
    {Divide, "/", "rr", 'r', "{0} / {1}"},
    {Divide, "/", "cr", 'c', "{0} / {1}"},
    {Divide, "/", "cc", 'c', "complexQuotient({0}, {1})"},
    {Modulo, "%", "rr", 'r', "realModulo({0}, {1})"},
    {Negate, "-", "r", 'r', "-{0}"},
    {Negate, "-", "c", 'c', "-{0}"},
    {Power, "pow", "rr", 'r', "realPower({0}, {1})"},
    {Power, "pow", "cc", 'c', "complexPower({0}, {1})"},

    {Less, "<", "rr", 'r', "{0} < {1}"},
    {LessOrEqual, "<=", "rr", 'r', "{0} <= {1}"},
    {Greater, ">", "rr", 'r', "{0} > {1}"},
    {GreaterOrEqual, ">=", "rr", 'r', "{0} >= {1}"},
    {Equal, "==", "rr", 'r', "{0} == {1}"},
    {Equal, "==", "cc", 'r', "{0}.x == {1}.x && {0}.y == {1}.y"},
    {NotEqual, "!=", "rr", 'r', "{0} != {1}"},
    {NotEqual, "!=", "cc", 'r', "{0}.x != {1}.x || {0}.y != {1}.y"},
    {And, "&&", "rr", 'r', "({0} != 0) & ({1} != 0)"},
    {Or, "||", "rr", 'r', "({0} != 0) | ({1} != 0)"},
    {Not, "!", "r", 'r', "{0} == 0"},
    {Select, "?:", "rrr", 'r', "{0} != 0 ? {1} : {2}"},
    {Select, "?:", "rcc", 'c', "{0} != 0 ? {1} : {2}"},

    {Min, "min", "rr", 'r', "realMin({0}, {1})"},
    {Max, "max", "rr", 'r', "realMax({0}, {1})"},
    {Fmin, "fmin", "rr", 'r', "({0} < {1}) | ({1} != {1}) ? {0} : {1}"},
    {Fmax, "fmax", "rr", 'r', "({0} > {1}) | ({1} != {1}) ? {0} : {1}"},
    {Clamp, "clamp", "rrr", 'r', "realMin(realMax({0}, {1}), {2})"},
    {Abs, "abs", "r", 'r', "fabs({0})"},
    {Abs, "abs", "c", 'r', "realHypot({0}.x, {0}.y)"},
    {Sign, "sign", "r", 'r', "{0} > 0 ? 1 : {0} < 0 ? -1 : fabs({0})"},
    {CopySign, "copysign", "rr", 'r', "copysign({0}, {1})"},
    {Floor, "floor", "r", 'r', "floor({0})"},
    {Ceil, "ceil", "r", 'r', "ceil({0})"},
    {Trunc, "trunc", "r", 'r', "trunc({0})"},
    {Round, "round", "r", 'r', "rint({0})"},
    {IsNan, "isnan", "r", 'r', "{0} != {0}"},
    {IsNan, "isnan", "c", 'r', "{0}.x != {0}.x || {0}.y != {0}.y"},
    {IsInf, "isinf", "r", 'r', "fabs({0}) == INFINITY"},
    {IsInf, "isinf", "c", 'r', "fabs({0}.x) == INFINITY || fabs({0}.y) == INFINITY"},
    {IsFinite, "isfinite", "r", 'r', "fabs({0}) < INFINITY"},
    {IsFinite, "isfinite", "c", 'r', "fabs({0}.x) < INFINITY && fabs({0}.y) < INFINITY"},

    {Sqrt, "sqrt", "r", 'r', "realSqrt({0})"},
    {Sqrt, "sqrt", "c", 'c', "complexSqrt({0})"},
    {Cbrt, "cbrt", "r", 'r', "cbrt({0})"},
    {Hypot, "hypot", "rr", 'r', "realHypot({0}, {1})"},
    {Exp, "exp", "r", 'r', "exp({0})"},
    {Exp, "exp", "c", 'c', "complexExp({0})"},
    {Exp2, "exp2", "r", 'r', "exp2({0})"},
    {Expm1, "expm1", "r", 'r', "expm1({0})"},
    {Log, "log", "r", 'r', "realLog({0})"},
    {Log, "log", "c", 'c', "complexLog({0})"},
    {Log2, "log2", "r", 'r', "realLog2({0})"},
    {Log10, "log10", "r", 'r', "realLog10({0})"},
    {Log1p, "log1p", "r", 'r', "log1p({0})"},
    {Erf, "erf", "r", 'r', "erf({0})"},
    {Erfc, "erfc", "r", 'r', "erfc({0})"},

    {Sin, "sin", "r", 'r', "realSin({0})"},
    {Cos, "cos", "r", 'r', "realCos({0})"},
    {Tan, "tan", "r", 'r', "tan({0})"},
    {Asin, "asin", "r", 'r', "asin({0})"},
    {Acos, "acos", "r", 'r', "acos({0})"},
    {Atan, "atan", "r", 'r', "atan({0})"},
    {Atan2, "atan2", "rr", 'r', "atan2({0}, {1})"},
    {Sinh, "sinh", "r", 'r', "sinh({0})"},
    {Cosh, "cosh", "r", 'r', "cosh({0})"},
    {Tanh, "tanh", "r", 'r', "tanh({0})"},
    {Asinh, "asinh", "r", 'r', "asinh({0})"},
    {Acosh, "acosh", "r", 'r', "acosh({0})"},
    {Atanh, "atanh", "r", 'r', "atanh({0})"},

    {Complex, "complex", "rr", 'c', "(Work2)({0}, {1})"},
    {Real, "real", "c", 'r', "{0}.x"},
    {Imag, "imag", "c", 'r', "{0}.y"},
    {Arg, "arg", "c", 'r', "atan2({0}.y, {0}.x)"},
    {Conj, "conj", "r", 'r', "{0}"},
    {Conj, "conj", "c", 'c', "(Work2)({0}.x, -{0}.y)"},
});

}  // namespace

std::span<const Overload> overloads() { return table; }

const Overload& findOverload(Operation operation, std::span<const Type> operands) {
  const auto takes = [](char kind, Type type) { return kind == 'c' || !isComplex(type); };
  for (const Overload& overload : table) {
    if (overload.operation == operation && std::ranges::equal(overload.operands, operands, takes)) return overload;
  }
  const Overload& first = *std::ranges::find(table, operation, &Overload::operation);
  if (const std::size_t arity = first.operands.size(); arity != operands.size()) {
    reject("{} takes {} argument{}, not {}", first.name, arity, arity == 1 ? "" : "s", operands.size());
  }
  reject("\"{}\" has no meaning here for a complex value; take its real(), imag() or abs()", first.name);
}

}  // namespace clf
