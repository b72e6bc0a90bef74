/* The release of clFFT whose interface clfilter's drop-in has. */
#ifndef CLFILTER_CLFFT_VERSION_H
#define CLFILTER_CLFFT_VERSION_H

#define clfftVersionMajor 2
#define clfftVersionMinor 12
#define clfftVersionPatch 2

#endif
