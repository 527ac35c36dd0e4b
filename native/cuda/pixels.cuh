// Runs a function of core/ with a thread for each pixel.
#pragma once
#include "cuda/launch.cuh"

namespace ps::cuda {

template <auto pixel, class Job>
__global__ void pixelKernel(const __grid_constant__ Job job, int width, int height) {
  if (gridX() < width && gridY() < height) pixel(job, gridX(), gridY());
}

template <auto pixel, class Job>
void eachPixel(const Job& job, const Plane& plane) {
  launch(pixelKernel<pixel, Job>, gridOver(plane.width, plane.height), job, plane.width, plane.height);
}

}  // namespace ps::cuda
