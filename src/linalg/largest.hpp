#pragma once

#include <bit>
#include <span>
#include <vector>

namespace latentrec {

// Chooses the indices with the largest values, and of equal ones those offered first.
class Largest {
 public:
  // Each index comes once. `value` must not be negative: such floats are in the same order as their bits.
  void offer(int index, float value) {
    indices_.push_back(index);
    bits_.push_back(std::bit_cast<int>(value));
  }

  // At most `most` of those offered since the last call, in order of index. They last until the next call.
  std::span<const int> take(int most);

 private:
  void keepOnly(int most);

  std::vector<int> indices_;
  std::vector<int> bits_;
  std::vector<int> taken_;
};

}  // namespace latentrec
