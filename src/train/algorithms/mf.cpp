// Koren, Bell and Volinsky (2009), "Matrix Factorization Techniques for Recommender Systems".

#include <cmath>

#include "train/alternating.hpp"
#include "train/descent.hpp"
#include "train/schedule.hpp"

namespace latentrec {
namespace {

Task train(Trainer& trainer, bool isBiased) {
  Scorer& scorer = trainer.addScorer(trainer.settings.integer("factors", 32), Rule::Kind::ridge);
  if (isBiased) scorer.mean = static_cast<float>(trainer.ratings.mean);
  const Penalties penalties = useSquaredError(scorer, trainer.settings, trainer.ratings, isBiased);
  co_await startFactors(trainer, scorer);
  if (trainer.settings.is("solver", "als")) {
    co_await alternate(trainer, scorer, trainer.settings.integer("epochs", 12));
    co_return;
  }

  Descent descent(trainer, scorer, penalties, 40, 1);
  Schedule schedule;
  co_await schedule.build(trainer, scorer.factors(), scorer.mean);
  for (int epoch = 1; epoch <= descent.epochs(); ++epoch) {
    const Step step = descent.stepIn(epoch);
    double squares = 0;
    co_await schedule.sweep(trainer.random, squares, [&](std::span<const Group> groups) {
      return total(step.take(groups, scorer.users.vectors[0], scorer.users.biases.data()).squaredErrors)[0];
    });
    co_await descent.endSteps(epoch, scorer.users.vectors);
    co_await trainer.endEpoch(epoch, descent.epochs(),
                              std::sqrt(squares / static_cast<double>(trainer.ratings.count)));
  }
}

}  // namespace

Task trainMf(Trainer& trainer) { return train(trainer, false); }
Task trainBiasedMf(Trainer& trainer) { return train(trainer, true); }

}  // namespace latentrec
