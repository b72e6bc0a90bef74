# Sets `version` from the public header, the one place that states it.
set(header ${CMAKE_CURRENT_LIST_DIR}/../include/clfilter/clfilter.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(STRINGS ${header} version REGEX "^#define CLFILTER_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version REPLACE "[^0-9]" "")
list(JOIN version "." version)
