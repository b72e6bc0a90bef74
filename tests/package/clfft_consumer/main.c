#define CL_TARGET_OPENCL_VERSION 120
#include <clFFT.h>

int main(void) {
  clfftSetupData setup;
  return clfftInitSetupData(&setup) != CLFFT_SUCCESS || clfftSetup(&setup) != CLFFT_SUCCESS ||
         clfftTeardown() != CLFFT_SUCCESS;
}
