#include "train/bayesian/prior.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/grouping.hpp"
#include "linalg/svd.hpp"
#include "runtime/parallel.hpp"
#include "train/bayesian/precision.hpp"

namespace latentrec {
namespace {

void scaleColumns(float* row, const Vector& scales, int width) {
  for (int column = 0; column < width; ++column) row[column] *= scales[column];
}

// A copy with each row times its weight.
DenseMatrix weighted(DenseMatrix table, const Vector& weights) {
  for (int row = 0; row < table.rows(); ++row) table.scale(row, weights[row]);
  return table;
}

Vector weightedMean(const DenseMatrix& table, const Vector& weights) {
  Vector mean(table.stride());
  addRows(mean.data(), table, nullptr, weights.data(), table.rows());
  const double sum = std::accumulate(weights.begin(), weights.end(), 1e-3);
  for (float& value : mean) value = static_cast<float>(value / sum);
  return mean;
}

}  // namespace

Task Prior::start(const CsrMatrix& touched, const std::vector<int>& columnCounts, DenseMatrix vectors,
                  const CsrMatrix& attributes, int width, DenseMatrix& implicitFeatures) {
  const int rows = touched.rows();
  const int last = vectors.width();
  basis_ = std::move(vectors);
  co_await Pause{};
  for (int column = 0; column < basis_.rows(); ++column) {
    basis_.scale(column, 1 / std::sqrt(std::sqrt(static_cast<float>(std::max(columnCounts[column], 1)))));
  }
  co_await multiply(touched, nullptr, basis_, implicitFeatures);
  double squares = 1e-20;
  double logs = 0;
  double squaredLogs = 0;
  const auto countOf = [&](int row) { return static_cast<float>(std::max(touched.count(row), 1)); };
  for (int row = 0; row < rows; ++row) {
    implicitFeatures.scale(row, 1 / std::sqrt(countOf(row)));
    squares += dot(implicitFeatures[row], implicitFeatures[row], implicitFeatures.packets());
    const double logCount = std::log(countOf(row));
    logs += logCount / rows;
    squaredLogs += logCount * logCount / rows;
  }
  co_await Pause{};
  // A typical row's implicit features get a norm of 3, and the log count a spread of 1.
  const auto scale = static_cast<float>(3 / std::sqrt(squares / rows));
  logSpread_ = static_cast<float>(std::sqrt(std::max(squaredLogs - logs * logs, 0.01)));
  basis_.scale(scale);
  features_ = implicitFeatures.withWidth(last + 1);
  for (int row = 0; row < rows; ++row) {
    features_.scale(row, scale);
    features_[row][last] = std::log(countOf(row)) / logSpread_;
  }
  co_await Pause{};

  centre_ = weightedMean(features_, precisionScales);
  for (int row = 0; row < rows; ++row) axpy(features_[row], centre_.data(), -1, features_.packets());
  co_await Pause{};
  Eigen::MatrixXd gram;
  const DenseMatrix scaled = weighted(features_, precisionScales);
  co_await crossProducts(scaled, features_, gram);
  energies_ = diagonalize(gram).cwiseMax(0);
  rotation_ = toDense(gram);
  co_await transform(features_, rotation_);

  co_await transpose(attributes, attributes_.holders);
  means = DenseMatrix(rows, width);
  weights_ = DenseMatrix(last + 1, width);
  attributes_.weights = DenseMatrix(attributes.columns, width);
  intercepts_.assign(padded(width), 0);
  precisions.assign(width, 7);
  weightPrecisions_.assign(width, 100);
}

// A feature's value is one over the root of its row's count, as in SVD++.
Task Prior::addTouched(const CsrMatrix& touched) {
  constexpr float kStartPrecision = 1000;
  CsrMatrix values;
  values.columns = touched.columns;
  values.starts = touched.starts;
  values.indices = touched.indices;
  co_await eachRow(touched, [&](int row) {
    values.weights.resize(touched.starts[row + 1], 1 / std::sqrt(static_cast<float>(touched.count(row))));
  });
  co_await transpose(values, touched_.holders);
  touched_.weights = DenseMatrix(touched.columns, means.width());
  touchedPrecisions_.assign(means.width(), kStartPrecision);
}

// One round of coordinate descent, which costs no more than the features' own length, however many kinds
// there are.
Task Prior::fit(SparseFeatures& features, const Vector& weightPrecisions, DenseMatrix& residuals,
                std::vector<double>& misfits, WeightVisitor visit) {
  Vector changes(residuals.stride());
  co_await eachRow(features.holders, [&](int feature) {
    const Row holders = features.holders[feature];
    float* const weights = features.weights[feature];
    float energy = 0;
    std::fill(changes.begin(), changes.end(), 0.0F);
    for (int at = 0; at < holders.size; ++at) {
      const float scaled = precisionScales[holders.indices[at]] * holders.weight(at);
      energy += scaled * holders.weight(at);
      axpy(changes.data(), residuals[holders.indices[at]], scaled, residuals.packets());
    }
    for (int factor = 0; factor < residuals.width(); ++factor) {
      const float variance = 1 / (precisions[factor] * energy + weightPrecisions[factor]);
      const float weight = variance * precisions[factor] * (changes[factor] + energy * weights[factor]);
      changes[factor] = weight - std::exchange(weights[factor], weight);
      misfits[factor] += variance * energy;
      visit(factor, weight, variance);
    }
    for (int at = 0; at < holders.size; ++at)
      axpy(residuals[holders.indices[at]], changes.data(), -holders.weight(at), residuals.packets());
  });
}

Task Prior::update(const DenseMatrix& posterior, const std::vector<double>& variances) {
  const int width = posterior.width();
  const int packets = posterior.packets();
  const Ranges ranges(posterior.rows(), 2 * features_.width() * posterior.stride());
  DenseMatrix residuals = posterior;
  for (int row = 0; row < posterior.rows(); ++row) axpy(residuals[row], means[row], -1, packets);

  co_await Pause{};

  // The features are uncorrelated, so the intercept and every weight have their own closed form.
  const Vector shift = weightedMean(residuals, precisionScales);
  axpy(intercepts_.data(), shift.data(), 1, packets);
  Eigen::MatrixXd changes;
  const DenseMatrix scaled = weighted(residuals, precisionScales);
  co_await crossProducts(features_, scaled, changes);
  std::vector<double> misfits = variances;
  std::vector<double> sizes(width);
  for (int feature = 0; feature < weights_.rows(); ++feature) {
    for (int factor = 0; factor < width; ++factor) {
      const double variance = 1 / (precisions[factor] * energies_[feature] + weightPrecisions_[factor]);
      const double old = weights_[feature][factor];
      const double weight =
          variance * precisions[factor] * (changes(feature, factor) + energies_[feature] * old);
      weights_[feature][factor] = static_cast<float>(weight);
      changes(feature, factor) = old - weight;
      misfits[factor] += variance * energies_[feature];
      sizes[factor] += weight * weight + variance;
    }
  }
  const DenseMatrix corrections = toDense(changes);
  co_await parallelFor(ranges, [&](int begin, int end) {
    for (int row = begin; row < end; ++row) {
      axpy(residuals[row], shift.data(), -1, packets);
      addRows(residuals[row], corrections, nullptr, features_[row], features_.width());
    }
  });
  co_await fit(
      attributes_, weightPrecisions_, residuals, misfits,
      [&](int factor, float weight, float variance) { sizes[factor] += weight * weight + variance; });
  std::vector<PrecisionEstimate> estimates(touchedPrecisions_.begin(), touchedPrecisions_.end());
  co_await fit(touched_, touchedPrecisions_, residuals, misfits,
               [&](int factor, float weight, float variance) { estimates[factor].add(weight, variance); });
  for (size_t factor = 0; factor < estimates.size(); ++factor)
    touchedPrecisions_[factor] = estimates[factor].revised();

  co_await Pause{};

  double rows = 0;
  for (int row = 0; row < posterior.rows(); ++row) {
    means.assign(row, posterior[row]);
    axpy(means[row], residuals[row], -1, packets);
    rows += precisionScales[row] > 0 ? 1 : 0;
    for (int factor = 0; factor < width; ++factor)
      misfits[factor] += precisionScales[row] * residuals[row][factor] * residuals[row][factor];
  }
  for (int factor = 0; factor < width; ++factor) {
    // The intercept's own uncertainty is one row's worth.
    precisions[factor] = static_cast<float>((rows + 1) / (misfits[factor] + 1 / precisions[factor] + 1));
    weightPrecisions_[factor] =
        static_cast<float>((weights_.rows() + attributes_.weights.rows() + 1) / (sizes[factor] + 0.01));
  }
}

Task Prior::changeBasis(const DenseMatrix& basis) {
  const int width = means.width();
  for (DenseMatrix* table : {&means, &weights_, &attributes_.weights, &touched_.weights}) {
    if (!table->empty()) co_await transform(*table, basis);
  }
  const Vector old = std::exchange(intercepts_, Vector(intercepts_.size()));
  addRows(intercepts_.data(), basis, nullptr, old.data(), width);
  for (Vector* own : {&weightPrecisions_, &touchedPrecisions_}) {
    const Vector before = *own;
    for (size_t factor = 0; factor < before.size(); ++factor) {
      float variance = 0;
      for (int from = 0; from < width; ++from)
        variance += basis[from][factor] * basis[from][factor] / before[from];
      (*own)[factor] = 1 / variance;
    }
  }
}

Task Prior::serve(RidgeRule& rule, DenseMatrix& implicitFactors, const Vector& scales) const {
  const int width = weights_.width();
  const int last = basis_.width();
  DenseMatrix weights = rotation_;
  co_await transform(weights, weights_);
  rule.attributeWeights = attributes_.weights;
  rule.centre = intercepts_;
  scaleColumns(rule.centre.data(), scales, width);
  for (DenseMatrix* table : {&weights, &rule.attributeWeights}) {
    for (int row = 0; row < table->rows(); ++row) scaleColumns((*table)[row], scales, width);
  }
  for (int feature = 0; feature <= last; ++feature)
    axpy(rule.centre.data(), weights[feature], -centre_[feature], weights.packets());
  axpby(rule.slope.data(), 0, weights[last], 1 / logSpread_, weights.packets());
  weights.resize(last);
  implicitFactors = basis_;
  co_await transform(implicitFactors, weights);
  co_await eachRow(touched_.holders, [&](int column) {
    for (int factor = 0; factor < width; ++factor)
      implicitFactors[column][factor] += scales[factor] * touched_.weights[column][factor];
  });
}

}  // namespace latentrec
