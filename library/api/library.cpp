// The calls that need no plan.

#include "api/arguments.hpp"
#include "api/boundary.hpp"
#include "filters/catalogue.hpp"
#include "runtime/disk_cache.hpp"
#include "tuner/winners.hpp"

using namespace clf;

clfilterStatus clfilterResolveLayout(const clfilterLayout* layout, clfilterLayout* resolved, size_t* bytes,
                                     size_t* offset) {
  return guarded([&] {
    const Layout filled = clf::resolved(layoutArgument(layout));
    if (resolved != nullptr) returnLayout(filled, resolved);
    if (bytes != nullptr) *bytes = static_cast<size_t>(spannedBytes(filled));
    if (offset != nullptr) *offset = originOf(filled);
  });
}

clfilterStatus clfilterGetCatalogue(size_t capacity, char* json, size_t* size) {
  return guarded([&] { returnText(catalogueJson(), capacity, json, size); });
}

clfilterStatus clfilterGetCacheInfo(size_t capacity, char* json, size_t* size) {
  return guarded([&] { returnText(DiskCache::fromEnvironment().infoJson(), capacity, json, size); });
}

clfilterStatus clfilterClearCache() {
  return guarded([] { DiskCache::fromEnvironment().clear(); });
}

clfilterStatus clfilterExportTuning(size_t capacity, char* json, size_t* size) {
  return guarded([&] { returnText(exportWinners(), capacity, json, size); });
}

clfilterStatus clfilterImportTuning(const char* json) {
  return guarded([&] { importWinners(textArgument(json, "json")); });
}

clfilterStatus clfilterClearTuning() { return guarded(clearWinners); }

#define CLF_TEXT(token) #token
#define CLF_VERSION(major, minor, patch) CLF_TEXT(major) "." CLF_TEXT(minor) "." CLF_TEXT(patch)

const char* clfilterVersion() {
  return CLF_VERSION(CLFILTER_VERSION_MAJOR, CLFILTER_VERSION_MINOR, CLFILTER_VERSION_PATCH);
}

const char* clfilterStatusName(clfilterStatus status) { return statusName(status); }

const char* clfilterLastError() { return lastError(); }
