#include "codecs/shuffles.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/shuffles.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ps::codecs::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
// The portable target keeps to the plain loops, so comparing targets checks the tables against those.
bool canShuffle() { return false; }
bool unpackRow(const Shuffle&, const uint8_t*, uint8_t*) { return false; }
bool packRow(const Shuffle&, uint8_t*, const uint8_t*) { return false; }
#else
bool canShuffle() { return true; }

constexpr hn::Full128<uint8_t> bytes;
constexpr hn::Full128<uint16_t> words;

bool unpackRow(const Shuffle& plan, const uint8_t* stored, uint8_t* samples) {
  const auto order = hn::LoadU(bytes, plan.bytes), tops = hn::LoadU(bytes, plan.tops);
  const auto factors = hn::LoadU(words, plan.factors);
  const int shift = plan.shift, topShift = plan.topShift, from = plan.storedBytes, to = plan.sampleBytes;
  auto seen = hn::Zero(bytes);
  for (int turn = plan.turns; turn > 0; turn--, stored += from, samples += to) {
    __builtin_prefetch(stored + 1024);
    const auto given = hn::LoadU(bytes, stored);
    seen = seen | given;
    auto codes = hn::ShiftRightSame(hn::BitCast(words, hn::TableLookupBytesOr0(given, order)) * factors, shift);
    if (topShift) codes = codes | hn::ShiftLeftSame(hn::BitCast(words, hn::TableLookupBytesOr0(given, tops)), topShift);
    hn::StoreU(hn::BitCast(bytes, codes), bytes, samples);
  }
  return !hn::AllTrue(bytes, (seen & hn::LoadU(bytes, plan.padding)) == hn::Zero(bytes));
}

bool packRow(const Shuffle& plan, uint8_t* stored, const uint8_t* samples) {
  const hn::Full64<uint8_t> half;
  const auto order = hn::LoadU(bytes, plan.bytes);
  const auto factors = hn::LoadU(words, plan.factors);
  const int from = plan.sampleBytes, to = plan.storedBytes;
  auto seen = hn::Zero(bytes);
  for (int turn = plan.turns; turn > 0; turn--, stored += to, samples += from) {
    const auto given = hn::LoadU(bytes, samples);
    seen = seen | given;
    const auto placed = hn::TableLookupBytesOr0(hn::BitCast(bytes, hn::BitCast(words, given) * factors), order);
    if (to == 16) hn::StoreU(hn::LoadU(bytes, stored) | placed, bytes, stored);
    else hn::StoreU(hn::LoadU(half, stored) | hn::LowerHalf(half, placed), half, stored);
  }
  return !hn::AllTrue(bytes, (seen & hn::LoadU(bytes, plan.padding)) == hn::Zero(bytes));
}
#endif

}  // namespace ps::codecs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::codecs {
namespace {

HWY_EXPORT(canShuffle);
HWY_EXPORT(unpackRow);
HWY_EXPORT(packRow);

// Where the byte of a word that holds its bits from 8 * `place` on lies in a group.
int64_t byteOf(const Field& field, const Slot& slot, int place) {
  return slot.byte + (field.bigEndian && slot.top < 0 ? kWordBytes[int(field.word)] - 1 - place : place);
}

int bitsOf(const Field& field) { return field.bits ? field.bits - (field.slots[0].top < 0 ? 0 : 8) : 8 * sizeOf(field.channel.type); }

// An empty plan for as many whole groups as fit a vector, on both sides.
std::optional<Shuffle> planFor(const Field& field) {
  const Channel& channel = field.channel;
  const int size = sizeOf(channel.type), period = int(field.slots.size());
  if (size > 2 || field.step > 16 || (field.bits && (field.bits != field.depth || size == 1))) return {};
  const int groups = std::min(16 / int(field.step), 16 / (period * size * channel.channels));
  if (groups == 0 || !HWY_DYNAMIC_DISPATCH(canShuffle)()) return {};
  Shuffle plan{};
  std::memset(plan.bytes, Shuffle::kNone, 16), std::memset(plan.tops, Shuffle::kNone, 16);
  std::ranges::fill(plan.factors, 1);
  plan.pixels = groups * period, plan.storedBytes = groups * int(field.step), plan.sampleBytes = plan.pixels * size * channel.channels;
  // The last pixel is left over, since the row may end inside its group.
  const int64_t whole = (channel.width - 1) / period;
  const auto within = [](int64_t bytes, int turn) { return bytes < 16 ? 0 : int((bytes - 16) / turn + 1); };
  plan.turns = std::min(within(whole * field.step, plan.storedBytes), within(whole * period * size * channel.channels, plan.sampleBytes));
  return plan;
}

// Calls `visit(lane, stored)` for each byte of each sample of a turn, and `shift(lane, slot, start, low)` once for each
// sample. False if a sample spans more than its lane, or reaches out of its turn.
template <class Visit, class Shift>
bool eachByte(const Shuffle& plan, const Field& field, int firstLane, Visit visit, Shift shift) {
  const int size = sizeOf(field.channel.type), period = int(field.slots.size()), bits = bitsOf(field);
  for (int x = 0; x < plan.pixels; x++) {
    const Slot& slot = field.slots[x % period];
    const int lane = firstLane + x * field.channel.channels * size, start = x / period * int(field.step);
    const int low = field.bits ? slot.shift : 0, count = (low % 8 + bits + 7) / 8;
    if (count > size || low / 8 + count > kWordBytes[int(field.word)] || start + slot.top >= 16) return false;
    for (int i = 0; i < count; i++) {
      const int64_t stored = start + byteOf(field, slot, low / 8 + i);
      if (stored >= 16 || !visit(lane + i, int(stored))) return false;
    }
    if (!shift(lane, slot, start, low % 8)) return false;
  }
  return true;
}

}  // namespace

std::optional<Shuffle> planUnpacking(const std::vector<Field>& fields) {
  const Field& first = fields[0];
  auto plan = int(fields.size()) == first.channel.channels ? planFor(first) : std::nullopt;
  if (!plan) return {};
  const int size = sizeOf(first.channel.type), bits = bitsOf(first);
  plan->shift = first.bits ? 16 - bits : 0, plan->topShift = first.slots[0].top < 0 ? 0 : bits;
  for (int lane = 0; const Field& field : fields) {
    const bool alike = field.step == first.step && field.slots.size() == first.slots.size() && field.bits == first.bits &&
                       field.depth == first.depth && bitsOf(field) == bits && field.channel.type == first.channel.type;
    const bool inPlace = field.channel.data == first.channel.data + lane && field.channel.pitch == first.channel.pitch;
    const auto take = [&](int to, int stored) { return plan->bytes[to] = uint8_t(stored), true; };
    const auto shift = [&](int to, const Slot& slot, int start, int low) {
      if (field.bits) plan->factors[to / 2] = uint16_t(1 << (16 - bits - low));
      if (slot.top >= 0) return plan->tops[to] = uint8_t(start + slot.top), true;
      for (int place = 0; place < 4; place++) {
        const uint8_t padding = uint8_t(field.padding >> 8 * place);
        const int64_t stored = start + byteOf(field, slot, place);
        if (padding && uint64_t(stored) >= 16) return false;
        if (padding) plan->padding[stored] |= padding;
      }
      return true;
    };
    if (!alike || !inPlace || field.channel.channels != first.channel.channels || !eachByte(*plan, field, lane, take, shift)) return {};
    lane += size;
  }
  return plan;
}

std::optional<Shuffle> planPacking(const Field& field) {
  auto plan = field.slots[0].top < 0 ? planFor(field) : std::nullopt;
  // A turn that overlapped the last would wait for its store.
  if (!plan || plan->storedBytes % 8) return {};
  const auto place = [&](int from, int stored) {
    return stored < plan->storedBytes && std::exchange(plan->bytes[stored], uint8_t(from)) == Shuffle::kNone;
  };
  const auto shift = [&](int from, const Slot&, int, int low) {
    if (!field.bits) return true;
    const uint32_t excess = 0xffffu << field.bits;
    plan->factors[from / 2] = uint16_t(1 << low);
    plan->padding[from] = uint8_t(excess), plan->padding[from + 1] = uint8_t(excess >> 8);
    return true;
  };
  return eachByte(*plan, field, 0, place, shift) ? plan : std::nullopt;
}

bool unpackTurns(const Shuffle& plan, const std::byte* stored, std::byte* samples) {
  return HWY_DYNAMIC_DISPATCH(unpackRow)(plan, reinterpret_cast<const uint8_t*>(stored), reinterpret_cast<uint8_t*>(samples));
}

bool packTurns(const Shuffle& plan, std::byte* stored, const std::byte* samples) {
  return HWY_DYNAMIC_DISPATCH(packRow)(plan, reinterpret_cast<uint8_t*>(stored), reinterpret_cast<const uint8_t*>(samples));
}

}  // namespace ps::codecs
#endif
