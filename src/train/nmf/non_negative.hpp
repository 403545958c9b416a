#pragma once

#include <algorithm>
#include <cmath>

#include "model/terms/factors.hpp"
#include "runtime/random.hpp"

// What the two kinds of non-negative factorization share.
namespace latentrec {

// Starts every factor uniformly above zero, with products around `typical`. Returns the floor for the
// updates: a factor at zero could never grow again, and tiny ones are slow, since WebAssembly cannot flush
// denormals.
inline float startNonNegative(FactorTerm& term, double typical, Random& random) {
  const auto largest = static_cast<float>(2 * std::sqrt(typical / term.factors()));
  for (Side* side : {&term.users, &term.items}) {
    for (int row = 0; row < side->rows(); ++row) {
      std::generate_n(side->vectors[row], side->factors(), [&] { return largest * (1 - random.uniform()); });
    }
  }
  return 1e-9F * largest;
}

// row ← max(row ⊙ wanted / fitted, floor).
inline void multiplyByRatio(float* row, const float* wanted, const float* fitted, int width, float floor) {
  for (int packet = 0; packet < packetsFor(width); ++packet) {
    const Packet ratio = load(wanted, packet) / greatest(load(fitted, packet), splat(1e-30F));
    store(row, packet, greatest(load(row, packet) * ratio, splat(floor)));
  }
  std::fill(row + width, row + padded(width), 0.0F);
}

}  // namespace latentrec
