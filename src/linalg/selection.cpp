#include "linalg/selection.hpp"

#include <cmath>
#include <limits>

namespace latentrec {
namespace {

constexpr float kLowest = std::numeric_limits<float>::lowest();

int countAtLeast(const Vector& values, float threshold) {
  IntPacket counts{};
  for (size_t at = 0; at < values.size(); at += kPacketSize) counts -= load(&values[at]) >= threshold;
  return counts[0] + counts[1] + counts[2] + counts[3];
}

// A threshold that `count` of the values reach and, but for ties, no more. It is found a bit at a time, on
// integers that sort as the floats do.
float thresholdFor(const Vector& values, int count) {
  constexpr uint32_t kSign = 1U << 31;
  float threshold = kLowest;
  uint32_t bits = 0;
  for (uint32_t bit = kSign; bit > 0; bit >>= 1) {
    const uint32_t tried = bits | bit;
    const auto value = std::bit_cast<float>((tried & kSign) != 0 ? tried ^ kSign : ~tried);
    const int reached = countAtLeast(values, value);
    if (reached < count) continue;
    bits = tried;
    threshold = std::max(value, kLowest);
    if (reached == count) break;
  }
  return threshold;
}

}  // namespace

const std::vector<int>& Selector::largest(const Vector& values, int count) {
  // The largest of each of some groups are values too, so what `count` of them reach rules out most others.
  const int packets = packetsFor(static_cast<int>(values.size()));
  float floor = kLowest;
  if (packets > 2 * count && count > 0) {
    kept_.assign(values.begin(), values.begin() + kPacketSize * static_cast<ptrdiff_t>(count));
    for (int first = count; first < packets; first += count) {
      for (int group = 0; group < std::min(count, packets - first); ++group)
        store(kept_.data(), group, greatest(load(kept_.data(), group), load(values.data(), first + group)));
    }
    floor = thresholdFor(kept_, count);
  }

  positions_.resize(std::max(positions_.size(), values.size()));
  size_t found = 0;
  for (int first = 0; first < kPacketSize * packets; first += kPacketSize) {
    if (!isAny(load(&values[first]) >= floor)) continue;
    for (int at = first; at < first + kPacketSize; ++at) {
      positions_[found] = at;
      found += values[at] >= floor ? 1 : 0;
    }
  }
  if (found > static_cast<size_t>(count)) {
    kept_.assign(padded(static_cast<int>(found)), -INFINITY);
    for (size_t at = 0; at < found; ++at) kept_[at] = values[positions_[at]];
    const float threshold = thresholdFor(kept_, count);
    int ties = count - countAtLeast(kept_, std::nextafter(threshold, INFINITY));
    const size_t candidates = std::exchange(found, 0);
    for (size_t at = 0; at < candidates; ++at) {
      positions_[found] = positions_[at];
      found += kept_[at] > threshold || (kept_[at] == threshold && ties-- > 0) ? 1 : 0;
    }
  }
  chosen_.assign(positions_.begin(), positions_.begin() + static_cast<ptrdiff_t>(found));
  return chosen_;
}

}  // namespace latentrec
