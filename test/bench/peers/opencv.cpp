#include <opencv2/imgproc.hpp>

#include "harness.h"

namespace {

const std::map<std::string, int> kDepths = {{"u8", CV_8U},   {"i8", CV_8S},   {"u16", CV_16U},
                                            {"i16", CV_16S}, {"f32", CV_32F}, {"f64", CV_64F}};
const std::map<std::string, int> kFilters = {{"nearest", cv::INTER_NEAREST},
                                             {"linear", cv::INTER_LINEAR},
                                             {"cubic", cv::INTER_CUBIC},
                                             {"lanczos", cv::INTER_LANCZOS4},
                                             {"area", cv::INTER_AREA}};

cv::Mat plane(cv::Size size, int type) { return {size, type, allocate(size_t(size.area()) * CV_ELEM_SIZE(type))}; }

cv::Mat read(const Arguments& arguments, const char* name) {
  cv::Mat image = plane({arguments.whole("width"), arguments.whole("height")},
                        CV_MAKETYPE(kDepths.at(arguments.text("type")), arguments.whole("channels")));
  std::ifstream(arguments.text(name), std::ios::binary).read(image.ptr<char>(), image.total() * image.elemSize());
  return image;
}

cv::Mat resize(const Arguments& arguments, const cv::Mat& source) {
  cv::Mat target = plane({arguments.whole("targetWidth"), arguments.whole("targetHeight")}, source.type());
  const int filter = kFilters.at(arguments.text("filter"));
  const double shift = arguments.number("shift");
  const cv::Matx23d move(1, 0, shift, 0, 1, shift);
  printFastest(arguments, [&] {
    if (shift == 0) cv::resize(source, target, target.size(), 0, 0, filter);
    else cv::warpAffine(source, target, move, target.size(), filter, cv::BORDER_REPLICATE);
  });
  return target;
}

cv::Mat toYcbcr(const Arguments& arguments, const cv::Mat& source) {
  cv::Mat target = plane({source.cols, source.rows * 3 / 2}, CV_8U);
  printFastest(arguments, [&] {
    cv::cvtColor(source, target, source.channels() == 3 ? cv::COLOR_BGR2YUV_I420 : cv::COLOR_BGRA2YUV_I420);
  });
  return target;
}

cv::Mat toRgb(const Arguments& arguments, const cv::Mat& planes) {
  cv::Mat target = plane({planes.cols, planes.rows * 2 / 3}, CV_8UC3);
  printFastest(arguments, [&] { cv::cvtColor(planes, target, cv::COLOR_YUV2BGR_I420); });
  return target;
}

// Distances between pixel centres, without the half pixel that Planescope takes off.
cv::Mat distance(const Arguments& arguments, const cv::Mat& source) {
  cv::Mat mask = plane(source.size(), CV_8U), inside = plane(source.size(), CV_32F), outside = plane(source.size(), CV_32F);
  printFastest(arguments, [&] {
    cv::threshold(source, mask, 127, 255, cv::THRESH_BINARY);
    cv::distanceTransform(mask, inside, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    cv::bitwise_not(mask, mask);
    cv::distanceTransform(mask, outside, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    cv::subtract(inside, outside, inside);
  });
  return inside;
}

cv::Mat norms(const Arguments& arguments, const cv::Mat& actual) {
  const cv::Mat reference = read(arguments, "reference");
  cv::Mat_<double> figures(1, 3);
  printFastest(arguments, [&] {
    int column = 0;
    for (const int norm : {cv::NORM_INF, cv::NORM_L1, cv::NORM_L2})
      figures(column++) = cv::norm(actual, reference, norm | cv::NORM_RELATIVE);
  });
  return figures;
}

// The five Gaussian blurs of Wang and others, in f32, with every plane allocated beforehand.
cv::Mat ssim(const Arguments& arguments, const cv::Mat& actual) {
  const cv::Mat reference = read(arguments, "reference");
  cv::Mat moments[5], means[5];
  for (int i = 0; i < 5; i++) moments[i] = plane(actual.size(), CV_32F), means[i] = plane(actual.size(), CV_32F);
  const float c1 = 6.5025f, c2 = 58.5225f;
  const cv::Rect whole(5, 5, actual.cols - 10, actual.rows - 10);
  cv::Mat_<double> figure(1, 1);
  printFastest(arguments, [&] {
    actual.convertTo(moments[0], CV_32F), reference.convertTo(moments[1], CV_32F);
    cv::multiply(moments[0], moments[0], moments[2]), cv::multiply(moments[1], moments[1], moments[3]),
        cv::multiply(moments[0], moments[1], moments[4]);
    cv::parallel_for_({0, 5 * cv::getNumThreads()}, [&](const cv::Range& tasks) {
      for (int task = tasks.start, bands = cv::getNumThreads(); task < tasks.end; task++) {
        const cv::Range rows(actual.rows * (task % bands) / bands, actual.rows * (task % bands + 1) / bands);
        cv::GaussianBlur(moments[task / bands].rowRange(rows), means[task / bands].rowRange(rows), {11, 11}, 1.5);
      }
    });
    cv::parallel_for_({0, actual.rows}, [&](const cv::Range& rows) {
      const size_t begin = size_t(rows.start) * actual.cols, end = size_t(rows.end) * actual.cols;
      const float *a = means[0].ptr<float>(), *b = means[1].ptr<float>(), *aa = means[2].ptr<float>(),
                  *bb = means[3].ptr<float>(), *ab = means[4].ptr<float>();
      float* __restrict similarity = moments[0].ptr<float>();
      for (size_t i = begin; i < end; i++) {
        const float product = a[i] * b[i], squares = a[i] * a[i] + b[i] * b[i];
        similarity[i] =
            (2 * product + c1) * (2 * (ab[i] - product) + c2) / ((squares + c1) * (aa[i] + bb[i] - squares + c2));
      }
    });
    figure(0) = cv::mean(moments[0](whole))[0];
  });
  return figure;
}

}  // namespace

int main(int count, char** words) {
  const Arguments arguments(count, words);
  const std::map<std::string, decltype(&resize)> works = {{"resize", resize},     {"toYcbcr", toYcbcr}, {"toRgb", toRgb},
                                                          {"distance", distance}, {"norms", norms},     {"ssim", ssim}};
  cv::setNumThreads(arguments.whole("threads"));
  const cv::Mat result = works.at(arguments.text("work"))(arguments, read(arguments, "input"));
  std::ofstream(arguments.text("output"), std::ios::binary).write(result.ptr<char>(), result.total() * result.elemSize());
}
