// Luo, Zhou, Xia and Zhu (2014): multiplicative updates on the known ratings alone, with Tikhonov terms.

#include <algorithm>
#include <cmath>

#include "data/grouping.hpp"
#include "data/parallel.hpp"
#include "linalg/products.hpp"
#include "train/non_negative.hpp"
#include "train/objectives.hpp"
#include "train/trainer.hpp"

namespace latentrec {
namespace {

// Σ w r q, which is `wanted`, and Σ w r̂ q, which is `fitted`, for one row. Returns Σ (r − r̂)².
double addTerms(const Row& row, const float* own, const Table& other, float offset, Vector& scratch,
                float* wanted, float* fitted) {
  scratch.resize(2 * static_cast<size_t>(padded(row.size)));
  float* const predictions = scratch.data();
  float* const ratings = predictions + padded(row.size);
  dotRows(predictions, other, row.indices, row.size, own);
  Lanes squares{};
  eachFour(row.size, [&](int first, auto read) {
    const Lanes given = read(row.ratings, offset) - offset;
    const Lanes predicted = read(predictions, 0);
    const Lanes weights = read(row.weights, 1);
    squares += (given - predicted) * (given - predicted);
    store(ratings + first, 0, weights * given);
    store(predictions + first, 0, weights * predicted);
  });
  addRows(wanted, other, row.indices, ratings, row.size);
  addRows(fitted, other, row.indices, predictions, row.size);
  return total(squares)[0];
}

// p ← p ⊙ (Σ w r q + shrinkage · centre) / (Σ w r̂ q + (λ n + shrinkage) p), into `updated`.
Task update(const Scorer& scorer, const Side& side, const Sparse& rows, float floor, Table& updated,
            double& squares) {
  const Table& own = side.vectors;
  const Vector centre = meanRow(own, side.counts);
  const float shrinkage = side.rule.penalty[0];
  co_await parallelSum(
      Ranges(rows, 3 * own.stride() + 32, 16 * own.stride()), squares, [&](int begin, int end) {
        Table sums(2, own.width());
        Vector scratch;
        double sum = 0;
        for (int row = begin; row < end; ++row) {
          blend(sums[0], 0, centre.data(), shrinkage, own.lanes());
          blend(sums[1], 0, own[row],
                shrinkage + side.rule.penaltyPerEntry[0] * static_cast<float>(rows.count(row)), own.lanes());
          sum += addTerms(rows[row], own[row], scorer.opposite(side).vectors, scorer.mean, scratch, sums[0],
                          sums[1]);
          updated.assign(row, rows.count(row) > 0 ? own[row] : centre.data());
          if (rows.count(row) > 0) multiplyByRatio(updated[row], sums[0], sums[1], own.width(), floor);
        }
        return sum;
      });
}

}  // namespace

Task trainRsnmf(Trainer& trainer) {
  const Summary& ratings = trainer.ratings;
  Scorer& scorer = trainer.addScorer(trainer.settings.integer("factors", 15), Rule::Kind::ridge);
  const int epochs = trainer.settings.integer("epochs", 150);
  scorer.mean = plainFloor(scorer);
  usePenalties(scorer, readPenalties(trainer.settings, ratings, {{0.035F, 0.035F, 0}, {8, 8, 0}}), false);
  const float floor =
      startNonNegative(scorer, std::max(ratings.mean - scorer.mean, 1e-3 * ratings.spread), trainer.random);
  Sparse byItem;
  co_await transpose(trainer.rated(), byItem);
  Table users = scorer.users.vectors;
  Table items = scorer.items.vectors;
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    // Both sides step from the same predictions, as in the paper.
    double squares = 0;
    co_await update(scorer, scorer.users, trainer.rated(), floor, users, squares);
    co_await update(scorer, scorer.items, byItem, floor, items, squares);
    std::swap(users, scorer.users.vectors);
    std::swap(items, scorer.items.vectors);
    co_await trainer.endEpoch(epoch, epochs, std::sqrt(squares / static_cast<double>(ratings.count)));
  }
}

}  // namespace latentrec
