#include "filters/opencl_tokens.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace clf {
namespace {

constexpr std::size_t none = std::string_view::npos;

std::string withoutTrigraphs(std::string_view code) {
  constexpr std::string_view endings = "=/'()!<>-";
  constexpr std::string_view meanings = "#\\^[]|{}~";
  std::string plain;
  while (!code.empty()) {
    const std::size_t kind = code.size() > 2 && code.starts_with("??") ? endings.find(code[2]) : none;
    plain += kind == none ? code.front() : meanings[kind];
    code.remove_prefix(kind == none ? 1 : 3);
  }
  return plain;
}

/// Text whose lines end in one newline each and never in a backslash, and each character's line before that.
struct Spliced {
  std::string text;
  std::vector<std::size_t> lines;

  explicit Spliced(std::string_view code) {
    for (std::size_t line = 1; !code.empty(); ++line) {
      const std::size_t end = std::min(code.find_first_of("\r\n"), code.size());
      const std::string_view content = code.substr(0, end);
      const std::size_t last = content.find_last_not_of(" \t\f\v");
      const bool continues = last != none && content[last] == '\\';
      text.append(continues ? content.substr(0, last) : content).append(continues ? "" : "\n");
      lines.resize(text.size(), line);
      code.remove_prefix(end);
      // Clang takes a continued line's LF CR for one line end too.
      const bool pair = code.starts_with("\r\n") || (continues && code.starts_with("\n\r"));
      code.remove_prefix(std::min<std::size_t>(pair ? 2 : 1, code.size()));
    }
  }
};

/// 0 if a token is next. Compilers skip some spaces beyond ASCII.
std::size_t blankLength(std::string_view rest) {
  if (rest.starts_with("//")) return std::min(rest.find('\n'), rest.size());
  if (rest.starts_with("/*")) return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
  const auto character = static_cast<unsigned char>(rest.front());
  return character <= ' ' || character > '~' ? 1 : 0;
}

/// A quote that is never closed ends with its line.
std::size_t literalLength(std::string_view rest) {
  std::size_t end = 1;
  for (; end < rest.size() && rest[end] != '\n'; ++end) {
    if (rest[end] == rest.front()) return end + 1;
    if (rest[end] == '\\' && !rest.substr(end + 1).starts_with('\n')) ++end;
  }
  return std::min(end, rest.size());
}

std::string_view takeToken(std::string_view& rest) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> digraphs{
      {{"%:", "#"}, {"<%", "{"}, {"%>", "}"}, {"<:", "["}, {":>", "]"}}};
  for (const auto& [spelling, meaning] : digraphs) {
    if (!rest.starts_with(spelling)) continue;
    rest.remove_prefix(spelling.size());
    return meaning;
  }
  const auto word = static_cast<std::size_t>(std::ranges::find_if_not(rest, isWordCharacter) - rest.begin());
  const bool isLiteral = rest.starts_with('"') || rest.starts_with('\'');
  const std::string_view token = rest.substr(0, isLiteral ? literalLength(rest) : std::max<std::size_t>(word, 1));
  rest.remove_prefix(token.size());
  return token;
}

}  // namespace

bool isWordCharacter(char character) {
  const auto within = [&](char first, char last) { return character >= first && character <= last; };
  return within('a', 'z') || within('A', 'Z') || within('0', '9') || character == '_';
}

std::vector<OpenclToken> openclTokens(std::string_view code, Trigraphs trigraphs) {
  const Spliced spliced(trigraphs == Trigraphs::Replaced ? withoutTrigraphs(code) : std::string(code));
  std::vector<OpenclToken> tokens;
  bool startsLine = true;
  for (std::string_view rest = spliced.text; !rest.empty();) {
    if (const std::size_t blanks = blankLength(rest); blanks > 0) {
      startsLine = startsLine || rest.front() == '\n';
      rest.remove_prefix(blanks);
    } else {
      const std::size_t line = spliced.lines[spliced.text.size() - rest.size()];
      tokens.push_back({std::string(takeToken(rest)), line, std::exchange(startsLine, false)});
    }
  }
  return tokens;
}

}  // namespace clf
