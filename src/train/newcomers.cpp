#include "train/newcomers.hpp"

#include "data/grouping.hpp"
#include "linalg/products.hpp"

namespace latentrec {

Task fitNewcomer(Side& side, const Sparse& attributes) {
  constexpr int kRounds = 4;
  // Each attribute starts as if this many average rows held it.
  constexpr float kDoubtfulRows = 15;
  const int width = side.factors() + 1;
  Table& weights = side.rule.emptyRow = Table(attributes.columns + 1, width);
  Vector mean = meanRow(side.vectors, side.counts);
  float seen = 0;
  for (int row = 0; row < side.rows(); ++row) {
    if (side.counts[row] > 0) mean[width - 1] += (side.biases[row] - mean[width - 1]) / ++seen;
  }
  weights.assign(attributes.columns, mean.data());
  if (attributes.columns == 0) co_return;

  const int lanes = weights.lanes();
  Table residuals(side.rows(), width);
  Vector values;
  co_await eachRow(attributes, [&](int row) {
    if (side.counts[row] == 0) return;
    side.read(row, values);
    addScaled(values.data(), mean.data(), -1, lanes);
    residuals.assign(row, values.data());
  });
  Sparse holders;
  co_await transpose(attributes, holders);
  for (int round = 0; round < kRounds; ++round) {
    co_await eachRow(holders, [&](int attribute) {
      std::vector<int> trained;
      for (const int row : holders[attribute].touched()) {
        if (side.counts[row] > 0) trained.push_back(row);
      }
      const auto count = static_cast<int>(trained.size());
      const float scale = -1 / (static_cast<float>(count) + kDoubtfulRows);
      std::fill(values.begin(), values.end(), 0.0F);
      addRows(values.data(), residuals, trained.data(), nullptr, count);
      // The change in each holder's residual, which is minus the change in the weight.
      blend(values.data(), scale, weights[attribute], -kDoubtfulRows * scale, lanes);
      addScaled(weights[attribute], values.data(), -1, lanes);
      blendRows(residuals, trained.data(), count, 1, values.data());
    });
  }
}

}  // namespace latentrec
