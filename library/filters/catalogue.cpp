#include "filters/catalogue.hpp"

#include <vector>

namespace clf {

// Each stands in the file of its name or family.
Filter gaussianFilter();
Filter boxFilter();
Filter separableFilter();
Filter convolveFilter();
Filter correlateFilter();
Filter medianFilter();
Filter rankFilter();
Filter minimumFilter();
Filter maximumFilter();
Filter erodeFilter();
Filter dilateFilter();
Filter openFilter();
Filter closeFilter();
Filter convertFilter();
Filter resultFilter();
Filter exprFilter();
Filter stencilFilter();
Filter customFilter();
Filter customWindowFilter();
Filter cropFilter();
Filter padFilter();
Filter transposeFilter();
Filter flipFilter();
Filter rollFilter();
Filter fftshiftFilter();
Filter ifftshiftFilter();
Filter sliceFilter();
Filter concatenateFilter();
Filter reshapeFilter();
Filter takeFilter();
Filter resizeFilter();
Filter affineFilter();
Filter remapFilter();
Filter rotateFilter();
Filter shiftFilter();
Filter zoomFilter();
Filter splineFilterFilter();
Filter backprojectFilter();
Filter projectFilter();
Filter sobelFilter();
Filter laplaceFilter();
Filter gradientMagnitudeFilter();
Filter laplacianOfGaussianFilter();
Filter eigenvaluesFilter();
Filter reduceFilter();
Filter histogramFilter();
Filter quantileFilter();
Filter peakFilter();
Filter sortFilter();
Filter argsortFilter();
Filter cumsumFilter();
Filter coordinatesFilter();
Filter thresholdFilter();
Filter labelFilter();
Filter fillHolesFilter();
Filter reconstructFilter();
Filter watershedFilter();
Filter measureFilter();
Filter distanceFilter();
Filter fftFilter();
Filter ifftFilter();
Filter rfftFilter();
Filter irfftFilter();
Filter dctFilter();
Filter idctFilter();
Filter dstFilter();
Filter idstFilter();
Filter richardsonLucyFilter();
Filter contrastFilter();
Filter modulateFilter();
Filter grayscaleFilter();
Filter functionFilter();
Filter compositeFilter();
Filter addNoiseFilter();
Filter equalizeFilter();
Filter contrastStretchFilter();
Filter blurFilter();
Filter unsharpMaskFilter();
Filter motionBlurFilter();
Filter rotationalBlurFilter();
Filter localContrastFilter();
Filter waveletDenoiseFilter();
Filter despeckleFilter();

Catalogue catalogue() {
  // Never destroyed: plans that outlive main still point into it.
  static const auto* const filters = new std::vector<Filter>{
      gaussianFilter(),
      boxFilter(),
      separableFilter(),
      convolveFilter(),
      correlateFilter(),
      medianFilter(),
      rankFilter(),
      minimumFilter(),
      maximumFilter(),
      erodeFilter(),
      dilateFilter(),
      openFilter(),
      closeFilter(),
      convertFilter(),
      resultFilter(),
      exprFilter(),
      stencilFilter(),
      customFilter(),
      customWindowFilter(),
      cropFilter(),
      padFilter(),
      transposeFilter(),
      flipFilter(),
      rollFilter(),
      fftshiftFilter(),
      ifftshiftFilter(),
      sliceFilter(),
      concatenateFilter(),
      reshapeFilter(),
      takeFilter(),
      resizeFilter(),
      affineFilter(),
      remapFilter(),
      rotateFilter(),
      shiftFilter(),
      zoomFilter(),
      splineFilterFilter(),
      backprojectFilter(),
      projectFilter(),
      sobelFilter(),
      laplaceFilter(),
      gradientMagnitudeFilter(),
      laplacianOfGaussianFilter(),
      eigenvaluesFilter(),
      reduceFilter(),
      histogramFilter(),
      quantileFilter(),
      peakFilter(),
      sortFilter(),
      argsortFilter(),
      cumsumFilter(),
      coordinatesFilter(),
      thresholdFilter(),
      labelFilter(),
      fillHolesFilter(),
      reconstructFilter(),
      watershedFilter(),
      measureFilter(),
      distanceFilter(),
      fftFilter(),
      ifftFilter(),
      rfftFilter(),
      irfftFilter(),
      dctFilter(),
      idctFilter(),
      dstFilter(),
      idstFilter(),
      richardsonLucyFilter(),
      contrastFilter(),
      modulateFilter(),
      grayscaleFilter(),
      functionFilter(),
      compositeFilter(),
      addNoiseFilter(),
      equalizeFilter(),
      contrastStretchFilter(),
      blurFilter(),
      unsharpMaskFilter(),
      motionBlurFilter(),
      rotationalBlurFilter(),
      localContrastFilter(),
      waveletDenoiseFilter(),
      despeckleFilter(),
  };
  return *filters;
}

}  // namespace clf
