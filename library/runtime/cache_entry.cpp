#include "runtime/cache_entry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <cstdint>

namespace clf {
namespace {

constexpr std::string_view signature = "clfilter cache 1\n";
constexpr std::size_t fieldBytes = 17;
constexpr std::size_t headerBytes = signature.size() + 3 * fieldBytes;

/// CRC-64/XZ.
std::uint64_t checksum(std::string_view bytes) {
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693, UINT64_MAX, UINT64_MAX, true, true> crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

std::string header(std::string_view key, std::string_view binary) {
  return fmt::format("{}{:016x} {:016x} {:016x}\n", signature, key.size(), binary.size(), checksum(binary));
}

std::string takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return std::string(line);
}

}  // namespace

std::string cacheKey(const Toolchain& toolchain, std::string_view source) {
  return fmt::format("{}\n{}\n{}\n{}\n{}", toolchain.device, toolchain.driver, toolchain.platform, toolchain.options,
                     source);
}

std::string keyDigest(std::string_view key) { return fmt::format("{:016x}", checksum(key)); }

std::string encodeEntry(std::string_view key, std::string_view binary) {
  return header(key, binary).append(key).append(binary);
}

std::optional<std::string> decodeEntry(std::string_view entry, std::string_view key) {
  if (entry.size() <= headerBytes + key.size() || entry.substr(headerBytes, key.size()) != key) return std::nullopt;
  const std::string_view binary = entry.substr(headerBytes + key.size());
  if (!entry.starts_with(header(key, binary))) return std::nullopt;
  return std::string(binary);
}

EntryLabel entryLabel(std::string_view entry) {
  if (entry.size() < headerBytes || !entry.starts_with(signature)) return {};
  entry.remove_prefix(headerBytes);
  return {.device = takeLine(entry), .driver = takeLine(entry)};
}

}  // namespace clf
