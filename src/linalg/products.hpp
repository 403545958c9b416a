#pragma once

#include "data/csr_matrix.hpp"
#include "linalg/dense_matrix.hpp"
#include "runtime/task.hpp"

namespace latentrec {

// out += Σ weights[n] · table[indices[n]], over `count` terms. Null weights are ones, or null indices count
// up.
void addRows(float* out, const DenseMatrix& table, const int* indices, const float* weights, int count);

// table[indices[n]] ← keep · table[indices[n]] + change, for `count` rows.
void axpbyRows(DenseMatrix& table, const int* indices, int count, float keep, const float* change);

// out[n] = table[indices[n]] · vector, for `count` rows. `out` has room for `count` rounded up to whole
// vectors.
void dotRows(float* out, const DenseMatrix& table, const int* indices, int count, const float* vector);

// The mean of the rows whose `counts` are not zero, in a padded vector with room for a bias.
Vector meanRow(const DenseMatrix& table, const std::vector<int>& counts);

// The dot product of each column of `a` with the same column of `b`.
Vector columnDots(const DenseMatrix& a, const DenseMatrix& b);

// out[0 : end − begin] += left[begin:end] right.
void addProducts(DenseMatrix& out, const DenseMatrix& left, int begin, int end, const DenseMatrix& right);

// out += left[begin:end]ᵀ right[begin:end], where `out` has `left.stride()` rows.
// When both are one table, only the upper triangle is complete.
void addCrossProducts(DenseMatrix& out, const DenseMatrix& left, const DenseMatrix& right, int begin,
                      int end);

// out = matrix · table, where `values` has one weight per entry of the matrix, or is null for ones.
// `out` is reshaped to fit.
Task multiply(const CsrMatrix& matrix, const float* values, const DenseMatrix& table, DenseMatrix& out);

// table ← table · small.
Task transform(DenseMatrix& table, DenseMatrix small);

}  // namespace latentrec
