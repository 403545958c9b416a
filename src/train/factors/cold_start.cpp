#include "train/factors/cold_start.hpp"

#include "data/grouping.hpp"
#include "linalg/products.hpp"

namespace latentrec {

Task fitColdStart(Side& side, const CsrMatrix& attributes) {
  constexpr int kRounds = 4;
  // Each attribute starts as if this many average rows held it.
  constexpr float kPseudoRows = 15;
  const int width = side.factors() + 1;
  auto& rule = side.ruleAs<RidgeRule>();
  rule.hasColdStart = true;
  DenseMatrix& weights = rule.coldStartWeights = DenseMatrix(attributes.columns, width);
  Vector& mean = rule.coldStartMean = meanRow(side.vectors, side.counts);
  float seen = 0;
  for (int row = 0; row < side.rows(); ++row) {
    if (side.counts[row] > 0) mean[width - 1] += (side.biases[row] - mean[width - 1]) / ++seen;
  }

  if (attributes.columns == 0) co_return;

  const int packets = weights.packets();
  DenseMatrix residuals(side.rows(), width);
  Vector values;
  co_await eachRow(attributes, [&](int row) {
    if (side.counts[row] == 0) return;
    side.read(row, values);
    axpy(values.data(), mean.data(), -1, packets);
    residuals.assign(row, values.data());
  });
  CsrMatrix holders;
  co_await transpose(attributes, holders);
  for (int round = 0; round < kRounds; ++round) {
    co_await eachRow(holders, [&](int attribute) {
      std::vector<int> trained;
      for (const int row : holders[attribute].touched()) {
        if (side.counts[row] > 0) trained.push_back(row);
      }
      const auto count = static_cast<int>(trained.size());
      const float scale = -1 / (static_cast<float>(count) + kPseudoRows);
      std::fill(values.begin(), values.end(), 0.0F);
      addRows(values.data(), residuals, trained.data(), nullptr, count);
      // The change in each holder's residual, which is minus the change in the weight.
      axpby(values.data(), scale, weights[attribute], -kPseudoRows * scale, packets);
      axpy(weights[attribute], values.data(), -1, packets);
      axpbyRows(residuals, trained.data(), count, 1, values.data());
    });
  }
}

}  // namespace latentrec
