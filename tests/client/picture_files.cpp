#include "client/picture_files.hpp"

#include <boost/crc.hpp>

#include "client/client.hpp"

namespace clf::test {
namespace {

constexpr unsigned kAscii = 2, kShort = 3;

/// A zlib stream of one uncompressed block.
std::string stored(const std::string& data) {
  std::size_t low = 1, high = 0;
  for (const char byte : data) {
    low = (low + static_cast<unsigned char>(byte)) % 65521;
    high = (high + low) % 65521;
  }
  return "\x78\x01\x01" + littleEndian(data.size(), 2) + littleEndian(~data.size(), 2) + data + bigEndian(high, 2) +
         bigEndian(low, 2);
}

std::string tiffEntry(unsigned tag, unsigned type, std::size_t count, std::size_t value) {
  return littleEndian(tag, 2) + littleEndian(type, 2) + littleEndian(count, 4) + littleEndian(value, 4);
}

}  // namespace

std::string bigEndian(std::size_t value, int bytes) {
  const std::string little = littleEndian(value, bytes);
  return {little.rbegin(), little.rend()};
}

std::string pngChunk(const std::string& name, const std::string& data) {
  const std::string body = name + data;
  boost::crc_32_type crc;
  crc.process_bytes(body.data(), body.size());
  return bigEndian(data.size(), 4) + body + bigEndian(crc.checksum(), 4);
}

std::string pngRow(std::size_t width, int bits, PngColour colour, const std::string& row, const std::string& chunks) {
  const std::string header = bigEndian(width, 4) + bigEndian(1, 4) + bigEndian(bits, 1) +
                             bigEndian(static_cast<std::size_t>(colour), 1) + bigEndian(0, 3);
  return "\x89PNG\r\n\x1a\n" + pngChunk("IHDR", header) + chunks + pngChunk("IDAT", stored('\0' + row)) +
         pngChunk("IEND", "");
}

std::string tiff(const std::vector<TiffPage>& pages) {
  std::string file = "II" + littleEndian(42, 2) + littleEndian(0, 4);
  for (const TiffPage& page : pages) {
    const auto start = static_cast<unsigned>(file.size());
    const auto bytes = static_cast<unsigned>(page.pixels.size());
    std::map<unsigned, unsigned> tags = page.tags;
    tags.insert({{256, page.width}, {257, page.height}, {258, 8}, {262, 1}, {273, start}, {277, 1}, {279, bytes}});
    std::map<unsigned, std::string> entries;
    for (const auto& [tag, value] : tags) entries[tag] = tiffEntry(tag, kShort, 1, value);
    if (!page.description.empty()) entries[270] = tiffEntry(270, kAscii, page.description.size() + 1, start + bytes);

    file += page.pixels + page.description + '\0';
    file.replace(start - 4, 4, littleEndian(file.size(), 4));
    file += littleEndian(entries.size(), 2);
    for (const auto& [tag, entry] : entries) file += entry;
    file += littleEndian(0, 4);
  }
  return file;
}

}  // namespace clf::test
