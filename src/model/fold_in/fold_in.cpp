#include "model/fold_in/fold_in.hpp"

#include "linalg/products.hpp"
#include "model/terms/factors.hpp"

namespace latentrec {

FoldIn::FoldIn(const FactorTerm& term, const Side& own)
    : term_(term), other_(term.opposite(own)), isUser_(&own == &term.users), factors_(term.factors()) {}

// Leaves out the dislikes, and the entries of negligible weight.
Row FoldIn::withoutIgnored(const Row& row) {
  kept_.reset();
  const float highestDislike = term_.strength.highestDislike;
  if (row.weights == nullptr && highestDislike == Strength().highestDislike) return row;
  float lightest = 0;
  for (int at = 0; at < row.size; ++at)
    lightest = std::max(lightest, term_.negligibleWeight * row.weight(at));
  const auto isIgnored = [&](int at) {
    return row.rating(at) <= highestDislike || row.weight(at) < lightest;
  };
  for (int at = 0; at < row.size && !kept_; ++at) {
    if (isIgnored(at)) kept_.emplace();
  }
  for (int at = 0; at < row.size && kept_; ++at) {
    if (!isIgnored(at)) kept_->push(row[at]);
  }
  return kept_ ? kept_->view() : row;
}

const Folded& FoldIn::solve(const Row& given, const Row& attributes, int stored) {
  given_ = given;
  const Row row = withoutIgnored(given);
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

Vector FoldIn::contributions(const Row& row, int target) const {
  if (!kept_) return contributionsOfFit(row, target);
  const Vector ofKept = contributionsOfFit(kept_->view(), target);
  Vector result(row.size);
  for (size_t at = 0; at < ofKept.size(); ++at)
    result[countBelow(row.touched(), kept_->indices[at])] = ofKept[at];
  return result;
}

// The score against row t is t · M Σ target · z, so entry z adds target · (M t) · z.
Vector FoldIn::contributionsOfFit(const Row& row, int target) const {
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
