#pragma once

#include "model/terms/factors.hpp"
#include "train/rating_scale.hpp"

namespace latentrec {

// The interactions that a ranker trains on. Its objective knows what was touched, and would take a dislike
// for a like.
class Likes {
 public:
  // Leaves out the dislikes, unless that is every row. With `fitsGrades`, the objective fits the ratings'
  // values, so the low grades of a scale stay, and count for as little as they are.
  Task select(const Trainer& trainer, const RatingScale& scale, bool fitsGrades);

  const CsrMatrix& matrix() const { return *matrix_; }

  // Makes the term treat a history in the same way and move away from its dislikes, and rank last the items
  // that nearly everyone disliked. Call it once the term's strength is set.
  void applyTo(FactorTerm& term) const;

 private:
  const CsrMatrix* matrix_ = nullptr;
  CsrMatrix kept_;
  // Absent if dislikes stay.
  float highestDislike_ = kAbsent;
  std::vector<int> dislikedByAll_;
};

}  // namespace latentrec
