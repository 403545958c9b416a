#pragma once

#include <cmath>

#include "model/model.hpp"

namespace latentrec {

// What the `novelty` option does to one item's score: it becomes score · scale + offset, which is never
// higher.
class Novelty {
 public:
  Novelty(const Model& model, int item, float amount) {
    const NoveltyDiscount& discount = model.novelty;
    const float popularity =
        amount * std::log(1 + static_cast<float>(model.data.itemCounts[item]) / discount.countUnit);
    scale_ = std::exp(-discount.exponent * popularity);
    offset_ = -discount.penalty * popularity;
  }

  // A negative score is divided instead, so that it falls too.
  float scaleFor(float score) const { return score < 0 ? 1 / scale_ : scale_; }
  float operator()(float score) const { return score * scaleFor(score) + offset_; }

 private:
  float scale_;
  float offset_;
};

}  // namespace latentrec
