#include "linalg/largest.hpp"

#include <algorithm>
#include <cstring>

#include "linalg/kernels.hpp"

namespace latentrec {
namespace {

// Fills the last packet with a value below any other.
void pad(std::vector<int>& values) { values.resize(padded(static_cast<int>(values.size())), -1); }

// How many of the padded `values` are above `limit`.
int countAbove(const std::vector<int>& values, int limit) {
  IntPacket counts{};
  eachPacket(static_cast<int>(values.size()) / kPacketSize, [&](int packet, int) {
    IntPacket four;
    std::memcpy(&four, values.data() + kPacketSize * packet, sizeof four);
    counts -= four > limit;
  });
  return counts[0] + counts[1] + counts[2] + counts[3];
}

}  // namespace

// The threshold is found bit by bit. Unlike std::nth_element, that has no branches to mispredict, and leaves
// the indices in their order, which is often already the right one.
void Largest::keepOnly(int most) {
  const auto count = static_cast<int>(indices_.size());
  pad(bits_);
  int threshold = 0;
  for (int bit = 1 << 30, reaching = count; bit > 0 && reaching > most; bit >>= 1) {
    const int found = countAbove(bits_, (threshold | bit) - 1);
    threshold |= found >= most ? bit : 0;
    reaching = found >= most ? found : reaching;
  }
  int ties = most - countAbove(bits_, threshold);
  int kept = 0;
  for (int at = 0; at < count; ++at) {
    const int isTie = bits_[at] == threshold ? 1 : 0;
    ties -= isTie;
    indices_[kept] = indices_[at];
    kept += static_cast<int>(bits_[at] > threshold) | (isTie & static_cast<int>(ties >= 0));
  }
  indices_.resize(kept);
}

std::span<const int> Largest::take(int most) {
  if (std::ssize(indices_) > most) keepOnly(most);
  taken_ = indices_;
  const auto count = static_cast<int>(taken_.size());
  // Up to this many, counting each one's place is several times as fast as sorting.
  constexpr int kFew = 128;
  if (count <= kFew) {
    pad(indices_);
    for (int at = 0; at < count; ++at) taken_[count - 1 - countAbove(indices_, indices_[at])] = indices_[at];
  } else if (!std::ranges::is_sorted(taken_)) {
    std::ranges::sort(taken_);
  }
  indices_.clear();
  bits_.clear();
  return taken_;
}

}  // namespace latentrec
