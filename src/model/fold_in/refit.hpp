#pragma once

#include "model/terms/factors.hpp"

namespace latentrec {

// Folds in again the cold items that have new users, and then the users who have new rows.
void refit(FactorTerm& term, const Change& change, Transaction& transaction);

}  // namespace latentrec
