#pragma once

#include <vector>

#include "change/edit.hpp"

namespace latentrec {

// A list of numbers for each of some users or items, end to end.
struct Descriptions {
  std::vector<int> owners;
  std::vector<int> sizes;
  std::vector<int> values;
};

struct AllDescriptions {
  // As indices.
  Descriptions userAttributes;
  // As keys: see `Dataset::itemAttributeKeys`.
  Descriptions itemAttributes;
  // As hashes of words.
  Descriptions itemText;
};

// Replaces the descriptions of those named. The model must have room for the users' attributes. The items
// then wait in the journal to be fitted.
void describe(Edit& edit, AllDescriptions descriptions);

// An empty one is left out, unless it is all that there is of an item.
AllDescriptions descriptionsOf(const Model& model);

bool isDescribed(const Dataset& data, int item);

}  // namespace latentrec
