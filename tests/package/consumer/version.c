/* A C program outside the project. The refusal shows that exceptions work inside the library as it was linked. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clfilter/clfilter.h>
#include <stdio.h>

int main(void) {
  size_t size = 0;
  char tooShort[1];
  if (clfilterGetCatalogue(0, NULL, &size) != CLFILTER_SUCCESS || size == 0) return 1;
  if (clfilterGetCatalogue(sizeof tooShort, tooShort, NULL) != CL_INVALID_VALUE) return 2;
  puts(clfilterVersion());
  return 0;
}
