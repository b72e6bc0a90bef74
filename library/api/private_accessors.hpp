// What the drop-in clFFT calls in libclfilter. No installed header declares it, and it may change with any release.
#pragma once

#include "clfilter/clfilter.h"

/// As codegen/accessors.hpp describes. Such a plan can be baked and enqueued, but not saved, tuned or run in tiles.
extern "C" CLFILTER_API clfilterStatus clfilterPrivateSetAccessors(clfilterPlan plan, const char* reader,
                                                                   const char* writer);
