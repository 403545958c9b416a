#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "serve/top_k.hpp"

namespace latentrec {

// How long a list is, and which users or items may be in it.
struct Selection {
  int count = 0;
  std::vector<int> exclude;
  std::optional<std::vector<int>> only;

  // A flag for each index below `size`: 1 if it may not be listed.
  std::vector<uint8_t> blocked(int size) const;
  // The indices below `size` that may be listed, in order.
  std::vector<int> candidates(int size) const;
};

// Lists laid end to end, each best first.
struct Lists {
  std::vector<int> sizes;
  std::vector<int> indices;
  std::vector<float> scores;
  // Empty unless predicted ratings were asked for.
  std::vector<double> ratings;

  void add(const std::vector<Scored>& list);
};

}  // namespace latentrec
