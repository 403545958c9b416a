#pragma once

#include <span>

#include "linalg/dense_matrix.hpp"

// How like a query each of some candidate rows is, from -1 to 1.
namespace latentrec {

// The cosines of `query − origin` with each `row − origin`, with each column weighted by `metric`. Zero where
// either has no length. All three are padded like a row.
Vector cosines(const float* query, const DenseMatrix& rows, std::span<const int> candidates,
               const float* origin, const float* metric);

// 1 − |value − query| / the largest such distance among all of `values`.
Vector closeness(float query, const Vector& values, std::span<const int> candidates);

// Gives a padded vector this length, unless it is all but zero, and returns what it was multiplied by.
float normalize(float* vector, int packets, float length = 1);

}  // namespace latentrec
