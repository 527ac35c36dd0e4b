#include "codecs/icc.h"

#include <lcms2.h>

#include <memory>
#include <vector>

#include "core/fault.h"
#include "core/parallel.h"

namespace ps::codecs {

void sampleProfile(const ProfileJob& job) {
  using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
  const Profile device(cmsOpenProfileFromMem(job.profile.data, cmsUInt32Number(job.profile.size)), cmsCloseProfile);
  const Profile xyz(cmsCreateXYZProfile(), cmsCloseProfile);
  const cmsUInt32Number format = job.axes == 1 ? TYPE_GRAY_FLT : job.axes == 3 ? TYPE_RGB_FLT : TYPE_CMYK_FLT;
  const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
      device ? cmsCreateTransform(device.get(), format, xyz.get(), TYPE_XYZ_FLT, INTENT_RELATIVE_COLORIMETRIC,
                                  cmsFLAGS_BLACKPOINTCOMPENSATION | cmsFLAGS_NOCACHE)
             : nullptr,
      cmsDeleteTransform);
  if (!transform) throw Damaged("its colour profile does not describe its channels");

  // Inks are percentages.
  const float step = (job.axes == 4 ? 100.0f : 1.0f) / float(job.side - 1);
  parallelRows(job.target.height, size_t(job.side) * 1024, [&](int begin, int end) {
    std::vector<float> values(size_t(job.side) * job.axes);
    for (int y = begin; y < end; y++) {
      for (int x = 0; x < job.side; x++)
        for (int axis = 0, node = y * job.side + x; axis < job.axes; axis++, node /= job.side)
          values[x * job.axes + axis] = float(node % job.side) * step;
      cmsDoTransform(transform.get(), values.data(), job.target.row<float>(y), job.side);
    }
  });
}

}  // namespace ps::codecs
