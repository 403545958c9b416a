// Koren, Bell and Volinsky (2009), "Matrix Factorization Techniques for Recommender Systems".

#include <cmath>
#include <optional>

#include "train/als/alternating.hpp"
#include "train/rating_scale.hpp"
#include "train/sgd/descent.hpp"
#include "train/sgd/schedule.hpp"

namespace latentrec {
namespace {

struct MfOptions {
  int factors;
  SquaredError objective;
  // Set for the one solver or the other.
  int alsEpochs = 0;
  std::optional<DescentOptions> sgd;
};

MfOptions resolve(Trainer& trainer, bool isBiased) {
  Options& options = trainer.options;
  MfOptions resolved{options.resolveInteger("factors", 32),
                     SquaredError::resolve(options, trainer.ratings, isBiased)};
  if (options.is("solver", "als")) {
    resolved.alsEpochs = options.resolveInteger("epochs", 12);
  } else {
    resolved.sgd = DescentOptions::resolve(trainer, resolved.objective.penalties, isBiased, 1);
  }
  return resolved;
}

Task descend(Trainer& trainer, FactorTerm& term, DescentOptions options) {
  Descent descent(term, options);
  Schedule schedule;
  co_await schedule.build(trainer, term.factors(), term.mean);
  for (int epoch = 1; epoch <= options.epochs; ++epoch) {
    const Step step = descent.stepIn(epoch);
    double squares = 0;
    co_await schedule.sweep(trainer.random, squares, [&](std::span<const Group> groups) {
      return total(step.take(groups, term.users.vectors[0], term.users.biases.data()).squaredErrors)[0];
    });
    co_await descent.endSteps(epoch, term.users.vectors);
    co_await trainer.endEpoch(epoch, options.epochs,
                              std::sqrt(squares / static_cast<double>(trainer.ratings.count)));
  }
}

Task train(Trainer& trainer, bool isBiased) {
  const MfOptions options = resolve(trainer, isBiased);
  FactorTerm& term = addRatingFactors(trainer, options.factors);
  term.mean = isBiased ? static_cast<float>(trainer.ratings.mean) : ratingOffset(trainer.ratings);
  options.objective.applyTo(term);
  co_await startFactors(trainer, term);
  Task solver =
      options.sgd ? descend(trainer, term, *options.sgd) : alternate(trainer, term, options.alsEpochs);
  co_await solver;
}

}  // namespace

Task trainMf(Trainer& trainer) { return train(trainer, false); }
Task trainBiasedMf(Trainer& trainer) { return train(trainer, true); }

}  // namespace latentrec
