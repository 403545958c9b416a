#include "model/fold_in/least_squares.hpp"

#include "model/terms/factors.hpp"

namespace latentrec {

void Penalty::archive(Archive& archive, const RuleShape& shape) {
  archive.floats("penaltyPerRow", perRow, shape.rowSize());
  archive.floats("penaltyPerEntry", perEntry, shape.rowSize());
}

void WholeRowRule::archive(Archive& archive, const RuleShape& shape) {
  penalty.archive(archive, shape);
  archive.matrix("gram", gram, shape.factors, shape.factors);
  archive.floats("centre", centre, shape.rowSize());
}

void WholeRowFoldIn::fit(const Row& row, const Row& /*attributes*/, int /*stored*/) {
  if (row.size == 0) {
    result_.solution = rule_.centre;
    return;
  }
  setZeros(weights_, targets_.size());
  term_.strength.apply(row, targets_.data());
  solveEquations(row);
}

void WholeRowFoldIn::setEquations(const Row& row) {
  equations_.reset(rule_.gram);
  equations_.add(other_.vectors, row.indices, weights_.data(), targets_.data(), row.size);
  for (int factor = 0; factor < factors_; ++factor)
    equations_.addPenalty(factor, rule_.penalty.of(factor, row.size), 0);
}

void WholeRowFoldIn::applyOperator(Vector& direction) const { equations_.applyInverse(direction.data()); }

}  // namespace latentrec
