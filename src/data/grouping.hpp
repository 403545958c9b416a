#pragma once

#include "data/sparse.hpp"

// Arranges interactions by user or by item.
namespace latentrec {

Task groupByUser(Rows rows, int users, int items, Sparse& grouped);

// Times are left behind: nothing that reads by item needs them.
Task transpose(const Sparse& matrix, Sparse& transposed);

// The number of entries in each column.
Task countColumns(const Sparse& matrix, std::vector<int>& counts);

}  // namespace latentrec
