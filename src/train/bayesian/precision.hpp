#pragma once

#include <algorithm>

namespace latentrec {

// MacKay's update for the precision of a prior about zero: how many of its values the data determine, over
// the sum of their squared means. It moves much faster than expectation-maximization where the data say
// little.
class PrecisionEstimate {
 public:
  explicit PrecisionEstimate(float precision) : precision_(precision) {}

  // The posterior of one value.
  void add(double mean, double variance) {
    determined_ += std::max(1 - precision_ * variance, 0.0);
    squares_ += mean * mean;
  }

  // One more value of the old size keeps it steady where none is determined.
  float revised() const {
    constexpr double kHighest = 1e6;
    return static_cast<float>(std::min((determined_ + 1) / (squares_ + 1 / precision_), kHighest));
  }

 private:
  double precision_;
  double determined_ = 0;
  double squares_ = 0;
};

}  // namespace latentrec
