#pragma once

#include <bit>
#include <span>
#include <vector>

#include "linalg/kernels.hpp"

namespace latentrec {

// Chooses the indices with the largest values, and of equal ones those offered first.
class Largest {
 public:
  // Each index comes once. `value` must not be negative: such floats are in the same order as their bits.
  [[gnu::always_inline]] void offer(int index, float value) {
    if (count_ + kPacketSize > std::ssize(indices_)) grow();
    indices_[count_] = index;
    bits_[count_++] = std::bit_cast<int>(value);
  }

  // At most `most` of those offered since the last call, in order of index. They last until the next call.
  std::span<const int> take(int most);

 private:
  void grow();
  void keepOnly(int most);

  // The first `count_` are offers, and there is room to pad them to whole packets.
  int count_ = 0;
  std::vector<int> indices_;
  std::vector<int> bits_;
  std::vector<int> taken_;
};

}  // namespace latentrec
