#include "model/subset.hpp"

#include <algorithm>
#include <utility>

#include "data/sort_keys.hpp"

namespace latentrec {

Renumbering::Renumbering(std::vector<int> kept, int oldCount)
    : kept(std::move(kept)), sources(this->kept), targets(oldCount, -1) {
  for (int index = 0; index < std::ssize(sources); ++index) targets[sources[index]] = index;
}

void Renumbering::withhold(int oldIndex) {
  if (targets[oldIndex] >= 0) sources[std::exchange(targets[oldIndex], -1)] = -1;
}

void Renumbering::apply(DenseMatrix& matrix) const {
  const auto rows = std::ranges::count_if(kept, [&](int old) { return old < matrix.rows(); });
  DenseMatrix result(static_cast<int>(rows), matrix.width());
  for (int row = 0; row < rows; ++row) {
    if (sources[row] >= 0) result.assign(row, matrix[sources[row]]);
  }
  matrix = std::move(result);
}

std::vector<uint32_t> Subset::keepPairs(CsrMatrix& pairs, Callback<int(uint32_t)> people) const {
  std::vector<uint32_t> positions;
  std::vector<uint32_t> starts{0};
  const auto targetAt = [&](uint32_t position) { return items.targets[pairs.indices[position]]; };
  for (const int source : items.sources) {
    SortKeys kept;
    const bool hasRow = source >= 0 && source < pairs.rows();
    for (uint32_t at = hasRow ? pairs.starts[source] : 0; hasRow && at < pairs.starts[source + 1]; ++at) {
      if (targetAt(at) >= 0 && (minUsers == 1 || people(at) >= std::min(minUsers, kLeastPairUsers)))
        kept.emplace_back(targetAt(at), at);
    }
    sortKeys(kept);
    for (const auto& [target, at] : kept) positions.push_back(at);
    starts.push_back(positions.size());
  }
  gather(pairs.indices, positions);
  gather(pairs.ratings, positions);
  gather(pairs.weights, positions);
  gather(pairs.times, positions);
  for (int& index : pairs.indices) index = items.targets[index];
  pairs.starts = std::move(starts);
  pairs.columns = data.items;
  return positions;
}

}  // namespace latentrec
