// Lee and Seung (1999 and 2001): multiplicative updates on the whole table, blanks as zero.

#include <algorithm>
#include <cmath>

#include "data/grouping.hpp"
#include "linalg/gram.hpp"
#include "runtime/parallel.hpp"
#include "train/factors/dislikes.hpp"
#include "train/factors/factor_terms.hpp"
#include "train/factors/objectives.hpp"
#include "train/nmf/non_negative.hpp"
#include "train/preferences.hpp"

namespace latentrec {
namespace {

// own ← own ⊙ (values · other) / (own · otherᵀ other). `change` is what the squared error was, less
// ‖values‖².
Task update(DenseMatrix& own, const CsrMatrix& values, const DenseMatrix& other, float floor,
            double& change) {
  Eigen::MatrixXd products;
  co_await crossProducts(other, other, products);
  const DenseMatrix gram = toDense(products);
  const int packets = own.packets();
  DenseMatrix wanted;
  co_await multiply(values, values.ratings.data(), other, wanted);
  co_await parallelSum(
      Ranges(own.rows(), own.stride() * (own.width() + 16)), change, [&](int begin, int end) {
        Vector fitted(own.stride());

        double sum = 0;
        for (int row = begin; row < end; ++row) {
          std::fill(fitted.begin(), fitted.end(), 0.0F);
          addRows(fitted.data(), gram, nullptr, own[row], own.width());
          sum += dot(own[row], fitted.data(), packets) - 2.0 * dot(own[row], wanted[row], packets);
          multiplyByRatio(own[row], wanted[row], fitted.data(), own.width(), floor);
        }
        return sum;
      });
}

struct NmfOptions {
  int factors;
  int epochs;
};

NmfOptions resolve(Trainer& trainer) {
  return {trainer.options.resolveInteger("factors", supportedFactors(trainer)),
          trainer.options.resolveInteger("epochs", 100)};
}

}  // namespace

Task trainNmf(Trainer& trainer) {
  const auto [factors, epochs] = resolve(trainer);
  FactorTerm& term = addRankingFactors<NonNegativeRule>(trainer, factors);
  const RatingScale scale = readRatingScale(trainer);
  term.strength = ratingsAsGiven(trainer, scale, true);
  Likes likes;
  co_await likes.select(trainer, scale, true);
  likes.applyTo(term);
  CsrMatrix byUser;
  CsrMatrix byItem;
  double energy = 0;
  co_await weigh(likes.matrix(), term.strength, byUser, energy);
  co_await transpose(byUser, byItem);
  const double typical = energy > 0 ? std::sqrt(energy / trainer.users() / trainer.items()) : 1;
  const float floor = startNonNegative(term, typical, trainer.random);
  // Far too small to change a fit, but it keeps one finite against factors that have all sunk to the floor.
  const float penalty = 1e12F * floor * floor;
  usePenalties(term, {{}, {penalty, penalty, 0}}, false);
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    double change = 0;
    co_await update(term.items.vectors, byItem, term.users.vectors, floor, change);
    co_await update(term.users.vectors, byUser, term.items.vectors, floor, change);
    co_await trainer.endEpoch(epoch, epochs, energy > 0 ? std::max(1 + change / energy, 0.0) : 0);
  }
}

}  // namespace latentrec
