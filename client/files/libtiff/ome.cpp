#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <map>
#include <memory>
#include <pugixml.hpp>
#include <set>

#include "files/libtiff/descriptions.hpp"
#include "files/recognition.hpp"
#include "support/refuse.hpp"

namespace clf::client {
namespace {

/// With or without a namespace's prefix.
std::vector<pugi::xml_node> childrenNamed(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent.children()) {
    const std::string_view full = child.name();
    if (full.substr(full.find(':') + 1) == name) found.push_back(child);
  }
  return found;
}

pugi::xml_node childNamed(pugi::xml_node parent, std::string_view name) {
  const std::vector<pugi::xml_node> found = childrenNamed(parent, name);
  return found.empty() ? pugi::xml_node() : found.front();
}

/// A file's pages and its description, which may come from another file.
struct OmeFile {
  explicit OmeFile(std::vector<Page> all) : pages(std::move(all)), path(*pages.front().path) {
    parse(pages.front().description);
    id = root().attribute("UUID").value();
    const pugi::xml_node reference = childNamed(root(), "BinaryOnly");
    if (reference.empty()) return;
    metadataFile = reference.attribute("MetadataFile").value();
    const std::string other = beside(metadataFile);
    if (!std::filesystem::is_regular_file(other)) return;
    about(listed({metadataFile}), [&] {
      if (formatByContents(other) == Format::Tiff) return parse(readPages(other).front().description);
      parsed = document.load_file(other.c_str(), kParsing);
    });
  }

  void parse(const std::string& text) { parsed = document.load_string(text.c_str(), kParsing); }
  [[nodiscard]] pugi::xml_node root() const { return childNamed(document, "OME"); }
  /// A set lies in one folder.
  [[nodiscard]] std::string beside(const std::string& name) const {
    return path.parent_path() / std::filesystem::path(name).filename();
  }

  static constexpr unsigned kParsing = pugi::parse_default | pugi::parse_trim_pcdata;

  std::vector<Page> pages;
  std::filesystem::path path;
  pugi::xml_document document;
  pugi::xml_parse_result parsed;
  std::string id, metadataFile;
};

/// TiffData elements, by the name of the file that they point into. This file's is empty.
using BlocksByFile = std::map<std::string, std::vector<pugi::xml_node>>;

/// A file may have been renamed, so its UUID counts for more than its name.
BlocksByFile blocksOf(pugi::xml_node pixels, const OmeFile& file, bool isOnlyImage) {
  BlocksByFile blocks;
  for (const pugi::xml_node block : childrenNamed(pixels, "TiffData")) {
    const pugi::xml_node id = childNamed(block, "UUID");
    const std::string name = id.attribute("FileName").as_string(id.child_value());
    const bool isOwn = id.empty() || (file.id.empty() ? name == file.path.filename() : file.id == id.child_value());
    blocks[isOwn ? "" : name].push_back(block);
  }
  // With one series in one file there is no doubt, whatever that file is called.
  if (isOnlyImage && blocks.size() == 1) return {{"", blocks.begin()->second}};
  return blocks;
}

/// The length of a further dimension, such as angles, that a Modulo annotation folds into Z, C or T as the faster one.
double moduloLength(pugi::xml_node pixels, char letter) {
  const pugi::xml_node image = pixels.parent();
  const pugi::xml_node annotations = childNamed(image.parent(), "StructuredAnnotations");
  for (const pugi::xml_node reference : childrenNamed(image, "AnnotationRef")) {
    const pugi::xml_node annotation = annotations.find_child_by_attribute("ID", reference.attribute("ID").value());
    const pugi::xml_node along =
        childNamed(childNamed(childNamed(annotation, "Value"), "Modulo"), fmt::format("ModuloAlong{}", letter));
    if (along.empty()) continue;
    if (along.attribute("Start").empty()) return static_cast<double>(childrenNamed(along, "Label").size());
    const double range = along.attribute("End").as_double() - along.attribute("Start").as_double();
    return std::round(range / along.attribute("Step").as_double(1)) + 1;
  }
  return 1;
}

/// Z, C and T in the order of the planes, slowest first.
struct PlaneGrid {
  PlaneGrid(pugi::xml_node pixels, std::size_t samples) {
    const std::string_view order = pixels.attribute("DimensionOrder").as_string("XYZCT");
    if (!order.starts_with("XY") || !std::ranges::is_permutation(order, std::string_view("XYZCT"))) {
      refuse("its OME DimensionOrder '{:.20}' is unknown", order);
    }
    letters.assign(order.rbegin(), order.rend() - 2);
    for (const char letter : letters) {
      const std::size_t size = pixels.attribute(fmt::format("Size{}", letter).c_str()).as_uint(1);
      lengths.push_back(std::max<std::size_t>(letter == 'C' ? size / samples : size, 1));
      const double modulo = moduloLength(pixels, letter);
      const bool divides = modulo >= 1 && std::fmod(static_cast<double>(lengths.back()), modulo) == 0;
      if (!divides) refuse("its OME ModuloAlong{0} does not divide its Size{0}", letter);
      modulos.push_back(static_cast<std::size_t>(modulo));
    }
    planes = checkedBytes(lengths, 1, SIZE_MAX);
  }

  [[nodiscard]] std::size_t firstPlane(pugi::xml_node block) const {
    std::size_t plane = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::size_t first = block.attribute(fmt::format("First{}", letters[axis]).c_str()).as_uint();
      if (first >= lengths[axis]) return planes;
      plane = plane * lengths[axis] + first;
    }
    return plane;
  }

  std::string letters;
  std::vector<std::size_t> lengths, modulos;
  std::size_t planes;
};

using PagesByPlane = std::map<std::size_t, Page>;

void addPlanes(const std::vector<pugi::xml_node>& blocks, const std::vector<Page>& pages, const PlaneGrid& grid,
               PagesByPlane& planes) {
  for (const pugi::xml_node block : blocks) {
    const std::size_t page = block.attribute("IFD").as_uint(), plane = grid.firstPlane(block);
    const std::size_t count =
        block.attribute("PlaneCount")
            .as_ullong(block.attribute("NumPlanes").as_ullong(block.attribute("IFD").empty() ? pages.size() : 1));
    for (std::size_t step = 0; step < count && page + step < pages.size() && plane + step < grid.planes; ++step) {
      planes[plane + step] = pages[page + step];
    }
  }
}

/// An identifier that merely begins with this one is another.
bool namesWhole(std::string_view xml, std::string_view id) {
  return id.empty() || std::ranges::any_of(std::string_view("\"'< \t\r\n"), [&](char end) {
           return xml.find(std::string(id) + end) != std::string_view::npos;
         });
}

/// Of a file that has the name of a part of the set, and must also be that part.
std::vector<Page> pagesOfPart(const std::string& path, pugi::xml_node block) {
  return about(listed({path}), [&] {
    std::vector<Page> pages = readPages(path);
    if (!namesWhole(pages.front().description, childNamed(block, "UUID").child_value()))
      refuse("it is of another OME set, though it has the name of a part of this one");
    pages.front().description.clear();
    return pages;
  });
}

/// The planes that are there may be fewer than were planned, but must fill a box, each from a page of its own.
Series seriesOfPlanes(const PagesByPlane& planes, const PlaneGrid& grid) {
  std::array<std::set<std::size_t>, 3> present;
  std::set<std::pair<const std::string*, std::size_t>> used;
  std::vector<Page> pages;
  for (const auto& [plane, page] : planes) {
    pages.push_back(page);
    used.emplace(page.path.get(), page.number);
    for (std::size_t axis = 3, rest = plane; axis-- > 0; rest /= grid.lengths[axis])
      present[axis].insert(rest % grid.lengths[axis]);
  }
  if (pages.empty() || present[0].size() * present[1].size() * present[2].size() != pages.size() ||
      used.size() != pages.size()) {
    refuse("the {} pages of this OME-TIFF do not match the {} planes that it describes", used.size(), grid.planes);
  }
  Series series(std::move(pages));
  AxisLengths lengths, folded;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::set<std::size_t> outer, inner;
    for (const std::size_t index : present[axis]) {
      outer.insert(index / grid.modulos[axis]);
      inner.insert(index % grid.modulos[axis]);
    }
    if (outer.size() * inner.size() != present[axis].size())
      refuse("it lacks some planes of its OME ModuloAlong{}", grid.letters[axis]);
    const char letter = "zcb"[std::string_view("ZCT").find(grid.letters[axis])];
    lengths.insert(lengths.end(), {{letter, outer.size()}, {'b', inner.size()}});
    folded.emplace_back(letter, present[axis].size());
  }
  series.setAxes(lengths);
  if (std::ranges::count(series.info.axes, 'b') > 1) {
    series.setAxes(folded);
    series.info.warnings.emplace_back(
        "no axis is free for its OME Modulo dimension, which stays folded into the one that holds it");
  }
  return series;
}

void applyOmeUnits(pugi::xml_node pixels, PixelSize& pixelSize) {
  for (const auto& [axis, key] : kOmeSpacings) {
    const std::string unit = pixels.attribute(fmt::format("{}Unit", key).c_str()).as_string(axis == 'b' ? "s" : "µm");
    setSpacing(pixelSize, axis, pixels.attribute(key).as_double(), unit == "µm" ? "micron" : unit);
  }
}

/// If there is no other series, pages like its own that it leaves out would be lost without a word.
void checkAllPagesUsed(const OmeFile& file, const Series& series, std::size_t planes) {
  const Page& first = series.pages.front();
  const auto isLikeFirst = [&](const Page& page) { return page.kind == first.kind && !page.isAuxiliary; };
  const auto pages = std::ranges::count_if(file.pages, isLikeFirst);
  if (pages > std::ranges::count(series.pages, file.pages.front().path, &Page::path))
    refuse("the {} pages of this OME-TIFF do not match the {} planes that it describes", pages, planes);
}

Series assembleOme(const OmeFile& file, pugi::xml_node pixels, const BlocksByFile& blocks, bool isOnlyImage,
                   bool isAlone) {
  std::vector<std::string> others, missing;
  for (const auto& entry : blocks) {
    if (entry.first.empty()) continue;
    others.push_back(entry.first);
    if (!std::filesystem::is_regular_file(file.beside(entry.first))) missing.push_back(entry.first);
  }
  const bool readsSet = !others.empty() && missing.empty() && !isAlone;
  if (!readsSet && !blocks.contains("")) refuse("this series lies in other files: {}", listed(others));
  const pugi::xml_attribute samples = childNamed(pixels, "Channel").attribute("SamplesPerPixel");
  const std::size_t page = blocks.begin()->second.front().attribute("IFD").as_uint();
  const PlaneGrid grid(pixels, blocks.contains("") && page < file.pages.size() ? file.pages[page].kind.samples
                                                                               : std::max(samples.as_uint(), 1U));
  PagesByPlane planes;
  for (const auto& [name, own] : blocks) {
    if (name.empty()) addPlanes(own, file.pages, grid, planes);
    if (!name.empty() && readsSet) addPlanes(own, pagesOfPart(file.beside(name), own.front()), grid, planes);
  }
  // A page that was saved by itself may keep the description of its stack.
  if (planes.empty() && file.pages.size() == 1 && isOnlyImage) planes[0] = file.pages.front();

  Series series = seriesOfPlanes(planes, grid);
  if (isOnlyImage) checkAllPagesUsed(file, series, grid.planes);
  applyOmeUnits(pixels, series.info.pixelSize);
  if (readsSet) series.info.notes.push_back("it is read with the other files of its OME set: " + listed(others));
  if (isAlone && !others.empty()) {
    series.info.warnings.emplace_back("a stack ignores the axes of an OME set; give one of its files to read it whole");
  } else if (planes.size() < grid.planes) {
    series.info.warnings.push_back(
        fmt::format("it holds only {} of its OME image's {} planes{}", planes.size(), grid.planes,
                    missing.empty() ? "" : "; no other file is read, since the set lacks " + listed(missing)));
  }
  return series;
}

}  // namespace

std::vector<OfferedSeries> omeSeries(std::vector<Page> pages, bool isAlone) {
  const auto file = std::make_shared<const OmeFile>(std::move(pages));
  const std::vector<pugi::xml_node> images = childrenNamed(file->root(), "Image");
  const bool isOnlyImage = images.size() == 1;
  std::vector<OfferedSeries> all;
  for (const pugi::xml_node image : images) {
    const pugi::xml_node pixels = childNamed(image, "Pixels");
    BlocksByFile blocks = blocksOf(pixels, *file, isOnlyImage);
    // Without any, the first image takes the pages in order, and the others have no pixels.
    if (blocks.empty() && !all.empty()) continue;
    if (blocks.empty()) blocks[""].emplace_back();
    const bool isHere = blocks.contains("") && blocks[""].front().attribute("IFD").as_uint() < file->pages.size();
    all.push_back({image.attribute("Name").as_string(image.attribute("ID").value()),
                   [=] { return assembleOme(*file, pixels, blocks, isOnlyImage, isAlone); }, isHere});
  }
  if (file->parsed && std::ranges::any_of(all, &OfferedSeries::isDefault)) return all;
  if (file->pages.size() == 1) return {};
  if (!file->parsed) refuse("its OME description is truncated or damaged ({})", file->parsed.description());
  refuse("the pages of this OME-TIFF are described in {}, which must lie beside it",
         file->metadataFile.empty() ? "another file" : listed({file->metadataFile}));
}

}  // namespace clf::client
