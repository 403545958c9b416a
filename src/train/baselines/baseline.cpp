// rating = mean + user bias + item bias.

#include "train/als/alternating.hpp"
#include "train/factors/objectives.hpp"

namespace latentrec {
namespace {

// How many average ratings each bias starts from.
constexpr double kPseudoRatings = 5;

struct BaselineOptions {
  int epochs;
  Rates regularization;
};

BaselineOptions resolve(Trainer& trainer) {
  const double penalty = kPseudoRatings * trainer.ratings.typicalWeight;
  return {trainer.options.resolveInteger("epochs", 10),
          trainer.options.resolveRates("regularization", penalty, penalty, 0)};
}

}  // namespace

Task trainBaseline(Trainer& trainer) {
  const BaselineOptions options = resolve(trainer);
  FactorTerm& term = addRatingFactors(trainer, 0);
  term.mean = static_cast<float>(trainer.ratings.mean);
  usePenalties(term, {}, true);
  term.users.ruleAs<RidgeRule>().penalty.perRow[0] = options.regularization.users;
  term.items.ruleAs<RidgeRule>().penalty.perRow[0] = options.regularization.items;
  co_await alternate(trainer, term, options.epochs);
}

}  // namespace latentrec
