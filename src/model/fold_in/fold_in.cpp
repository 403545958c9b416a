#include "model/fold_in/fold_in.hpp"

#include "linalg/products.hpp"
#include "model/terms/factors.hpp"

namespace latentrec {

FoldIn::FoldIn(const FactorTerm& term, const Side& own)
    : term_(term), other_(term.opposite(own)), isUser_(&own == &term.users), factors_(term.factors()) {}

const Folded& FoldIn::solve(const Row& row, const Row& attributes, int stored) {
  setZeros(result_.solution, padded(factors_ + 1));
  setZeros(targets_, padded(row.size));
  fit(row, attributes, stored);
  return result_;
}

void FoldIn::project(const Row& row, const Vector& gain) {
  addRows(result_.solution.data(), other_.vectors, row.indices, targets_.data(), row.size);
  multiplyBy(gain, result_.solution);
}

void FoldIn::multiplyBy(const Vector& gain, Vector& vector) const {
  for (int factor = 0; factor < factors_; ++factor) vector[factor] *= gain[factor];
}

// The score against row t is t · M Σ target · z, so entry z adds target · (M t) · z.
Vector FoldIn::contributions(const Row& row, int target) const {
  Vector direction;
  other_.read(target, direction);
  direction[factors_] = 0;
  applyOperator(direction);
  Vector result(row.size);
  for (int at = 0; at < row.size; ++at) {
    const float* const vector = other_.vectors[row.indices[at]];
    result[at] =
        targets_[at] * (direction[factors_] + dot(direction.data(), vector, other_.vectors.packets()));
  }
  return result;
}

}  // namespace latentrec
