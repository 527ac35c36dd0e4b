#include <vector>

#include "core/texture.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/texture.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {

// Target columns that share their weights and read consecutive pixels, none of them clamped.
struct Run {
  int begin, end;
};

std::vector<Run> runsOf(const TextureJob& job) {
  std::vector<Run> runs;
  for (int x = 0; x < job.target.width; x++) {
    if (job.columns[x] < 0 || job.columns[x] >> 8 >= job.source.width - 1) continue;
    if (!runs.empty() && runs.back().end == x && job.columns[x] == job.columns[x - 1] + 256) runs.back().end++;
    else runs.push_back({x, x + 1});
  }
  return runs;
}

void fetchRun(const TextureJob& job, Run run, int y) {
  const Plane& source = job.source;
  const int across = job.columns[run.begin] & 255, down = job.rows[y] & 255, both = (across * down + 128) >> 8;
  const int weights[4] = {256 - across - down + both, across - both, down - both, both};
  const int count = (run.end - run.begin) * source.channels;
  float* HWY_RESTRICT sums = job.target.row<float>(y) + run.begin * source.channels;
  std::fill_n(sums, count, 0.f);
  for (int corner = 0; corner < 4; corner++) {
    const float* row = source.row<float>(clamp((job.rows[y] >> 8) + corner / 2, 0, source.height - 1));
    const float* samples = row + ((job.columns[run.begin] >> 8) + corner % 2) * source.channels;
    if (const float weight = weights[corner] / 256.f; weight != 0)
      for (int i = 0; i < count; i++) sums[i] = std::fma(weight, samples[i], sums[i]);
  }
}

void textureAny(const TextureJob& job) {
  const std::vector<Run> runs = kPortable ? std::vector<Run>() : runsOf(job);
  parallelRows(job.target.height, 4 * job.target.rowBytes(), [&](int begin, int end) {
    for (int y = begin; y < end; y++) {
      int x = 0;
      for (const Run run : runs) {
        for (; x < run.begin; x++) texturePixel(job, x, y);
        fetchRun(job, run, y);
        x = run.end;
      }
      for (; x < job.target.width; x++) texturePixel(job, x, y);
    }
  });
}

}  // namespace

PS_TARGET_KERNEL(texture, TextureJob, textureAny)

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
PS_DISPATCH_KERNEL(texture, TextureJob)
}
#endif
