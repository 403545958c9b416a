#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace latentrec {

// Keys, each with the position of what it belongs to, which breaks ties. Sorting these is a stable argsort.
using SortKeys = std::vector<std::pair<double, int>>;

inline void sortKeys(SortKeys& keys) {
  std::sort(
      keys.begin(), keys.end(), [](const auto& a, const auto& b) __attribute__((always_inline)) {
        return a.first < b.first || (a.first == b.first && a.second < b.second);
      });
}

}  // namespace latentrec
