#pragma once

// The only way to OpenCL-CLHPP. An application may use it without exceptions; if its inline functions merged with ours
// at link time we would silently lose errors, so ours live in a namespace of their own.
//
// Never copy-assign one of its objects: if the retain fails, the object keeps the handle and later releases it.
// Construct a copy and move that in.

#include <CL/opencl.h>

#define CL_HPP_ENABLE_EXCEPTIONS
#define cl clf_opencl  // NOLINT(readability-identifier-naming)
#include <CL/opencl.hpp>
#undef cl

namespace clf {

namespace cl = ::clf_opencl;

}  // namespace clf
