#include "linalg/svd.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "data/parallel.hpp"

namespace latentrec {
namespace {

// Squares of floats resolve no singular value below this share of the largest.
constexpr double kSmallestValue = 1e-3;

// Replaces the Gram matrix of some columns by the triangle that makes them orthonormal, and returns its
// smallest pivot, which is near 1 for columns that were nearly orthogonal. The diagonal is raised by more
// than the matrix's rounding error (Fukaya et al., 2020), so dependent columns come out short instead of
// blowing up.
double inverseRoot(Matrix& gram) {
  constexpr double kShift = 2e-5;
  const Eigen::Index size = gram.rows();
  Matrix triangle = Matrix::Zero(size, size);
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
Task orthonormalize(Table& basis, double smallestPivot) {
  constexpr int kMostRounds = 4;
  Matrix gram;
  for (int round = 0; round < kMostRounds; ++round) {
    co_await crossProducts(basis, basis, gram);
    const double pivot = inverseRoot(gram);
    co_await transform(basis, toTable(gram));
    if (pivot >= smallestPivot) break;
  }
}

}  // namespace

Task Operator::apply(bool transposed, const Table& table, Table& out) const {
  const Sparse& sparse = transposed ? byColumn : byRow;
  co_await multiply(sparse, sparse.ratings.data(), table, out);
  if (rowTerms.empty()) co_return;
  Matrix inner;
  co_await crossProducts(transposed ? rowTerms : columnTerms, table, inner);
  const Table small = toTable(inner);
  const Table& outer = transposed ? columnTerms : rowTerms;
  co_await parallelFor(Ranges(out.rows(), 2000 + 4 * out.stride()), [&](int begin, int end) {
    for (int row = begin; row < end; ++row) addRows(out[row], small, nullptr, outer[row], outer.width());
  });
}

Eigen::VectorXd diagonalize(Matrix& symmetric) {
  if (symmetric.size() == 0) return {};
  // This is SelfAdjointEigenSolver::compute with the reflections applied one at a time. Eigen's blocked way
  // of applying them would be a tenth of the download.
  const Eigen::Index size = symmetric.rows();
  const double scale = std::max(symmetric.diagonal().cwiseAbs().maxCoeff(), 1e-300);
  symmetric /= scale;
  const Eigen::Tridiagonalization<Matrix> reduced(symmetric);
  const Matrix& packed = reduced.packedMatrix();
  Eigen::SelfAdjointEigenSolver<Matrix> solver;
  solver.computeFromTridiagonal(packed.diagonal(), packed.diagonal(-1));
  const Eigen::VectorXd coefficients = reduced.householderCoefficients();
  for (Eigen::Index column = 0; column < size; ++column) {
    auto vector = symmetric.col(column);
    vector = solver.eigenvectors().col(size - 1 - column);
    for (Eigen::Index step = size - 2; step >= 0; --step) {
      const auto reflector = packed.col(step).tail(size - step - 2);
      const double overlap =
          coefficients[step] * (vector[step + 1] + reflector.dot(vector.tail(reflector.size())));
      vector[step + 1] -= overlap;
      vector.tail(reflector.size()) -= overlap * reflector;
    }
  }
  return scale * solver.eigenvalues().reverse();
}

Task truncatedSvd(const Operator& matrix, int rank, int passes, Random& random, TruncatedSvd& result,
                  Callback<Task(int, double)> afterPass) {
  // The basis lives on the shorter side, where keeping it orthonormal costs least.
  const bool spansRows = matrix.byRow.rows() < matrix.byColumn.rows();
  const int size = std::min(matrix.byRow.rows(), matrix.byColumn.rows());
  Table basis(size, std::min(padded(rank + std::max(8, rank / 4)), size));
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

  Table image;
  Table next;
  for (int pass = 1; pass <= passes && !isComplete; ++pass) {
    co_await matrix.apply(spansRows, basis, image);
    co_await matrix.apply(!spansRows, image, next);
    // Taking off half of the smallest eigenvalue in view centres the unwanted part of the spectrum on zero.
    const Vector quotients = columnDots(basis, next);
    const auto [smallest, largest] = std::minmax_element(quotients.begin(), quotients.end());
    const float unit = *largest > 0 ? 1 / *largest : 1;
    const float shift = pass == 1 ? 0 : *smallest / 2;
    for (int row = 0; row < size; ++row) blend(basis[row], -shift * unit, next[row], unit, basis.lanes());
    co_await orthonormalize(basis, pass == passes ? 0.1 : 1e-3);
    double energy = 0;
    for (int column = 0; column < std::min(rank, basis.width()); ++column) energy += quotients[column];
    if (pass < passes) co_await afterPass(pass, energy);
  }
  next = Table();

  Matrix rotation;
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
  image = basis = Table();
  co_await transform(result.vectors, toTable(rotation).withWidth(static_cast<int>(result.values.size())));
}

}  // namespace latentrec
