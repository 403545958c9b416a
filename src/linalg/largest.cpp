#include "linalg/largest.hpp"

#include <algorithm>
#include <cstring>

namespace latentrec {
namespace {

// Fills the last packet with a value below any other.
std::span<const int> pad(std::vector<int>& values, int count) {
  for (; count % kPacketSize != 0; ++count) values[count] = -1;
  return std::span(values).first(count);
}

// How many of the padded `values` are above `limit`.
int countAbove(std::span<const int> values, int limit) {
  IntPacket counts{};
  eachPacket(static_cast<int>(values.size()) / kPacketSize, [&](int packet, int) {
    IntPacket four;
    std::memcpy(&four, values.data() + kPacketSize * packet, sizeof four);
    counts -= four > limit;
  });
  return counts[0] + counts[1] + counts[2] + counts[3];
}

}  // namespace

void Largest::grow() {
  indices_.resize(2 * indices_.size() + kPacketSize);
  bits_.resize(indices_.size());
}

// The threshold is found bit by bit. Unlike std::nth_element, that has no branches to mispredict, and leaves
// the indices in their order, which is often already the right one.
void Largest::keepOnly(int most) {
  const int count = count_;
  const auto bits = pad(bits_, count);
  int threshold = 0;
  for (int bit = 1 << 30, reaching = count; bit > 0 && reaching > most; bit >>= 1) {
    const int found = countAbove(bits, (threshold | bit) - 1);
    threshold |= found >= most ? bit : 0;
    reaching = found >= most ? found : reaching;
  }
  int ties = most - countAbove(bits, threshold);
  int kept = 0;
  for (int at = 0; at < count; ++at) {
    const int isTie = bits_[at] == threshold ? 1 : 0;
    ties -= isTie;
    indices_[kept] = indices_[at];
    kept += static_cast<int>(bits_[at] > threshold) | (isTie & static_cast<int>(ties >= 0));
  }
  count_ = kept;
}

std::span<const int> Largest::take(int most) {
  if (count_ > most) keepOnly(most);
  const int count = std::exchange(count_, 0);
  taken_.assign(indices_.begin(), indices_.begin() + count);
  // Up to this many, counting each one's place is several times as fast as sorting.
  constexpr int kFew = 128;
  if (count <= kFew) {
    const auto indices = pad(indices_, count);
    for (int at = 0; at < count; ++at) taken_[count - 1 - countAbove(indices, indices[at])] = indices[at];
  } else if (!std::ranges::is_sorted(taken_)) {
    std::ranges::sort(taken_);
  }

  return taken_;
}

}  // namespace latentrec
