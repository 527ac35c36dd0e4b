// openexr FILE COMPRESSION LAYERS THREADS
// Writes a 4K render of so many layers of half RGBA, and prints the milliseconds that OpenEXR takes to read one as floats.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfThreading.h>
#include <half.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

using namespace Imf;

constexpr size_t kWidth = 3840, kHeight = 2160;

std::string nameOf(int channel) { return (channel < 4 ? "Combined" : "Pass" + std::to_string(channel / 4)) + "." + "RGBA"[channel % 4]; }

void write(const char* path, Compression compression, int channels) {
  // Each channel is the same shading with a little noise, from another row on.
  std::vector<half> samples(kWidth * (kHeight + 8 * channels));
  for (uint32_t at = 0, noise = 1; at < samples.size(); at++, noise = noise * 1664525 + 1013904223)
    samples[at] = (1.2f + std::sin(at % kWidth / 300.f) * std::cos(at / kWidth / 200.f)) * (1 + (noise >> 24) / 2e4f);
  Header header(kWidth, kHeight);
  header.compression() = compression;
  FrameBuffer buffer;
  for (int channel = 0; channel < channels; channel++) {
    header.channels().insert(nameOf(channel), Channel(HALF));
    buffer.insert(nameOf(channel), Slice(HALF, reinterpret_cast<char*>(&samples[8 * channel * kWidth]), 2, 2 * kWidth));
  }
  OutputFile file(path, header);
  file.setFrameBuffer(buffer);
  file.writePixels(kHeight);
}

int main(int, char** arguments) {
  setGlobalThreadCount(std::stoi(arguments[4]));
  write(arguments[1], Compression(std::stoi(arguments[2])), 4 * std::stoi(arguments[3]));
  const std::unique_ptr<float[]> pixels(new float[4 * kWidth * kHeight]);
  double least = INFINITY;
  for (int run = 0; run < 2; run++) {
    const auto start = std::chrono::steady_clock::now();
    InputFile file(arguments[1]);
    FrameBuffer buffer;
    for (int channel = 0; channel < 4; channel++)
      buffer.insert(nameOf(channel), Slice(FLOAT, reinterpret_cast<char*>(&pixels[channel]), 16, 16 * kWidth));
    file.setFrameBuffer(buffer);
    file.readPixels(0, kHeight - 1);
    least = std::min(least, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::printf("%f\n", least);
}
