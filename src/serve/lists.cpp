#include "serve/lists.hpp"

#include "linalg/dense_matrix.hpp"

namespace latentrec {

std::vector<uint8_t> Selection::blocked(int size) const {
  std::vector<uint8_t> flags;
  setZeros(flags, size);
  if (only) {
    std::ranges::fill(flags, 1);
    for (const int index : *only) flags[index] = 0;
  }
  for (const int index : exclude) flags[index] = 1;
  return flags;
}

std::vector<int> Selection::candidates(int size) const {
  const std::vector<uint8_t> flags = blocked(size);
  std::vector<int> indices;
  setZeros(indices, size);
  size_t found = 0;
  for (int index = 0; index < size; ++index) {
    indices[found] = index;
    found += 1 - flags[index];
  }
  indices.resize(found);
  return indices;
}

void Lists::add(const std::vector<Scored>& list) {
  sizes.push_back(static_cast<int>(list.size()));
  for (const Scored& scored : list) {
    indices.push_back(scored.index);
    scores.push_back(scored.score);
  }
}

}  // namespace latentrec
