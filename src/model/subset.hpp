#pragma once

#include <cstdint>
#include <vector>

#include "data/dataset.hpp"
#include "linalg/dense_matrix.hpp"

namespace latentrec {

// A stored pair of items is published only if it rests on this many people, or on `minUsers` if that is less.
constexpr int kLeastPairUsers = 3;

// values[k] becomes the old values[positions[k]], or zero for a position of -1. An empty list stays empty.
template <class Value, class Position>
void gather(std::vector<Value>& values, const std::vector<Position>& positions) {
  if (values.empty()) return;
  std::vector<Value> result(positions.size());
  for (size_t at = 0; at < positions.size(); ++at) {
    if (static_cast<size_t>(positions[at]) < values.size()) result[at] = std::move(values[positions[at]]);
  }
  values = std::move(result);
}

// Which users, items or attributes stay, and in what order.
struct Renumbering {
  // By new index, the old one.
  std::vector<int> kept;
  // The same, but -1 for one that is withheld: it stays, and what was learned about it does not.
  std::vector<int> sources;
  // By old index, the new one, or -1 if it is dropped or withheld.
  std::vector<int> targets;

  Renumbering(std::vector<int> kept, int oldCount);
  void withhold(int oldIndex);

  // Renumbers what was learned. A withheld one gets zeros. A matrix may have rows for only the first few.
  template <class Value>
  void apply(std::vector<Value>& values) const {
    gather(values, sources);
  }
  void apply(DenseMatrix& matrix) const;
};

// The part of a model that a copy of it keeps.
struct Subset {
  // Already renumbered.
  const Dataset& data;
  Renumbering users;
  Renumbering items;
  Renumbering userAttributes;
  Renumbering itemAttributes;
  // The fewest people that anything in the copy may rest on.
  int minUsers = 1;

  // Renumbers a matrix of items by items, without the pairs that rest on too few people. `people` gives how
  // many the entry at a position rests on. Returns each remaining entry's old position, for `gather`.
  std::vector<uint32_t> keepPairs(CsrMatrix& pairs, Callback<int(uint32_t position)> people) const;
};

}  // namespace latentrec
