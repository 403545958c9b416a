#pragma once

#include <Eigen/Core>

#include "data/sparse.hpp"
#include "data/task.hpp"
#include "linalg/table.hpp"

namespace latentrec {

// For the small matrices, no larger than factors × factors, that need double precision.
using Matrix = Eigen::MatrixXd;

Table toTable(const Matrix& matrix);

// out += Σ weights[n] · table[indices[n]], over `count` terms. Null weights are ones, or null indices count
// up.
void addRows(float* out, const Table& table, const int* indices, const float* weights, int count);

// table[indices[n]] ← keep · table[indices[n]] + change, for `count` rows.
void blendRows(Table& table, const int* indices, int count, float keep, const float* change);

// out[n] = table[indices[n]] · vector, for `count` rows. `out` has room for `count` rounded up to whole
// vectors.
void dotRows(float* out, const Table& table, const int* indices, int count, const float* vector);

// The mean of the rows whose `counts` are not zero, in a padded vector with room for a bias.
Vector meanRow(const Table& table, const std::vector<int>& counts);

// The dot product of each column of `a` with the same column of `b`.
Vector columnDots(const Table& a, const Table& b);

// out += left[begin:end]ᵀ right[begin:end], where `out` has `left.stride()` rows.
// When both are one table, only the upper triangle is complete.
void addCrossProducts(Table& out, const Table& left, const Table& right, int begin, int end);

// out = matrix · table, where `values` has one weight per entry of the matrix, or is null for ones.
// `out` is reshaped to fit.
Task multiply(const Sparse& matrix, const float* values, const Table& table, Table& out);

// table ← table · small.
Task transform(Table& table, Table small);

// out = leftᵀ right.
Task crossProducts(const Table& left, const Table& right, Matrix& out);

}  // namespace latentrec
