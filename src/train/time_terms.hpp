#pragma once

#include <span>
#include <vector>

#include "train/descent.hpp"
#include "train/schedule.hpp"

namespace latentrec {

// Trains the time terms of a scorer beside its other parameters. Their rates and penalties follow the biases'
// and the users' own.
class TimeTerms {
 public:
  TimeTerms(Trainer& trainer, Scorer& scorer) : trainer_(trainer), scorer_(scorer) {}

  // Gives the scorer its calendar, from the settings and the dates of the ratings.
  Task start();

  // Steps on one user's samples, whose `user` is their day. `vector` is the user's without time terms.
  // Returns the sum of the squared errors.
  double descend(int user, std::span<const Sample> samples, float* vector, const Step& step);

  // Applies a whole epoch's penalties.
  void shrink(const Rates& rates);

 private:
  Trainer& trainer_;
  Scorer& scorer_;
  std::vector<Timeline> timelines_;
  std::vector<Timeline::Term> terms_;
  Vector before_;
  Vector after_;
};

}  // namespace latentrec
