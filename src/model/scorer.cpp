#include "model/scorer.hpp"

#include <algorithm>

namespace latentrec {

Side::Side(int rows, int factors) : vectors(0, factors) {
  resize(rows);
  for (Vector* vector :
       {&rule.penalty, &rule.penaltyPerEntry, &rule.centre, &rule.slope, &rule.gain, &rule.padding}) {
    vector->resize(padded(factors + 1));
  }
}

Side::Side(const Side&) = default;
Side::Side(Side&&) noexcept = default;
Side& Side::operator=(const Side&) = default;
Side& Side::operator=(Side&&) noexcept = default;
Side::~Side() = default;

void Side::resize(int rows) {
  vectors.resize(rows);
  biases.resize(rows);
  counts.resize(rows);
  footprints.resize(rows);
  constants.resize(rows);
}

void Side::read(int row, Vector& values) const {
  values.assign(padded(factors() + 1), 0);
  std::copy_n(vectors[row], factors(), values.data());
  values[factors()] = biases[row];
}

void Side::write(int row, const Vector& values) {
  vectors.assign(row, values.data());
  biases[row] = values[factors()];
}

void Scorer::resize(int userCount, int itemCount) {
  users.resize(userCount);
  items.resize(itemCount);
  calendar.binBiases.resize(itemCount);
  if (calendar.isUsed()) timeTerms.resize(userCount);
}

}  // namespace latentrec
