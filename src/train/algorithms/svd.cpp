// Sarwar, Karypis, Konstan and Riedl (2000 and 2002), and with blanks as zero, PureSVD (Cremonesi, Koren and
// Turrin, 2010).

#include "linalg/svd.hpp"

#include <algorithm>
#include <cmath>

#include "data/grouping.hpp"
#include "data/parallel.hpp"
#include "train/alternating.hpp"
#include "train/strengths.hpp"

namespace latentrec {
namespace {

// The filled table is (rating − item's mean) where rated, plus item's mean − user's mean everywhere.
// Both means are kept relative to the global one. Returns the table's squared norm in `energy`.
Task fillWithMeans(Trainer& trainer, Operator& matrix, double& energy) {
  const auto mean = static_cast<float>(trainer.ratings.mean);
  matrix.byRow = trainer.rated();
  co_await transpose(matrix.byRow, matrix.byColumn);
  matrix.rowTerms = Table(trainer.users(), 2);
  matrix.columnTerms = Table(trainer.items(), 2);

  co_await parallelFor(Ranges(matrix.byColumn, 16, 0), [&](int begin, int end) {
    for (int item = begin; item < end; ++item) {
      const Row column = matrix.byColumn[item];
      const float own = meanRating(column, mean);
      for (float& rating :
           std::span(matrix.byColumn.ratings).subspan(matrix.byColumn.starts[item], column.size))
        rating -= own;
      matrix.columnTerms[item][0] = own - mean;
      matrix.columnTerms[item][1] = 1;
    }
  });
  double itemSum = 0;
  double itemSquares = 0;
  for (int item = 0; item < trainer.items(); ++item) {
    const double offset = matrix.columnTerms[item][0];
    itemSum += offset;
    itemSquares += offset * offset;
  }
  co_await parallelSum(Ranges(matrix.byRow, 16, 0), energy, [&](int begin, int end) {
    const float* const itemTerms = matrix.columnTerms[0];
    double sum = 0;
    for (int user = begin; user < end; ++user) {
      const Row row = matrix.byRow[user];
      float* const values = matrix.byRow.ratings.data() + matrix.byRow.starts[user];
      matrix.rowTerms[user][0] = 1;
      const double offset = matrix.rowTerms[user][1] = mean - meanRating(row, mean);
      sum += itemSquares + 2 * offset * itemSum + offset * offset * trainer.items();
      for (int at = 0; at < row.size; ++at) {
        const float itemOffset = itemTerms[kLaneWidth * row.indices[at]];
        const double value = values[at] -= mean + itemOffset;
        sum += value * (value + 2 * (itemOffset + offset));
      }
    }
    return sum;
  });
}

// The blanks of a new row are the other side's `terms`: column `ones` of them is all ones, and the other
// holds offsets from the global mean. `sign` is that of the new row's own mean in its filled values.
Task foldInBlanks(Scorer& scorer, Side& side, const Table& terms, int ones, float sign) {
  Matrix sums;
  co_await crossProducts(terms, scorer.opposite(side).vectors, sums);
  for (int factor = 0; factor < scorer.factors(); ++factor) {
    const double slope = side.rule.gain[factor] * sign * sums(ones, factor);
    side.rule.slope[factor] = static_cast<float>(slope);
    side.rule.centre[factor] =
        static_cast<float>(side.rule.gain[factor] * sums(1 - ones, factor) - scorer.mean * slope);
  }
}

}  // namespace

Task trainSvd(Trainer& trainer) {
  Settings& settings = trainer.settings;
  const Summary& ratings = trainer.ratings;
  const bool fills = settings.is("fill", "mean") && ratings.count > 0;
  const int rank = settings.integer("factors", supportedFactors(trainer));
  const int passes = settings.integer("epochs", fills ? 6 : 3);

  Operator matrix;
  Strength strength;
  double energy = 0;
  if (fills) {
    co_await fillWithMeans(trainer, matrix, energy);
  } else {
    strength = ratingsAsGiven(trainer, false);
    co_await weigh(trainer.interactions(), strength, matrix.byRow, energy);
    co_await transpose(matrix.byRow, matrix.byColumn);
  }
  const auto unexplained = [&](double captured) {
    return energy > 0 ? std::max(1 - captured / energy, 0.0) : 0;
  };
  TruncatedSvd svd;
  co_await truncatedSvd(matrix, rank, passes, trainer.random, svd, [&](int pass, double captured) {
    return trainer.report(pass / (passes + 1.0), pass, unexplained(captured));
  });

  Scorer& scorer =
      trainer.addScorer(std::move(svd.vectors), fills ? Rule::Kind::filled : Rule::Kind::projection);

  scorer.singularValues = svd.values;
  scorer.strength = strength;
  co_await matrix.apply(false, scorer.items.vectors, scorer.users.vectors);
  double captured = 0;
  for (int factor = 0; factor < scorer.factors(); ++factor) {
    const double square = static_cast<double>(svd.values[factor]) * svd.values[factor];
    scorer.users.rule.gain[factor] = 1;
    scorer.items.rule.gain[factor] = static_cast<float>(1 / square);
    captured += square;
  }
  if (fills) {
    scorer.mean = static_cast<float>(ratings.mean);
    for (int user = 0; user < trainer.users(); ++user) scorer.users.biases[user] = -matrix.rowTerms[user][1];
    for (int item = 0; item < trainer.items(); ++item)
      scorer.items.constants[item] = scorer.mean + matrix.columnTerms[item][0];
    co_await foldInBlanks(scorer, scorer.users, matrix.columnTerms, 1, -1);
    co_await foldInBlanks(scorer, scorer.items, matrix.rowTerms, 0, 1);
  }
  co_await trainer.endEpoch(passes, passes, unexplained(captured));
}

}  // namespace latentrec
