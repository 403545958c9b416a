#pragma once

#include <vector>

#include "linalg/dense_matrix.hpp"

namespace latentrec {

// Finds the largest few of many values, with vector comparisons and hardly a branch to mispredict.
class Selector {
 public:
  // The positions of the `count` largest values above −∞, in order. Of equal values, the first are taken.
  // `values` must be padded to whole packets with −∞. The result lasts until the next call.
  const std::vector<int>& largest(const Vector& values, int count);

 private:
  Vector kept_;
  std::vector<int> positions_;
  std::vector<int> chosen_;
};

}  // namespace latentrec
