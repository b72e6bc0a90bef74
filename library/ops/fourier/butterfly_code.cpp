#include "ops/fourier/butterfly_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <vector>

#include "ops/fourier/lengths.hpp"
#include "ops/fourier/roots.hpp"

namespace clf {
namespace {

/// A real variable times a constant. The product is put off until a sum can take it as a multiply-add.
struct Term {
  std::size_t variable = 0;
  double factor = 1;
};

Term operator*(double factor, Term term) { return {term.variable, factor * term.factor}; }

struct Number {
  Term re, im;
};

/// Unrolls a transform into sums of terms. The first `2 * radix` variables are its input, and sums define the others.
class Butterfly {
 public:
  explicit Butterfly(std::int64_t radix) : inputs_(2 * static_cast<std::size_t>(radix)) {
    std::vector<Number> input;
    for (std::size_t variable = 0; variable < inputs_; variable += 2) input.push_back({{variable}, {variable + 1}});
    outputs_ = transform(input);
  }

  [[nodiscard]] std::int64_t operations() const {
    std::int64_t count = 0;
    for (const std::vector<Term>& terms : sums_) count += std::ssize(terms) - 1;
    return count;
  }

  [[nodiscard]] std::string code(Type working) const {
    const auto product = [&](Term term) {
      const double size = std::abs(term.factor);
      const std::string factor =
          working == Type::F64 ? fmt::format("{:#} * ", size) : fmt::format("{:#}f * ", static_cast<float>(size));
      return fmt::format("{} {}t{}", term.factor < 0 ? " -" : " +", size == 1 ? "" : factor, term.variable);
    };
    std::string text;
    std::size_t variable = 0;
    for (; variable < inputs_; ++variable) {
      text += fmt::format("const Part t{} = v[{}].{}; ", variable, variable / 2, variable % 2 == 0 ? "re" : "im");
    }
    for (const std::vector<Term>& terms : sums_) {
      text += fmt::format("const Part t{} =", variable++);
      for (const Term term : terms) text += product(term);
      text += "; ";
    }
    for (std::size_t k = 0; k < outputs_.size(); ++k) {
      text += fmt::format("v[{0}].re ={1}; v[{0}].im ={2}; ", k, product(outputs_[k].re), product(outputs_[k].im));
    }
    return text;
  }

 private:
  /// One term keeps its factor outside, so that each of the others costs one operation.
  Term sum(std::vector<Term> terms) {
    std::erase_if(terms, [](Term term) { return term.factor == 0; });
    if (terms.size() == 1) return terms.front();
    const auto merit = [](Term term) { return std::pair(std::abs(term.factor) == 1, std::abs(term.factor)); };
    std::iter_swap(terms.begin(), std::ranges::max_element(terms, {}, merit));
    const double outside = std::abs(terms.front().factor);
    for (Term& term : terms) term.factor /= outside;
    sums_.push_back(std::move(terms));
    return {inputs_ + sums_.size() - 1, outside};
  }

  Number plus(Number a, Number b) { return {sum({a.re, b.re}), sum({a.im, b.im})}; }
  Number minus(Number a, Number b) { return plus(a, {-1 * b.re, -1 * b.im}); }
  Number times(Number a, Root root) {
    return {sum({root.real() * a.re, -root.imag() * a.im}), sum({root.real() * a.im, root.imag() * a.re})};
  }

  /// Inputs `j` and `n - j` meet the same cosines and opposite sines, and so do outputs.
  std::vector<Number> transformOddPrime(const std::vector<Number>& x) {
    const std::size_t n = x.size();
    std::vector<Number> sums, differences, result(n);
    for (std::size_t j = 1; j <= n / 2; ++j) {
      sums.push_back(plus(x[j], x[n - j]));
      differences.push_back(minus(x[j], x[n - j]));
    }
    // The cosines add up to -1/2. Taking the first sum out of the others costs no more, and a constant gives exact
    // zeros.
    const Number base = plus(x[0], {-0.5 * sums[0].re, -0.5 * sums[0].im});
    std::vector<Number> excesses(sums.size(), {{0, 0}, {0, 0}});
    for (std::size_t j = 1; j < sums.size(); ++j) excesses[j] = minus(sums[j], sums[0]);
    for (std::size_t k = 0; k <= n / 2; ++k) {
      const std::vector<Number>& evens = k == 0 ? sums : excesses;
      std::vector<Term> evenRe{(k == 0 ? x[0] : base).re}, evenIm{(k == 0 ? x[0] : base).im}, oddRe, oddIm;
      for (std::size_t j = 1; j <= n / 2; ++j) {
        const Root root = rootOfUnity(static_cast<std::int64_t>(j * k), std::ssize(x));
        evenRe.push_back(root.real() * evens[j - 1].re);
        evenIm.push_back(root.real() * evens[j - 1].im);
        oddRe.push_back(-root.imag() * differences[j - 1].im);
        oddIm.push_back(root.imag() * differences[j - 1].re);
      }
      result[k] = {sum(evenRe), sum(evenIm)};
      if (k == 0) continue;
      const Number odd{sum(oddRe), sum(oddIm)};
      result[n - k] = minus(result[k], odd);
      result[k] = plus(result[k], odd);
    }
    return result;
  }

  /// Cooley and Tukey's decimation in time.
  // NOLINTNEXTLINE(misc-no-recursion): as deep as a radix has prime factors
  std::vector<Number> transform(const std::vector<Number>& x) {
    const std::size_t n = x.size();
    if (n == 1) return x;
    if (n == 2) return {plus(x[0], x[1]), minus(x[0], x[1])};
    const auto prime = static_cast<std::size_t>(smallFactors(std::ssize(x)).front());
    if (prime == n) return transformOddPrime(x);

    std::vector<std::vector<Number>> parts(prime);
    for (std::size_t j = 0; j < n; ++j) parts[j % prime].push_back(x[j]);
    for (std::vector<Number>& part : parts) part = transform(part);
    std::vector<Number> result(n);
    for (std::size_t k = 0; k < n / prime; ++k) {
      std::vector<Number> column(prime);
      for (std::size_t j = 0; j < prime; ++j)
        column[j] = times(parts[j][k], rootOfUnity(static_cast<std::int64_t>(j * k), std::ssize(x)));
      column = transform(column);
      for (std::size_t j = 0; j < prime; ++j) result[k + j * (n / prime)] = column[j];
    }
    return result;
  }

  std::size_t inputs_;
  std::vector<std::vector<Term>> sums_;
  std::vector<Number> outputs_;
};

}  // namespace

std::string butterflyCode(std::span<const std::int64_t> radices, Type working) {
  std::string text;
  for (const std::int64_t radix : std::set(radices.begin(), radices.end())) {
    text += fmt::format("if (radix == {}) {{ {}}} ", radix, Butterfly(radix).code(working));
  }
  return text;
}

std::int64_t butterflyOperations(std::int64_t radix) {
  static const auto counts = [] {
    std::array<std::int64_t, largestPrimeRadix + 1> all{};
    for (std::int64_t each = 1; each <= largestPrimeRadix; ++each) {
      if (each <= largestRadix || smallFactors(each).size() == 1)
        all.at(static_cast<std::size_t>(each)) = Butterfly(each).operations();
    }
    return all;
  }();
  return counts.at(static_cast<std::size_t>(radix));
}

}  // namespace clf
