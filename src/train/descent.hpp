#pragma once

#include <limits>

#include "train/objectives.hpp"
#include "train/trainer.hpp"

// Stochastic gradient descent on mean + user bias + item bias + user vector · item vector.
namespace latentrec {

// The constants of one epoch's steps.
struct Step {
  // For the user's bias, the item's bias, the user's vector and the item's vector, in that order.
  Lanes rates;
  // 1 − rate · regularization, in the same order.
  Lanes keeps;
  // The largest error that counts in full.
  Lanes limit;

  // Moves all four against one rating, each from the others' old values, and returns the error in every
  // element.
  template <class Count>
  [[gnu::always_inline]] Lanes take(float* user, float& userBias, float* item, float& itemBias, float target,
                                    float weight, Count lanes) const {
    const Lanes biases{userBias, itemBias, 0, 0};
    const Lanes error =
        target -
        total(sumOfLanes(lanes, [&](int lane) { return load(user, lane) * load(item, lane); }) + biases);
    const Lanes steps = weight * rates * least(greatest(error, -limit), limit);
    const Lanes newBiases = keeps * biases + steps;
    userBias = newBiases[0];
    itemBias = newBiases[1];
    stepPair(user, splat(keeps[2]), splat(steps[2]), item, splat(keeps[3]), splat(steps[3]), lanes);
    return error;
  }
};

class Descent {
 public:
  // Reads `epochs`, `learningRate` and `annealing`. The default rate is `travel` over the number of epochs,
  // for ratings with a spread of 1.
  Descent(Trainer& trainer, Scorer& scorer, const Penalties& penalties, int epochs, double travel);

  int epochs() const { return epochs_; }
  Rates ratesIn(int epoch) const;
  Step stepIn(int epoch) const;

  // Applies a whole epoch's shrinkage at once. Spread over a row's ratings it would come to the same.
  Task shrink(int epoch, Table& userVectors) const;

 private:
  Scorer& scorer_;
  Penalties penalties_;
  int epochs_;
  Rates rates_{};
  float annealing_;
};

// More for small data, where an epoch takes few steps and costs nothing.
int defaultEpochs(const Trainer& trainer, int forLargeData);

// The largest rate at which steps on the factors stay stable for these ratings, whose product is a rating
// less `offset`.
double stableRate(const Summary& ratings, double offset);

// Sets each factor of the rows with a nonzero count to `centre` plus noise, and of the others to `centre`.
Task scatter(Table& vectors, const std::vector<int>& counts, float centre, float deviation, Random& random);

// Starts both sides near vectors whose product is the mean rating less the scorer's own mean.
Task startFactors(Trainer& trainer, Scorer& scorer);

}  // namespace latentrec
