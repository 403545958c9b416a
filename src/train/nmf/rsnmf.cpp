// Luo, Zhou, Xia and Zhu (2014): multiplicative updates on the known ratings alone, with Tikhonov terms.

#include <algorithm>
#include <cmath>

#include "data/grouping.hpp"
#include "linalg/products.hpp"
#include "model/weights.hpp"
#include "runtime/parallel.hpp"
#include "train/factors/factor_terms.hpp"
#include "train/factors/objectives.hpp"
#include "train/nmf/non_negative.hpp"
#include "train/rating_scale.hpp"

namespace latentrec {
namespace {

// Σ w r q, which is `wanted`, and Σ w r̂ q, which is `fitted`, for one row. Returns Σ (r − r̂)².
double addTerms(const Row& row, const float* own, const DenseMatrix& other, float offset, float heavyWeight,
                Vector& scratch, float* wanted, float* fitted) {
  scratch.resize(2 * static_cast<size_t>(padded(row.size)));
  float* const predictions = scratch.data();
  float* const ratings = predictions + padded(row.size);
  dotRows(predictions, other, row.indices, row.size, own);
  Packet squares{};
  eachFour(row.size, [&](int first, auto read) {
    const Packet given = read(row.ratings, offset) - offset;
    const Packet predicted = read(predictions, 0);
    const Packet weights = softened(read(row.weights, 1), heavyWeight);
    squares += (given - predicted) * (given - predicted);
    store(ratings + first, 0, weights * given);
    store(predictions + first, 0, weights * predicted);
  });
  addRows(wanted, other, row.indices, ratings, row.size);
  addRows(fitted, other, row.indices, predictions, row.size);
  return total(squares)[0];
}

// p ← p ⊙ (Σ w r q + shrinkage · centre) / (Σ w r̂ q + (λ n + shrinkage) p).
Task update(const FactorTerm& term, Side& side, const CsrMatrix& rows, float floor, double& squares) {
  DenseMatrix& own = side.vectors;
  const Vector centre = meanRow(own, side.counts);
  const auto& rule = side.ruleAs<RidgeRule>();
  const Penalty& penalty = rule.penalty;
  const float shrinkage = penalty.perRow[0];
  co_await parallelSum(Ranges(rows.starts, 3 * own.stride() + 32, 16 * own.stride()), squares,
                       [&](int begin, int end) {
                         DenseMatrix sums(2, own.width());
                         Vector scratch;
                         double sum = 0;
                         for (int row = begin; row < end; ++row) {
                           axpby(sums[0], 0, centre.data(), shrinkage, own.packets());
                           axpby(sums[1], 0, own[row], penalty.of(0, rows.count(row)), own.packets());
                           sum += addTerms(rows[row], own[row], term.opposite(side).vectors, term.mean,
                                           rule.heavyWeight, scratch, sums[0], sums[1]);
                           if (rows.count(row) == 0) {
                             own.assign(row, centre.data());
                           } else {
                             multiplyByRatio(own[row], sums[0], sums[1], own.width(), floor);
                           }
                         }
                         return sum;
                       });
}

struct RsnmfOptions {
  int factors;
  int epochs;
  Penalties penalties;
};

RsnmfOptions resolve(Trainer& trainer) {
  constexpr Penalties kDefaults{{0.035F, 0.035F, 0}, {8, 8, 0}};
  Options& options = trainer.options;
  return {options.resolveInteger("factors", 15), options.resolveInteger("epochs", 150),
          resolvePenalties(options, trainer.ratings, kDefaults)};
}

}  // namespace

Task trainRsnmf(Trainer& trainer) {
  const RatingStatistics& ratings = trainer.ratings;
  const auto [factors, epochs, penalties] = resolve(trainer);
  FactorTerm& term = addRatingFactors(trainer, factors);
  term.mean = ratingOffset(ratings) != 0 ? ratingOffset(ratings) : plainFloor(trainer.scale());
  usePenalties(term, penalties, false);
  for (Side* side : {&term.users, &term.items}) side->ruleAs<RidgeRule>().isNonNegative = true;
  const float floor =
      startNonNegative(term, std::max(ratings.mean - term.mean, 1e-3 * ratings.spread), trainer.random);
  CsrMatrix byItem;
  co_await transpose(trainer.rated(), byItem);
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    // If both sides stepped from the same predictions, each would correct the whole error in scale, and the
    // predictions would swing about the ratings for ever.
    double squares = 0;
    co_await update(term, term.items, byItem, floor, squares);
    co_await update(term, term.users, trainer.rated(), floor, squares);
    co_await trainer.endEpoch(epoch, epochs, std::sqrt(squares / static_cast<double>(ratings.count)));
  }
}

}  // namespace latentrec
