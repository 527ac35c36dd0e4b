// What the peer programs share. Each takes NAME=VALUE arguments, reads packed samples from `input`, writes its result
// to `output`, and prints the least milliseconds that the work took.
#pragma once
#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <string>

struct Arguments {
  std::map<std::string, std::string> values;

  Arguments(int count, char** words) {
    for (int i = 1; i < count; i++) {
      const std::string word = words[i];
      values[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
    }
  }
  const std::string& text(const char* name) const { return values.at(name); }
  double number(const char* name) const { return std::stod(text(name)); }
  int whole(const char* name) const { return std::stoi(text(name)); }
};

// Planescope's planes lie in huge pages, so the peers' do too.
inline char* allocate(size_t bytes) {
  constexpr size_t kHugePage = 2 << 20;
  const size_t size = (bytes / kHugePage + 1) * kHugePage;
  void* data = std::aligned_alloc(kHugePage, size);
  madvise(data, size, MADV_HUGEPAGE);
  return static_cast<char*>(data);
}

template <class Work>
void printFastest(const Arguments& arguments, Work work) {
  const auto now = [] {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
  };
  double least = INFINITY;
  const double end = now() + arguments.number("budgetMs");
  for (int run = 0; run < arguments.whole("runs") || now() < end; run++) {
    const double start = now();
    work();
    least = std::min(least, now() - start);
  }
  std::printf("%.5f\n", least);
}
