#pragma once

#include <vector>

#include "model/model.hpp"

// Rows that `update` added are taken back along with all that they taught. What training learned from a row
// stays. An index stays in place, with nothing in it, until `compact`.
namespace latentrec {

// These two return the items that only `update` had brought, and that now have no rows and no description.
std::vector<int> removePairs(Model& model, const Rows& pairs);
std::vector<int> forget(Model& model, int user);

// Takes the item out of every history.
void removeItem(Model& model, int item);

}  // namespace latentrec
