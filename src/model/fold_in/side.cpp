#include "model/fold_in/side.hpp"

#include <algorithm>

namespace latentrec {
namespace {

// Makes `rule` the one that the archive holds, and returns whether it holds any.
template <class... Rules>
bool findRule(const Archive& archive, std::variant<Rules...>& rule) {
  return ((archive.hasGroup(Rules::kName) && (rule.template emplace<Rules>(), true)) || ...);
}

}  // namespace

void Side::resize(int rows) {
  vectors.resize(rows);
  biases.resize(rows);
  counts.resize(rows);
  isImported.resize(rows);
  implicitFactors.resize(rows);
  scales.resize(rows);
  meanRatings.resize(rows);
}

void Side::read(int row, Vector& values) const {
  setZeros(values, padded(factors() + 1));
  std::copy_n(vectors[row], factors(), values.data());
  values[factors()] = biases[row];
}

void Side::write(int row, const Vector& values) {
  vectors.assign(row, values.data());
  biases[row] = values[factors()];
}

void Side::write(int row, const Folded& folded) {
  write(row, folded.solution);
  scales[row] = folded.scale;
  meanRatings[row] = folded.meanRating;
}

void Side::clear(int row) {
  vectors.clear(row);
  implicitFactors.clear(row);
  biases[row] = scales[row] = meanRatings[row] = 0;
  counts[row] = isImported[row] = 0;
}

void Side::archive(Archive& archive, int rows, RuleShape shape, bool withRows) {
  if (withRows) {
    archive.largeMatrix("vectors", vectors, rows, shape.factors);
    if (shape.factors == Archive::kAnySize) shape.factors = factors();
    if (archive.isLoading() && rows == 0) vectors = DenseMatrix(0, shape.factors);
    archive.require(factors() == shape.factors, "vectors");
    archive.floats("biases", biases, rows);
    archive.integers("counts", counts, rows);
    archive.integers("isImported", isImported, rows, 1);
    archive.largeMatrix("implicitFactors", implicitFactors, rows, shape.factors + 1);
    archive.floats("scales", scales, rows);
    archive.floats("meanRatings", meanRatings, rows);
  }
  archive.require(!archive.isLoading() || findRule(archive, rule), "rule");
  std::visit(
      [&](auto& known) {
        const Archive::Group group(archive, known.kName);
        // Every other array of a rule may be left out for being zero.
        bool isUsed = true;
        archive.number("isUsed", isUsed);
        known.archive(archive, shape);
      },
      rule);
}

}  // namespace latentrec
