#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clf {

/// A word, a whole literal in quotes, or one other character.
struct OpenclToken {
  std::string text;
  std::size_t line = 1;
  bool startsLine = false;  ///< After lines were spliced and comments removed.
};

/// Compilers differ in whether they replace trigraphs.
enum class Trigraphs { Replaced, Kept };

/// OpenCL C as the preprocessor first sees it. A digraph comes as the character for which it stands.
[[nodiscard]] std::vector<OpenclToken> openclTokens(std::string_view code, Trigraphs trigraphs);

[[nodiscard]] bool isWordCharacter(char character);

}  // namespace clf
