#pragma once

#include "serve/arrangement.hpp"

// A similarity is the weighted mean of those that the ranker's terms give, from -1 to 1.
namespace latentrec {

// How like `item` each of `candidates` is.
Vector itemSimilarities(const Model& model, int item, std::span<const int> candidates);

Lists similarItems(const Model& model, int item, const Arrangement& arrangement);
Lists similarUsers(const Model& model, const Query& query, const Selection& selection);

}  // namespace latentrec
