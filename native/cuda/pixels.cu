// The kernels that need nothing but their shared arithmetic.
#include "core/combine.h"
#include "core/render.h"
#include "core/subpixel.h"
#include "core/texture.h"
#include "cuda/pixels.cuh"

namespace ps::cuda {

void combine(const CombineJob& job) { eachPixel<combinePixel>(job, job.target); }
void texture(const TextureJob& job) { eachPixel<texturePixel>(job, job.target); }
void peak(const PeakJob& job) { eachPixel<peakPixel>(job, job.target); }
void render(const RenderJob& job) { eachPixel<renderPixel>(job, job.target); }
void edges(const EdgesJob& job) { eachPixel<edgesPixel>(job, job.target); }
void refine(const RefineJob& job) { eachPixel<refinePixel>(job, job.target); }

}  // namespace ps::cuda
