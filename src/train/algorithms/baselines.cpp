#include "train/alternating.hpp"
#include "train/objectives.hpp"

namespace latentrec {

Task trainBaseline(Trainer& trainer) {
  Scorer& scorer = trainer.addScorer(0, Rule::Kind::ridge);
  scorer.mean = static_cast<float>(trainer.ratings.mean);
  const double weight = trainer.ratings.typicalWeight;
  const Rates penalties = trainer.settings.rates("regularization", 5 * weight, 5 * weight, 0);
  scorer.users.rule.isBiased = scorer.items.rule.isBiased = true;
  scorer.users.rule.penalty[0] = penalties.users;
  scorer.items.rule.penalty[0] = penalties.items;
  co_await alternate(trainer, scorer, trainer.settings.integer("epochs", 10));
}

Task trainPopular(Trainer& trainer) {
  Scorer& scorer = trainer.addScorer(0, Rule::Kind::count);
  scorer.items.biases.assign(scorer.items.counts.begin(), scorer.items.counts.end());
  // The score is the count itself, so only an exponent above 1 can change the order.
  scorer.noveltyExponent = 2;
  co_await trainer.endEpoch(1, 1, 0);
}

}  // namespace latentrec
