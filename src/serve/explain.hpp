#pragma once

#include "model/model.hpp"

namespace latentrec {

struct Explanation {
  float score = 0;
  // The items of the history, and how much each adds to the score.
  std::vector<int> items;
  Vector contributions;
  // For a blend, the score cut another way: the name of each signal, and how much it adds.
  std::vector<std::string> signals;
  Vector shares;
};

Explanation explain(const Model& model, const Query& query, int item, float novelty);

}  // namespace latentrec
