#pragma once

#include <span>
#include <vector>

#include "train/step.hpp"
#include "train/trainer.hpp"

namespace latentrec {

// Trains the time terms of a scorer beside its other parameters. How much time matters differs widely between
// data sets, so each kind of bias learns its own penalty, by MacKay's evidence rule.
class TimeTerms {
 public:
  TimeTerms(Trainer& trainer, Scorer& scorer) : trainer_(trainer), scorer_(scorer) {}

  // Gives the scorer its calendar, from the settings and the dates of the ratings.
  Task start();

  // Steps on one user's groups, each from one of `days`. `vector` is the user's without time terms.
  // Returns the sum of the squared errors.
  float descend(int user, std::span<const Group> groups, const int* days, float* vector, const Step& step);

  // Applies a whole epoch's penalties. Unless `noise`, the mean squared error, is absent, also revises them.
  Task shrink(const Rates& rates, double noise);

 private:
  // The biases of one kind: bins, drift or days.
  struct Kind {
    // In ratings' worth.
    float penalty;
    // How many ratings' worth of evidence each term has, in runs that belong to one user or item.
    Vector evidence;
    std::vector<size_t> runEnds;
    // Whether a run's terms can together stand in for their owner's constant bias.
    bool overlapsBias = true;

    void endRun() { runEnds.push_back(evidence.size()); }
    void revise(double squares, double noise);
  };

  void weighEvidence(int user, Table& binEvidence);

  Trainer& trainer_;
  Scorer& scorer_;
  Kind bins_{30};
  Kind drift_{30};
  Kind days_{10};
  std::vector<Timeline> timelines_;
  std::vector<Timeline::Term> terms_;
  Vector before_;
  Vector after_;
};

}  // namespace latentrec
