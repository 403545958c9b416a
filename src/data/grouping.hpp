#pragma once

#include "data/csr_matrix.hpp"

// Arranges interactions by user or by item.
namespace latentrec {

// `matrix` gets each pair once. `events` is as in `mergeRepeats`.
Task groupByUser(Rows rows, int users, int items, CsrMatrix& matrix, CsrMatrix* events = nullptr);

// Times are left behind: nothing that reads by item needs them.
Task transpose(const CsrMatrix& matrix, CsrMatrix& transposed);

// The number of entries in each column.
Task countColumns(const CsrMatrix& matrix, std::vector<int>& counts);

}  // namespace latentrec
