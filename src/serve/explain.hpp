#pragma once

#include "model/model.hpp"

namespace latentrec {

struct Explanation {
  float score = 0;
  // The items of the history, and how much each adds to the score.
  std::vector<int> items;
  Vector contributions;
};

Explanation explain(const Model& model, const Query& query, int item, float novelty);

}  // namespace latentrec
