#pragma once

#include <Eigen/Core>

#include "linalg/products.hpp"

// Eigen holds the small matrices, no larger than factors × factors, that need double precision.
namespace latentrec {

DenseMatrix toDense(const Eigen::MatrixXd& matrix);

// out = leftᵀ right.
Task crossProducts(const DenseMatrix& left, const DenseMatrix& right, Eigen::MatrixXd& out);

}  // namespace latentrec
