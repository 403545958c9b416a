#include "train/bayesian/covariance.hpp"

#include "linalg/svd.hpp"

namespace latentrec {
namespace {

// A covariance is drawn this far toward a multiple of the identity. Left alone, it would drop weak directions
// before they had found their pattern.
constexpr double kShrinkage = 0.3;

// The prior's own variances, and between factors the mean of E[(x − prior mean)(x − prior mean)ᵀ].
Task priorCovariance(const Posterior& side, const CsrMatrix& ratings, Eigen::MatrixXd& covariance) {
  const int factors = side.means.width() - 1;
  DenseMatrix own(factors + 1, factors + 1);
  covariance.setZero(factors, factors);
  double rows = 1;
  co_await eachRow(ratings, [&](int row) {
    if (ratings.count(row) == 0) return;
    side.readCovariance(row, own);
    const auto deviation = [&](int factor) {
      return side.means[row][factor] - side.prior.means[row][factor];
    };
    for (int first = 0; first < factors; ++first) {
      for (int second = 0; second < factors; ++second) {
        covariance(second, first) +=
            side.prior.precisionScales[row] * (own[first][second] + deviation(first) * deviation(second));
      }
    }
    ++rows;
  });
  covariance /= rows;
  for (int factor = 0; factor < factors; ++factor)
    covariance(factor, factor) = 1 / side.prior.precisions[factor];
}

// The same change of basis, for rows that end in a bias.
DenseMatrix withBias(const Eigen::MatrixXd& basis) {
  Eigen::MatrixXd whole = Eigen::MatrixXd::Identity(basis.rows() + 1, basis.cols() + 1);
  whole.topLeftCorner(basis.rows(), basis.cols()) = basis;
  return toDense(whole);
}

Eigen::VectorXd rootsOfEigenvalues(Eigen::MatrixXd& symmetric) {
  return diagonalize(symmetric).cwiseMax(1e-12).cwiseSqrt();
}

}  // namespace

// With the users' covariance L Lᵀ and Lᵀ (the items') L = V D² Vᵀ, both become D for B = L⁻ᵀ V √D.
Task learnFullCovariances(Posterior& users, Posterior& items, const Standardized& data) {
  Eigen::MatrixXd axes;
  Eigen::MatrixXd ofItems;
  co_await priorCovariance(users, data.byUser, axes);
  co_await priorCovariance(items, data.byItem, ofItems);
  const Eigen::VectorXd spreads = rootsOfEigenvalues(axes);
  const Eigen::MatrixXd root = axes * spreads.asDiagonal();
  const Eigen::MatrixXd inverseRoot = axes * spreads.cwiseInverse().asDiagonal();
  Eigen::MatrixXd turn = root.transpose().lazyProduct(Eigen::MatrixXd(ofItems.lazyProduct(root)));
  const Eigen::VectorXd variances = rootsOfEigenvalues(turn);
  const Eigen::VectorXd roots = variances.cwiseSqrt();
  const Eigen::MatrixXd forUsers = inverseRoot.lazyProduct(turn) * roots.asDiagonal();
  const Eigen::MatrixXd forItems = root.lazyProduct(turn) * roots.cwiseInverse().asDiagonal();

  // The users' covariances are next read after they have been solved again.
  const DenseMatrix userBasis = withBias(forUsers);
  const DenseMatrix itemBasis = withBias(forItems);
  co_await transform(users.means, userBasis);
  co_await items.changeBasis(itemBasis);
  co_await users.prior.changeBasis(userBasis);
  co_await items.prior.changeBasis(itemBasis);
  for (int factor = 0; factor < variances.size(); ++factor)
    users.prior.precisions[factor] = items.prior.precisions[factor] =
        static_cast<float>(1 / ((1 - kShrinkage) * variances[factor] + kShrinkage * variances.mean()));
}

}  // namespace latentrec
