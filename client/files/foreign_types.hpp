#pragma once

#include "files/array.hpp"

namespace clf::client {

/// Files hold integer types that the library lacks. These convert an array's bytes and set its type, changing no value.
void adoptBool(Array& array);
void adoptInt8(Array& array);
/// To the first of i32, u32 and f64 that holds every value; refuses if none does.
void adoptInt64(Array& array, bool isSigned);

}  // namespace clf::client
