// Registers the kernels of sheets/sheets.h.
#include "sheets/sheets.h"

#include "binding/kernels.h"

namespace ps::binding {
namespace {

using namespace sheets;

int readChannels(const Fields& fields, Channels& job) {
  const int count = fields["sources"].length(1, kMaxSide);
  job.sources.resize(count);
  job.references.resize(fields["references"].present() ? fields["references"].length(count, count) : 0);
  for (int index = 0; index < count; index++) {
    fields["sources"].at(index).channel(job.sources[index], Access::read);
    if (job.references.empty()) continue;
    fields["references"].at(index).channel(job.references[index], Access::read);
    require(sameSize(job.sources[index], job.references[index]), "a source and its reference must share a size");
  }
  return count;
}

void readSummarise(const Fields& fields, SummariseJob& job) { fields["totals"].totals(job.totals, kSummaryColumns, readChannels(fields, job)); }

void readTile(const Fields& fields, TileJob& job) {
  const int count = readChannels(fields, job);
  fields["ranges"].table(job.ranges, 2 * size_t(count));
  fields["target"].plane(job.target, Access::write, SampleType::u8, 1);
  require(job.target.height % count == 0, "the target must hold a tile for each source");
}

void readLargest(const Fields& fields, LargestJob& job) {
  readChannels(fields, job);
  fields["target"].plane(job.target, Access::write, SampleType::f64, 1);
  for (const Channel& source : job.sources) require(sameSize(source, job.target), "every source must have the target's size");
}

const Kernel largestOf("largest", readLargest, largest);
const Kernel summariser("summarise", readSummarise, summarise);
const Kernel tiler("tile", readTile, tile);

}  // namespace
}  // namespace ps::binding
