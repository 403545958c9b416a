#include "train/bayesian/posterior.hpp"

#include <algorithm>

#include "linalg/normal_equations.hpp"
#include "runtime/parallel.hpp"

namespace latentrec {
namespace {

int triangle(int width) { return width * (width + 1) / 2; }

}  // namespace

struct Posterior::Workspace {
  DenseMatrix covariance;
  Vector right;
  Vector pulled;
  // Per factor, the sum of the rows' variances times their precision scales.
  std::vector<double> variances;
  double error = 0;
};

Task Posterior::start() {
  const int width = means.width();
  moments_ = DenseMatrix::unset(means.rows(), triangle(width) + width + 1);
  const DenseMatrix none(width, width);
  co_await parallelFor(Ranges(means.rows(), 4 * width * width), [&](int begin, int end) {
    for (int row = begin; row < end; ++row) storeMoments(row, none);
  });
}

void Posterior::storeMoments(int row, const DenseMatrix& covariance) {
  const int width = means.width();
  const float* mean = means[row];
  float* out = moments_[row];
  for (int first = 0; first < width; ++first) {
    for (int second = first; second < width; ++second)
      *out++ = covariance[first][second] + mean[first] * mean[second];
  }
  out = std::copy_n(mean, width, out);
  *out++ = 1;
  std::fill(out, moments_[row + 1], 0.0F);
}

void Posterior::readCovariance(int row, DenseMatrix& covariance) const {
  const float* mean = means[row];
  const float* moment = moments_[row];
  for (int first = 0; first < means.width(); ++first) {
    for (int second = first; second < means.width(); ++second)
      covariance[first][second] = covariance[second][first] = *moment++ - mean[first] * mean[second];
  }
}

Task Posterior::changeBasis(const DenseMatrix& basis) {
  const int width = means.width();
  co_await parallelFor(Ranges(means.rows(), width * width * (2 * width + 16)), [&](int begin, int end) {
    DenseMatrix covariance(width, width);
    Vector product(means.stride());
    const auto multiply = [&](DenseMatrix& table, int row) {
      std::fill(product.begin(), product.end(), 0.0F);
      addRows(product.data(), basis, nullptr, table[row], width);
      table.assign(row, product.data());
    };
    for (int row = begin; row < end; ++row) {
      // Bᵀ C B is (C B)ᵀ B.
      readCovariance(row, covariance);
      for (int first = 0; first < width; ++first) multiply(covariance, first);
      for (int first = 0; first < width; ++first) {
        for (int second = 0; second < first; ++second)
          std::swap(covariance[first][second], covariance[second][first]);
      }
      for (int first = 0; first < width; ++first) multiply(covariance, first);
      multiply(means, row);
      storeMoments(row, covariance);
    }
  });
}

// The row is fitted to rating − b with regressors z = (q, 1), where the other side's x is (q, b).
double Posterior::solve(int row, const float* ratingSums, float noisePrecision, Workspace& workspace) {
  const int width = means.width();
  const int bias = width - 1;
  const float* sums = moments_[row];
  const float* plain = sums + triangle(width);
  const float biasSquares = plain[-1];
  DenseMatrix& matrix = workspace.covariance;
  float* const right = workspace.right.data();
  for (int first = 0; first < bias; ++first) {
    for (int second = first; second < bias; ++second) matrix[first][second] = matrix[second][first] = *sums++;
    matrix[first][bias] = matrix[bias][first] = plain[first];
    right[first] = ratingSums[first] - *sums++;
  }
  matrix[bias][bias] = plain[width];
  right[bias] = ratingSums[width] - plain[bias];

  // In units of the noise, so that the sums need no scaling.
  const float precisionScale = prior.precisionScales[row];
  const auto penalty = [&](int factor) { return precisionScale * prior.precisions[factor] / noisePrecision; };
  for (int factor = 0; factor < width; ++factor) {
    matrix[factor][factor] += penalty(factor);
    workspace.pulled[factor] = right[factor] + penalty(factor) * prior.means[row][factor];
  }
  invert(matrix);
  float* const mean = means[row];
  means.clear(row);
  addRows(mean, matrix, nullptr, workspace.pulled.data(), width);
  matrix.scale(1 / noisePrecision);
  storeMoments(row, matrix);

  // With G the sums and P the penalties, (G + P) mean = pulled gives ⟨G, covariance + mean meanᵀ⟩ without G.
  double error = biasSquares - 2.0 * ratingSums[bias] + width / static_cast<double>(noisePrecision);
  for (int factor = 0; factor < width; ++factor) {
    error += mean[factor] * (workspace.pulled[factor] - 2.0 * right[factor]) -
             penalty(factor) * (matrix[factor][factor] + mean[factor] * mean[factor]);
    workspace.variances[factor] += precisionScale * matrix[factor][factor];
  }
  return error;
}

Task Posterior::update(const Posterior& other, const CsrMatrix& ratings, float noisePrecision,
                       double& error) {
  const int width = means.width();
  // Each row's sums take the place of its moments until it is solved.
  co_await multiply(ratings, ratings.view().weights, other.moments_, moments_);
  const Ranges ranges(ratings.starts, means.stride(), width * width * (width + 32));
  std::vector<Workspace> workspaces(ranges.size());
  co_await parallelFor(ranges.size(), [&](int range) {
    const int begin = ranges.begin(range);
    const int end = ranges.end(range);
    Workspace workspace{DenseMatrix(width, width), Vector(means.stride()), Vector(means.stride()),
                        std::vector<double>(width)};

    Vector ratingSums(means.stride() + 1);

    for (int row = begin; row < end; ++row) {
      const Row entries = ratings[row];
      if (entries.size == 0) continue;
      std::fill(ratingSums.begin(), ratingSums.end(), 0.0F);
      addRows(ratingSums.data(), other.means, entries.indices, entries.ratings, entries.size);
      ratingSums[width] = sumOf(entries.ratings, entries.size);
      workspace.error += solve(row, ratingSums.data(), noisePrecision, workspace);
    }
    workspaces[range].variances.swap(workspace.variances);
    workspaces[range].error = workspace.error;
  });
  error = 0;
  std::vector<double> variances(width);
  for (const Workspace& workspace : workspaces) {
    error += workspace.error;
    for (int factor = 0; factor < width; ++factor) variances[factor] += workspace.variances[factor];
  }
  co_await prior.update(means, variances);
  co_await Pause{};
  for (int row = 0; row < means.rows(); ++row) {
    if (ratings.count(row) == 0) means.assign(row, prior.means[row]);
  }
}

}  // namespace latentrec
