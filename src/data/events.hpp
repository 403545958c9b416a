#pragma once

#include "data/csr_matrix.hpp"

// A user's events are all of their rows, repeats included. They are held by item, with each item's repeats in
// the order that they came. That loses nothing, and for a user with no repeats it is their row of the matrix,
// which then need not be held twice.
namespace latentrec {

// One user's rows, in the order that they came, as events.
Entries byItem(const Row& rows);

// Oldest first, after those without a time. Events with one time keep their order.
Entries inTimeOrder(const Row& events);

// Each user's events in time order, in a matrix whose rows are therefore not in order of index.
Task inTimeOrder(const CsrMatrix& events, CsrMatrix& ordered);

// The events of both rows, with an item's `newer` ones after its `older` ones.
Entries joinEvents(const Row& older, const Row& newer);

bool hasRepeats(const Row& events);

// One entry for each item: its latest rating, or else its summed weight.
Entries mergeRepeats(const Row& events);

// The same for every row, in place. If any pair is repeated, `unmerged` first gets a copy of the matrix.
Task mergeRepeats(CsrMatrix& matrix, CsrMatrix* unmerged);

// The events, but for an item that was rated only its merged entry: the latest rating overrules the rest.
Entries standingEvents(const Row& events);

}  // namespace latentrec
