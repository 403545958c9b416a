// Koren, Bell and Volinsky (2009), "Matrix Factorization Techniques for Recommender Systems".

#include <cmath>

#include "train/alternating.hpp"
#include "train/descent.hpp"
#include "train/schedule.hpp"

namespace latentrec {
namespace {

template <class Count>
[[gnu::noinline]] double descendBlock(std::span<const Sample> samples, Scorer& scorer, const Step step,
                                      Count lanes) {
  const size_t stride = kLaneWidth * lanes;
  float* const users = scorer.users.vectors[0];
  float* const items = scorer.items.vectors[0];
  float* const userBiases = scorer.users.biases.data();
  float* const itemBiases = scorer.items.biases.data();
  Lanes squares{};
#pragma GCC unroll 1
  for (const Sample sample : samples) {
    const Lanes error =
        step.take(users + sample.user * stride, userBiases[sample.user], items + sample.item * stride,
                  itemBiases[sample.item], sample.target, sample.weight, lanes);
    squares += error * error;
  }
  return squares[0];
}

Task train(Trainer& trainer, bool isBiased) {
  Scorer& scorer = trainer.addScorer(trainer.settings.integer("factors", 32), Rule::Kind::ridge);
  if (isBiased) scorer.mean = static_cast<float>(trainer.ratings.mean);
  const Penalties penalties = useSquaredError(scorer, trainer.settings, trainer.ratings, isBiased);
  co_await startFactors(trainer, scorer);
  if (trainer.settings.is("solver", "als")) {
    co_await alternate(trainer, scorer, trainer.settings.integer("epochs", 12));
    co_return;
  }

  const Descent descent(trainer, scorer, penalties, 40, 0.8);
  Schedule schedule;
  co_await schedule.build(trainer, trainer.rated(), scorer.factors(), scorer.mean);
  for (int epoch = 1; epoch <= descent.epochs(); ++epoch) {
    const Step step = descent.stepIn(epoch);
    double squares = 0;
    co_await schedule.sweep(trainer.random, squares, [&](std::span<Sample> samples) {
      double sum = 0;
      withLanes(scorer.items.vectors.lanes(),
                [&](auto lanes) { sum = descendBlock(samples, scorer, step, lanes); });
      return sum;
    });
    co_await descent.shrink(epoch, scorer.users.vectors);
    co_await trainer.endEpoch(epoch, descent.epochs(),
                              std::sqrt(squares / static_cast<double>(trainer.ratings.count)));
  }
}

}  // namespace

Task trainMf(Trainer& trainer) { return train(trainer, false); }
Task trainBiasedMf(Trainer& trainer) { return train(trainer, true); }

}  // namespace latentrec
