// usage: clfilter_fuzz TARGET [libFuzzer's options] CORPUS_FOLDER|FILE. Without arguments it lists the targets.
#include <fmt/core.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>

#include "fuzz/targets.hpp"
#include "support/files.hpp"

namespace {

const clf::test::FuzzTarget* chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  for (const clf::test::FuzzTarget& target : clf::test::fuzzTargets()) {
    if (*count == 1) fmt::print("{}\n", target.name);
    if (*count > 2 && target.name == (*arguments)[1]) chosen = &target;
  }
  if (*count > 1 && chosen == nullptr) fmt::print(stderr, "give a target, then a folder or a file\n");
  if (chosen == nullptr) std::exit(*count == 1 ? 0 : 2);

  if (const char* corpus = (*arguments)[*count - 1]; std::filesystem::is_directory(corpus)) {
    int number = 0;
    for (const std::string& seed : chosen->seeds())
      clf::test::writeFile(fmt::format("{}/seed{}", corpus, ++number), seed);
  }
  (*arguments)[1] = (*arguments)[0];
  ++*arguments;
  --*count;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  chosen->feed({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
