#include "binding/kernels.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <unordered_map>

#include "binding/addon.h"
#include "core/device.h"

namespace ps::binding {
namespace {

auto& registry() {
  static auto& readers = *new std::unordered_map<std::string, Kernel::Reader>;
  return readers;
}

// Memory crosses over whole, so while one backend writes a part of it, the other must keep away from all of it.
class Claim {
 public:
  Claim(const Uses& uses, Side side) : uses_(uses), side_(side) {
    std::unique_lock lock(all().mutex);
    all().released.wait(lock, [&] { return std::ranges::none_of(all().held, [&](Claim* other) { return excludes(*other); }); });
    all().held.push_back(this);
  }
  ~Claim() {
    const std::lock_guard lock(all().mutex);
    std::erase(all().held, this);
    all().released.notify_all();
  }

 private:
  struct All {
    std::mutex mutex;
    std::condition_variable released;
    std::vector<Claim*> held;
  };
  static All& all() {
    static All& claims = *new All;
    return claims;
  }

  bool excludes(const Claim& other) const {
    const auto clash = [](const Uses::Use& a, const Uses::Use& b) {
      return a.memory == b.memory && (a.access == Access::write || b.access == Access::write);
    };
    return side_ != other.side_ && std::ranges::find_first_of(uses_.list, other.uses_.list, clash) != uses_.list.end();
  }

  const Uses& uses_;
  const Side side_;
};

const Export run("run", [](const Napi::CallbackInfo& info) {
  const auto job = readJob(info[0].ToString(), info[1]);
  const Side wanted = Side(Fields(info[2], job->uses).choice({"cpu", "cuda"}));
  const Side side = job->hasCuda ? wanted : Side::host;
  const auto work = [job, side] {
    const Claim claim(job->uses, side);
    job->run(side);
    if (side == Side::device) device::finish();
    return Result();
  };
  return side == Side::host && job->uses.isSmall() ? atOnce(info.Env(), work) : inBackground(info.Env(), work, side);
});

}  // namespace

void Kernel::add(const char* name, Reader reader) { registry()[name] = std::move(reader); }

std::shared_ptr<ReadyJob> readJob(const std::string& kernel, Napi::Value job) {
  const auto found = registry().find(kernel);
  if (found == registry().end()) throw std::invalid_argument("there is no kernel " + kernel);
  return found->second(job);
}

}  // namespace ps::binding
