#pragma once

#include "model/model.hpp"
#include "train/blend/questions.hpp"

namespace latentrec {

// A question as the regression sees it: some candidates, of which one or more were chosen.
struct Choice {
  // A row for each candidate, with the signals of all terms end to end.
  DenseMatrix signals;
  // How much each candidate counts as an answer, or zero.
  Vector weights;
  // As in Profile, but counted within the occasion.
  int lengthRow = 0;
  float toNextRow = 0;
};

// The candidates of a question are the items that `model` ranks highest, because a list is judged by its top,
// and a few random ones, so that the weights cannot lift the rest unseen. A question without an answer among
// them is left out. With times, the best untouched items are there for the same reason as the random ones.
// The history's own items are candidates only `withSeen`.
Task findChoices(const Model& model, const std::vector<Question>& questions, bool withSeen, Random& random,
                 std::vector<Choice>& choices);

}  // namespace latentrec
