#pragma once

#include "train/objectives.hpp"
#include "train/step.hpp"
#include "train/trainer.hpp"

namespace latentrec {

// The course of a gradient descent: its epochs, its rates and its penalties.
class Descent {
 public:
  // Reads `epochs`, `learningRate` and `annealing`. The default rate is `travel` over the number of epochs,
  // for ratings with a spread of 1.
  Descent(Trainer& trainer, Scorer& scorer, const Penalties& penalties, int epochs, double travel);

  int epochs() const { return epochs_; }
  Rates ratesIn(int epoch) const;
  Step stepIn(int epoch);

  // Hands the items back to the scorer, and applies the whole epoch's shrinkage at once. Spread over a row's
  // ratings it would come to the same.
  Task endSteps(int epoch, Table& userVectors);

 private:
  Scorer& scorer_;
  std::vector<ItemHead> heads_;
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
