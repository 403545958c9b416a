// Sarwar, Karypis, Konstan and Riedl (2000 and 2002), and with blanks as zero, PureSVD (Cremonesi, Koren and
// Turrin, 2010).

#include "linalg/svd.hpp"

#include <algorithm>
#include <cmath>

#include "data/grouping.hpp"
#include "runtime/parallel.hpp"
#include "train/factors/dislikes.hpp"
#include "train/factors/factor_terms.hpp"
#include "train/preferences.hpp"

namespace latentrec {
namespace {

// The filled table is (rating − item's mean) where rated, plus item's mean − user's mean everywhere.
// Both means are kept relative to the global one. Returns the table's squared norm in `energy`.
Task fillWithMeans(Trainer& trainer, Operator& matrix, double& energy) {
  const auto mean = static_cast<float>(trainer.ratings.mean);
  matrix.byRow = trainer.rated();
  co_await transpose(matrix.byRow, matrix.byColumn);
  matrix.rowTerms = DenseMatrix(trainer.users(), 2);
  matrix.columnTerms = DenseMatrix(trainer.items(), 2);

  co_await parallelFor(Ranges(matrix.byColumn.starts, 16, 0), [&](int begin, int end) {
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
  co_await parallelSum(Ranges(matrix.byRow.starts, 16, 0), energy, [&](int begin, int end) {
    const float* const itemTerms = matrix.columnTerms[0];
    double sum = 0;
    for (int user = begin; user < end; ++user) {
      const Row row = matrix.byRow[user];
      float* const values = matrix.byRow.ratings.data() + matrix.byRow.starts[user];
      matrix.rowTerms[user][0] = 1;
      const double offset = matrix.rowTerms[user][1] = mean - meanRating(row, mean);
      sum += itemSquares + 2 * offset * itemSum + offset * offset * trainer.items();
      for (int at = 0; at < row.size; ++at) {
        const float itemOffset = itemTerms[kPacketSize * row.indices[at]];
        const double value = values[at] -= mean + itemOffset;
        sum += value * (value + 2 * (itemOffset + offset));
      }
    }
    return sum;
  });
}

// The blanks of a new row are the other side's `terms`: column `ones` of them is all ones, and the other
// holds offsets from the global mean. `sign` is that of the new row's own mean in its filled values.
Task foldInBlanks(FactorTerm& term, Side& side, const DenseMatrix& terms, int ones, float sign) {
  Eigen::MatrixXd sums;
  co_await crossProducts(terms, term.opposite(side).vectors, sums);
  auto& rule = side.ruleAs<FilledRule>();
  for (int factor = 0; factor < term.factors(); ++factor) {
    const double perMean = rule.gain[factor] * sign * sums(ones, factor);
    rule.blanksPerMean[factor] = static_cast<float>(perMean);
    rule.blanks[factor] =
        static_cast<float>(rule.gain[factor] * sums(1 - ones, factor) - term.mean * perMean);
  }
}

// A new user's row a becomes a V, and a new item's column becomes aᵀ U S⁻¹, which is aᵀ (U S) S⁻².
template <class Rule>
void setGains(FactorTerm& term, const Vector& singularValues) {
  for (int factor = 0; factor < term.factors(); ++factor) {
    term.users.ruleAs<Rule>().gain[factor] = 1;
    term.items.ruleAs<Rule>().gain[factor] =
        static_cast<float>(1 / (static_cast<double>(singularValues[factor]) * singularValues[factor]));
  }
}

struct SvdOptions {
  bool fills;
  int factors;
  int passes;
};

SvdOptions resolve(Trainer& trainer) {
  Options& options = trainer.options;
  const bool fills = options.is("fill", "mean") && trainer.ratings.count > 0;
  return {fills, options.resolveInteger("factors", supportedFactors(trainer)),
          options.resolveInteger("epochs", fills ? 6 : 3)};
}

}  // namespace

Task trainSvd(Trainer& trainer) {
  const SvdOptions options = resolve(trainer);
  const bool fills = options.fills;
  const int passes = options.passes;

  Operator matrix;
  Strength strength;
  Likes likes;
  double energy = 0;
  if (fills) {
    co_await fillWithMeans(trainer, matrix, energy);
  } else {
    const RatingScale scale = readRatingScale(trainer);
    strength = ratingsAsGiven(trainer, scale, false);
    co_await likes.select(trainer, scale, true);
    co_await weigh(likes.matrix(), strength, matrix.byRow, energy);
    co_await transpose(matrix.byRow, matrix.byColumn);
  }
  const auto unexplained = [&](double captured) {
    return energy > 0 ? std::max(1 - captured / energy, 0.0) : 0;
  };
  TruncatedSvd svd;
  co_await truncatedSvd(matrix, options.factors, passes, trainer.random, svd, [&](int pass, double captured) {
    return trainer.report(pass / (passes + 1.0), pass, unexplained(captured));
  });

  const int factors = svd.vectors.width();
  FactorTerm& term = fills ? addRatingFactors(trainer, std::move(svd.vectors), FilledRule(factors))
                           : addRankingFactors(trainer, std::move(svd.vectors), ProjectionRule(factors));
  trainer.model.singularValues = svd.values;
  term.strength = strength;
  if (!fills) likes.applyTo(term);
  co_await matrix.apply(false, term.items.vectors, term.users.vectors);
  (fills ? setGains<FilledRule> : setGains<ProjectionRule>)(term, svd.values);
  if (fills) {
    term.mean = static_cast<float>(trainer.ratings.mean);
    for (int user = 0; user < trainer.users(); ++user) term.users.biases[user] = -matrix.rowTerms[user][1];
    for (int item = 0; item < trainer.items(); ++item)
      term.items.meanRatings[item] = term.mean + matrix.columnTerms[item][0];
    co_await foldInBlanks(term, term.users, matrix.columnTerms, 1, -1);
    co_await foldInBlanks(term, term.items, matrix.rowTerms, 0, 1);
  }
  co_await trainer.endEpoch(passes, passes, unexplained(svd.energy()));
}

}  // namespace latentrec
