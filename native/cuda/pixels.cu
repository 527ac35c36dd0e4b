// The kernels that need nothing but their shared arithmetic.
#include "core/combine.h"
#include "core/device.h"
#include "core/parallel.h"
#include "core/render.h"
#include "core/subpixel.h"
#include "core/texture.h"
#include "cuda/pixels.cuh"

namespace ps::cuda {
namespace {

struct RefineBand {
  RefineJob job;
  int top;
};
PS_SHARED void refineInBand(const RefineBand& band, int x, int y) { refinePixel(band.job, x, band.top + y); }

}  // namespace

void combine(const CombineJob& job) { eachPixel<combinePixel>(job, job.target); }
void texture(const TextureJob& job) { eachPixel<texturePixel>(job, job.target); }
void peak(const PeakJob& job) { eachPixel<peakPixel>(job, job.target); }
void render(const RenderJob& job) { eachPixel<renderPixel>(job, job.target); }
void edges(const EdgesJob& job) { eachPixel<edgesPixel>(job, job.target); }

// A launch cannot be stopped, and this is the slowest kernel, so a picture larger than 8K goes in bands.
void refine(const RefineJob& job) {
  const int rows = (32 << 20) / job.target.width;
  for (int top = 0; top < job.target.height; top += rows) {
    if (top > 0) device::finish(), stopIfCancelled();
    Plane band = job.target;
    band.height = std::min(rows, job.target.height - top);
    eachPixel<refineInBand>(RefineBand{job, top}, band);
  }
}

}  // namespace ps::cuda
