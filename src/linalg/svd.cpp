#include "linalg/svd.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "runtime/parallel.hpp"

namespace latentrec {
namespace {

// Squares of floats resolve no singular value below this share of the largest.
constexpr double kSmallestValue = 1e-3;

// Replaces the Gram matrix of some columns by the triangle that makes them orthonormal, and returns its
// smallest pivot, which is near 1 for columns that were nearly orthogonal. The diagonal is raised by more
// than the matrix's rounding error (Fukaya et al., 2020), so dependent columns come out short instead of
// blowing up.
double inverseRoot(Eigen::MatrixXd& gram) {
  constexpr double kShift = 2e-5;
  const Eigen::Index size = gram.rows();
  Eigen::MatrixXd triangle = Eigen::MatrixXd::Zero(size, size);
  double smallest = 1;
  for (Eigen::Index column = 0; column < size; ++column) {
    const double squaredNorm = gram(column, column);
    if (!(squaredNorm > 1e-30)) continue;
    double rest = (1 + kShift) * squaredNorm;
    triangle(column, column) = 1;
    for (Eigen::Index earlier = 0; earlier < column; ++earlier) {
      const auto direction = triangle.col(earlier).head(earlier + 1);
      const double overlap = direction.dot(gram.col(column).head(earlier + 1));
      triangle.col(column).head(earlier + 1) -= overlap * direction;
      rest -= overlap * overlap;
    }
    smallest = std::min(smallest, rest / squaredNorm);
    triangle.col(column) *= rest > kShift / 2 * squaredNorm ? 1 / std::sqrt(rest) : 0;
  }
  gram.swap(triangle);
  return smallest;
}

// Cholesky QR, repeated while the columns are too close to dependent for one round to be accurate.
Task orthonormalize(DenseMatrix& basis, double smallestPivot) {
  constexpr int kMostRounds = 4;
  Eigen::MatrixXd gram;
  for (int round = 0; round < kMostRounds; ++round) {
    co_await crossProducts(basis, basis, gram);
    const double pivot = inverseRoot(gram);
    co_await transform(basis, toDense(gram));
    if (pivot >= smallestPivot) break;
  }
}

}  // namespace

Task Operator::apply(bool transposed, const DenseMatrix& table, DenseMatrix& out) const {
  const CsrMatrix& sparse = transposed ? byColumn : byRow;
  co_await multiply(sparse, sparse.ratings.data(), table, out);
  if (rowTerms.empty()) co_return;
  Eigen::MatrixXd inner;
  co_await crossProducts(transposed ? rowTerms : columnTerms, table, inner);
  const DenseMatrix small = toDense(inner);
  const DenseMatrix& outer = transposed ? columnTerms : rowTerms;
  co_await parallelFor(Ranges(out.rows(), 2000 + 4 * out.stride()), [&](int begin, int end) {
    for (int row = begin; row < end; ++row) addRows(out[row], small, nullptr, outer[row], outer.width());
  });
}

Eigen::VectorXd diagonalize(Eigen::MatrixXd& symmetric) {
  if (symmetric.size() == 0) return {};
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(symmetric);
  symmetric = solver.eigenvectors().rowwise().reverse();
  return solver.eigenvalues().reverse();
}

Task truncatedSvd(const Operator& matrix, int rank, int passes, Random& random, TruncatedSvd& result,
                  Callback<Task(int, double)> afterPass) {
  // The basis lives on the shorter side, where keeping it orthonormal costs least.
  const bool spansRows = matrix.byRow.rows() < matrix.byColumn.rows();
  const int size = std::min(matrix.byRow.rows(), matrix.byColumn.rows());
  const bool isWarm = !result.vectors.empty();
  DenseMatrix basis(size, std::min(padded(rank + std::max(8, isWarm ? 0 : rank / 4)), size));
  const bool isComplete = basis.width() == size;
  const uint64_t seed = random.next();
  co_await parallelFor(Ranges(size, 16 * basis.width()), [&](int begin, int end) {
    Random draws(Random(seed + begin).next());
    for (int row = begin; row < end; ++row) {
      for (int column = 0; column < basis.width(); ++column) {
        basis[row][column] = isComplete ? static_cast<float>(row == column)
                                        : draws.bell() / std::sqrt(static_cast<float>(size));
      }
    }
  });

  DenseMatrix image;
  DenseMatrix next;
  if (isWarm && !isComplete) {
    if (spansRows) co_await matrix.apply(false, result.vectors, next);
    const DenseMatrix& start = spansRows ? next : result.vectors;
    for (int row = 0; row < size; ++row) std::copy_n(start[row], std::min(start.width(), rank), basis[row]);
  }
  result = TruncatedSvd();
  for (int pass = 1; pass <= passes && !isComplete; ++pass) {
    co_await matrix.apply(spansRows, basis, image);
    co_await matrix.apply(!spansRows, image, next);
    // basis ← (Aᵀ A − shift) basis. The unwanted eigenvalues lie between 0 and the smallest Rayleigh
    // quotient, so a shift of half of that makes them shrink fastest.
    const Vector quotients = columnDots(basis, next);
    const auto [smallest, largest] = std::minmax_element(quotients.begin(), quotients.end());
    const float unit = *largest > 0 ? 1 / *largest : 1;
    const float shift = pass == 1 ? 0 : *smallest / 2;
    for (int row = 0; row < size; ++row) axpby(basis[row], -shift * unit, next[row], unit, basis.packets());
    co_await orthonormalize(basis, pass == passes ? 0.1 : 1e-3);
    double energy = 0;
    for (int column = 0; column < std::min(rank, basis.width()); ++column) energy += quotients[column];
    if (pass < passes) co_await afterPass(pass, energy);
  }
  next = DenseMatrix();

  Eigen::MatrixXd rotation;
  co_await matrix.apply(spansRows, basis, image);
  co_await crossProducts(image, image, rotation);
  co_await Pause{};
  const Eigen::VectorXd squares = diagonalize(rotation);
  co_await Pause{};
  if (!squares.allFinite())
    throw std::range_error("The ratings or weights span too wide a range to decompose.");
  result.values.clear();
  for (int kept = 0; kept < std::min<Eigen::Index>(rank, squares.size()); ++kept) {
    if (!(squares[kept] > kSmallestValue * kSmallestValue * squares[0]) || squares[kept] < 1e-30) break;
    result.values.push_back(static_cast<float>(std::sqrt(squares[kept])));
    if (spansRows) rotation.col(kept) /= std::sqrt(squares[kept]);
  }
  result.vectors = std::move(spansRows ? image : basis);
  image = basis = DenseMatrix();
  co_await transform(result.vectors, toDense(rotation).withWidth(static_cast<int>(result.values.size())));
}

}  // namespace latentrec
