#pragma once

#include <array>

#include "data/csr_matrix.hpp"
#include "linalg/dense_matrix.hpp"
#include "model/archive.hpp"

namespace latentrec {

// Ratings that someone gives close together in time err the same way. With e the residuals of their ratings
// and w the weights, a prediction at time t gains
//   Σ over spans h of gain(h) · Σ k w e / (Σ k w + shrinkage), where k = exp(−|t − the rating's time| / h).
struct Sittings {
  static constexpr int kSpans = 8;

  // In milliseconds. Each further span is an eighth of the one before.
  float longestSpan = 0;
  float shrinkage = 0;
  // One for each span. Empty in a term that has no such effect.
  Vector gains;

  bool isUsed() const { return !gains.empty(); }
  void archive(Archive& archive);
};

// One user's residuals, summed about any time in a number of steps that is logarithmic in their count.
class ResidualSums {
 public:
  // For each span Σ k w e, and then for each span Σ k w.
  using Sums = std::array<float, size_t{2} * Sittings::kSpans>;

  // `residuals` has them in the place of ratings. Each has a time.
  void reset(const Sittings& sittings, const Row& residuals);

  Sums at(double time) const;
  // What a prediction at that time gains.
  float effectAt(double time) const;

 private:
  void addDecayed(float* sums, const float* from, double gap) const;

  const Sittings* sittings_ = nullptr;
  Entries ordered_;
  // Row 2n has the sums at the time of residual n over those up to it, and row 2n + 1 over those from it on.
  DenseMatrix sums_;
};

}  // namespace latentrec
