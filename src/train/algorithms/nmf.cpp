// Lee and Seung (1999 and 2001): multiplicative updates on the whole table, blanks as zero.

#include <algorithm>
#include <cmath>

#include "data/grouping.hpp"
#include "data/parallel.hpp"
#include "linalg/products.hpp"
#include "train/non_negative.hpp"
#include "train/objectives.hpp"
#include "train/strengths.hpp"

namespace latentrec {
namespace {

// own ← own ⊙ (values · other) / (own · otherᵀ other). `change` is what the squared error was, less
// ‖values‖².
Task update(Table& own, const Sparse& values, const Table& other, float floor, double& change) {
  Matrix products;
  co_await crossProducts(other, other, products);
  const Table gram = toTable(products);
  const int lanes = own.lanes();
  Table wanted;
  co_await multiply(values, values.ratings.data(), other, wanted);
  co_await parallelSum(
      Ranges(own.rows(), own.stride() * (own.width() + 16)), change, [&](int begin, int end) {
        Vector fitted(own.stride());

        double sum = 0;
        for (int row = begin; row < end; ++row) {
          std::fill(fitted.begin(), fitted.end(), 0.0F);
          addRows(fitted.data(), gram, nullptr, own[row], own.width());
          sum += dot(own[row], fitted.data(), lanes) - 2.0 * dot(own[row], wanted[row], lanes);
          multiplyByRatio(own[row], wanted[row], fitted.data(), own.width(), floor);
        }
        return sum;
      });
}

}  // namespace

Task trainNmf(Trainer& trainer) {
  Scorer& scorer =
      trainer.addScorer(trainer.settings.integer("factors", supportedFactors(trainer)), Rule::Kind::whole);
  const int epochs = trainer.settings.integer("epochs", 100);
  scorer.strength = ratingsAsGiven(trainer, true);
  Sparse byUser;
  Sparse byItem;
  double energy = 0;
  co_await weigh(trainer.interactions(), scorer.strength, byUser, energy);
  co_await transpose(byUser, byItem);
  const double typical = energy > 0 ? std::sqrt(energy / trainer.users() / trainer.items()) : 1;
  const float floor = startNonNegative(scorer, typical, trainer.random);
  // Far too small to change a fit, but it keeps one finite against factors that have all sunk to the floor.
  const float penalty = 1e12F * floor * floor;
  usePenalties(scorer, {{}, {penalty, penalty, 0}}, false);
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    double change = 0;
    co_await update(scorer.items.vectors, byItem, scorer.users.vectors, floor, change);
    co_await update(scorer.users.vectors, byUser, scorer.items.vectors, floor, change);
    co_await trainer.endEpoch(epoch, epochs, energy > 0 ? std::max(1 + change / energy, 0.0) : 0);
  }
}

}  // namespace latentrec
