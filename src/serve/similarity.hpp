#pragma once

#include "model/model.hpp"
#include "serve/lists.hpp"

// A similarity is the weighted mean of those that the ranker's terms give, from -1 to 1.
namespace latentrec {

Lists similarItems(const Model& model, int item, const Selection& selection);
Lists similarUsers(const Model& model, const Query& query, const Selection& selection);

}  // namespace latentrec
