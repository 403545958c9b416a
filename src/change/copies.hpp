#pragma once

#include <vector>

#include "model/model.hpp"

// Each of these turns a copy of a model into a smaller one. If it throws, the copy is of no further use.
namespace latentrec {

// By new index, the old one.
struct Kept {
  std::vector<int> users;
  std::vector<int> items;
  std::vector<int> userAttributes;
};

// Whether the model came from `fromFactors`.
bool hasImportedFactors(const Model& model);

// Keeps these users and items, in this order. The others must have no rows.
Kept compact(Model& copy, std::vector<int> users, std::vector<int> items);

// Keeps no user, and nothing that rests on fewer than `minUsers` people. The items keep the order of `items`.
// Throws if that would withhold most of the interactions.
Kept publish(Model& copy, std::vector<int> items, int minUsers);

}  // namespace latentrec
