#pragma once

#include <cmath>
#include <vector>

#include "runtime/random.hpp"

namespace latentrec {

// Draws items in proportion to √(count + pseudoCount), and never one whose count is zero.
class ItemSampler {
 public:
  ItemSampler(const std::vector<int>& counts, int pseudoCount)
      : cumulative_(counts.size()), guide_(counts.size() + 1) {
    for (size_t item = 0; item < counts.size(); ++item)
      cumulative_[item] = total_ += counts[item] > 0 ? std::sqrt(counts[item] + pseudoCount) : 0;
    for (size_t part = 1; part < guide_.size(); ++part)
      guide_[part] = itemAt(static_cast<double>(part) / static_cast<double>(counts.size()), guide_[part - 1]);
  }

  double total() const { return total_; }

  // From one of `strata` equal parts of the distribution.
  int draw(int stratum, int strata, Random& random) const {
    const double share = (stratum + static_cast<double>(random.uniform())) / strata;
    return itemAt(share, guide_[static_cast<size_t>(share * static_cast<double>(cumulative_.size()))]);
  }

 private:
  // The item at a share of the distribution, which is `from` or a later one.
  int itemAt(double share, int from) const {
    while (from + 1 < std::ssize(cumulative_) && cumulative_[from] <= share * total_) ++from;
    return from;
  }

  double total_ = 0;
  std::vector<double> cumulative_;
  // The item at each of as many even shares as there are items, so that a search takes a step or two.
  std::vector<int> guide_;
};

}  // namespace latentrec
