#pragma once

#include <vector>

#include "train/factors/factor_terms.hpp"
#include "train/sgd/step.hpp"

namespace latentrec {

// Trains the time effects of an effect beside its other parameters. How much time matters differs widely
// between data sets, so each kind of bias learns its own penalty, by MacKay's evidence rule.
class TimeEffects {
 public:
  TimeEffects(Trainer& trainer, FactorTerm& term) : trainer_(trainer), term_(term) {}

  // Gives the effect its calendar, from the options and the dates of the ratings.
  Task start();

  // Steps on one user's ratings. `vector` is the user's without time effects. Returns the sum of the squared
  // errors.
  float descend(int user, float* vector, const Step& step);

  // Applies a whole epoch's penalties. Unless `noise`, the mean squared error, is absent, also revises them.
  Task shrink(const Rates& rates, double noise);

 private:
  // The biases of one kind: bins, drift or days.
  struct Kind {
    // In ratings' worth.
    float penalty;
    // How many ratings' worth of evidence each effect has, in runs that belong to one user or item.
    Vector evidence;
    std::vector<size_t> runEnds;
    // Whether a run's effects can together stand in for their owner's constant bias.
    bool overlapsBias = true;

    void endRun() { runEnds.push_back(evidence.size()); }
    void revise(double squares, double noise);
  };

  // Up to four of a user's ratings from one day. Where few share a day, a Group for each would take several
  // times the memory.
  struct Visit {
    // Its place among the user's entries in `byDay_`.
    int first;
    int16_t size;
    // -1 without a date.
    int16_t bin;
    Timeline::Moment moment;
  };

  void planVisits(int user);
  void weighEvidence(int user, DenseMatrix& binEvidence);

  Trainer& trainer_;
  FactorTerm& term_;
  Kind bins_{30};
  Kind drift_{30};
  Kind days_{10};
  std::vector<Timeline> timelines_;
  // The ratings with each user's in order of date, and each user's visits in a shuffled order.
  Entries byDay_;
  std::vector<std::vector<Visit>> visits_;
  std::vector<Timeline::Effect> effects_;
  Vector before_;
  Vector after_;
};

}  // namespace latentrec
