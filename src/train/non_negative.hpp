#pragma once

#include <algorithm>
#include <cmath>

#include "data/random.hpp"
#include "model/scorer.hpp"

// What the two kinds of non-negative factorization share.
namespace latentrec {

// Starts every factor uniformly above zero, with products around `typical`. Returns the floor for the
// updates: a factor at zero could never grow again, and tiny ones are slow, since WebAssembly cannot flush
// denormals.
inline float startNonNegative(Scorer& scorer, double typical, Random& random) {
  const auto largest = static_cast<float>(2 * std::sqrt(typical / scorer.factors()));
  for (Side* side : {&scorer.users, &scorer.items}) {
    side->rule.isNonNegative = true;
    for (int row = 0; row < side->rows(); ++row) {
      std::generate_n(side->vectors[row], side->factors(), [&] { return largest * (1 - random.uniform()); });
    }
  }
  return 1e-9F * largest;
}

// row ← max(row ⊙ wanted / fitted, floor).
inline void multiplyByRatio(float* row, const float* wanted, const float* fitted, int width, float floor) {
  for (int lane = 0; lane < lanesFor(width); ++lane) {
    const Lanes ratio = load(wanted, lane) / greatest(load(fitted, lane), splat(1e-30F));
    store(row, lane, greatest(load(row, lane) * ratio, splat(floor)));
  }
  std::fill(row + width, row + padded(width), 0.0F);
}

}  // namespace latentrec
