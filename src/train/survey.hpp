#pragma once

#include <vector>

#include "data/sparse.hpp"

namespace latentrec {

// What there is to check in rows that were copied as they came, with small whole ids in the place of indices.
struct Survey {
  // The distinct ids in order. Empty if one is out of range, or if the columns differ in length.
  std::vector<int> userIds;
  std::vector<int> itemIds;
  // A column's least and greatest values: NaN if any is, and nothing for an absent column.
  std::vector<float> ratings;
  std::vector<float> weights;
};

Survey survey(const Rows& rows, int idLimit);

}  // namespace latentrec
