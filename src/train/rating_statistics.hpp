#pragma once

#include "data/csr_matrix.hpp"

namespace latentrec {

// The ratings of a data set in a few numbers, from which defaults are worked out.
struct RatingStatistics {
  size_t count = 0;
  double mean = 0;
  float low = 0;
  float high = 0;
  // The standard deviation; where that is zero, a stand-in of the ratings' own size.
  double spread = 1;
  // The geometric mean, which one huge weight cannot move.
  double typicalWeight = 1;
  float heaviest = 1;
  // Ratings per user or item: how much evidence there is for each vector.
  double support = 1;
};

Task summarize(const CsrMatrix& entries, RatingStatistics& summary);

// The entries of `all` whose rating, which may be absent, `keeps` accepts.
Task keepEntries(const CsrMatrix& all, Callback<bool(float rating)> keeps, CsrMatrix& kept);

}  // namespace latentrec
