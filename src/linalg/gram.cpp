#include "linalg/gram.hpp"

#include <algorithm>

#include "runtime/parallel.hpp"

namespace latentrec {

DenseMatrix toDense(const Eigen::MatrixXd& matrix) {
  DenseMatrix table(static_cast<int>(matrix.rows()), static_cast<int>(matrix.cols()));
  for (int row = 0; row < table.rows(); ++row) {
    for (int column = 0; column < table.width(); ++column)
      table[row][column] = static_cast<float>(matrix(row, column));
  }
  return table;
}

Task crossProducts(const DenseMatrix& left, const DenseMatrix& right, Eigen::MatrixXd& out) {
  // Floats within a range and doubles across them. A batch at a time bounds the memory of the partial sums.
  constexpr int kBatch = 16;
  const Ranges ranges(left.rows(), std::min((left.stride() + 32) * (right.stride() + 32), 1 << 14));
  std::vector<DenseMatrix> parts(kBatch);
  out.setZero(left.width(), right.width());
  for (int first = 0; first < ranges.size(); first += kBatch) {
    const int count = std::min(kBatch, ranges.size() - first);
    co_await parallelFor(count, [&](int part) {
      parts[part] = DenseMatrix(left.stride(), right.width());
      addCrossProducts(parts[part], left, right, ranges.begin(first + part), ranges.end(first + part));
    });
    for (int part = 0; part < count; ++part) {
      for (int row = 0; row < left.width(); ++row) {
        for (int column = 0; column < right.width(); ++column) out(row, column) += parts[part][row][column];
      }
    }
  }
  if (&left != &right) co_return;
  for (int row = 0; row < left.width(); ++row) {
    for (int column = 0; column < row; ++column) out(row, column) = out(column, row);
  }
}

}  // namespace latentrec
