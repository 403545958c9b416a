#pragma once

#include "train/factors/factor_terms.hpp"
#include "train/factors/objectives.hpp"
#include "train/sgd/step.hpp"

namespace latentrec {

// The course of a gradient descent.
struct DescentOptions {
  int epochs;
  Rates learningRate;
  float annealing;
  Penalties penalties;

  // By default, the rates of all the epochs add up to `totalRate` for ratings with a spread of 1.
  static DescentOptions resolve(Trainer& trainer, const Penalties& penalties, bool isBiased,
                                double totalRate);
};

// Hands out each epoch's step, and ends it.
class Descent {
 public:
  Descent(FactorTerm& term, const DescentOptions& options)
      : term_(term), options_(options), states_(term.items.rows()) {}

  Rates ratesIn(int epoch) const;
  Step stepIn(int epoch);

  // Writes the items' biases and scales into the term, and applies the whole epoch's shrinkage at once, which
  // comes to the same as a share of it with each rating.
  Task endSteps(int epoch, DenseMatrix& userVectors);

 private:
  FactorTerm& term_;
  const DescentOptions options_;
  std::vector<ItemState> states_;
};

// More for small data, where an epoch takes few steps and costs nothing.
int defaultEpochs(const Trainer& trainer, int forLargeData);

// The largest rate at which steps on the factors stay stable for these ratings, whose product is a rating
// less `offset`.
double stableRate(const RatingStatistics& ratings, double offset);

// Sets each factor of the rows with a nonzero count to `centre` plus noise, and of the others to `centre`.
Task scatter(DenseMatrix& vectors, const std::vector<int>& counts, float centre, float deviation,
             Random& random);

// Starts both sides near vectors whose product is the mean rating less the term's own mean.
Task startFactors(Trainer& trainer, FactorTerm& term);

}  // namespace latentrec
