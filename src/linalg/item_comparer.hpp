#pragma once

#include <cstdint>
#include <vector>

#include "data/csr_matrix.hpp"
#include "linalg/kernels.hpp"
#include "linalg/largest.hpp"

namespace latentrec {

// How two items are compared, from the values x and y that each of their n common users has for them.
struct PairMeasure {
  enum class Kind : uint8_t {
    // A weight of n, and the mean of x − y in the place of a rating.
    difference,
    // Where Σ x y is above zero and n at least 3, the weight (Σ x y / √(Σ x² Σ y²) × (n − 1) / (n − 1 +
    // shrinkage))².
    correlation,
    // A weight of Σ x y, and n in the place of a rating. An item is also paired with itself.
    product,
    last = product
  };

  Kind kind = Kind::difference;
  float shrinkage = 0;
  // How many pairs an item keeps: those of the largest weights above zero.
  int neighbours = 0;
};

// Compares one item at a time with all the others, at a cost in proportion to its users' rows.
class ItemComparer {
 public:
  // Of a longer row only an even sample is paired, so that no user's cost grows as the square of their rows.
  static constexpr int kLongestRow = 2048;

  ItemComparer(const PairMeasure& measure, int items) : measure_(measure), sums_(items) {}

  // Adds a user whose value for `item` is `own`. `values` has theirs for every item in the place of ratings,
  // and must last until `take`.
  void add(int item, float own, const Row& values);

  // Appends the item's pairs to `pairs` in order of index, and starts again.
  void take(int item, Entries& pairs);

 private:
  float weightOf(Packet sums) const;

  PairMeasure measure_;
  // By item: n, then Σ (x − y) for differences, and otherwise Σ x y, Σ x² and Σ y².
  std::vector<Packet> sums_;
  // The rows that were added, until they have as many entries as there are items.
  std::vector<std::span<const int>> rows_;
  size_t entries_ = 0;
  std::vector<int> touched_;
  Largest largest_;
};

}  // namespace latentrec
