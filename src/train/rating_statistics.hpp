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
  // The weight beyond which weights level off, as in model/weights.hpp. It is a multiple of their geometric
  // mean, which one huge weight cannot move.
  float heavyWeight = 2.5F;
  // Of the weights once they are softened: Σ w² / Σ w, which is what the noise in a weighted mean grows with,
  // and the largest.
  double typicalWeight = 1;
  float heaviest = 1;
  // Ratings per user or item: how much evidence there is for each vector.
  double support = 1;
};

Task summarize(const CsrMatrix& entries, RatingStatistics& summary);

// The entries of `all` whose rating, which may be absent, `keeps` accepts.
Task keepEntries(const CsrMatrix& all, Callback<bool(float rating)> keeps, CsrMatrix& kept);

}  // namespace latentrec
