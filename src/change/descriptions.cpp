#include "change/descriptions.hpp"

#include <algorithm>
#include <map>

#include "model/terms/content.hpp"

namespace latentrec {
namespace {

void replaceRows(RowStore& store, const Descriptions& given, Transaction& transaction) {
  auto next = given.values.begin();
  for (size_t at = 0; at < given.owners.size(); next += given.sizes[at++]) {
    const std::set<int> distinct(next, next + given.sizes[at]);
    store.replace(given.owners[at], {{distinct.begin(), distinct.end()}}, transaction);
  }
}

// Turns keys into indices, and gives an index to each new one.
void numberItemAttributes(Edit& edit, std::vector<int>& values) {
  if (values.empty()) return;
  std::vector<int>& keys = edit.data.itemAttributeKeys;
  edit.transaction.onRollback([&data = edit.data, count = edit.data.itemAttributes] {
    data.itemAttributeKeys.resize(data.itemAttributes = count);
  });
  std::map<int, int> indices;
  for (const int key : values) indices[key] = -1;
  for (int index = 0; index < std::ssize(keys); ++index) {
    if (const auto found = indices.find(keys[index]); found != indices.end()) found->second = index;
  }
  for (auto& [key, index] : indices) {
    if (index >= 0) continue;
    index = edit.data.itemAttributes++;
    keys.push_back(key);
  }
  for (int& value : values) value = indices[value];
}

Descriptions rowsOf(const RowStore& store, int rows, Callback<bool(int)> keepsEmpty) {
  Descriptions found;
  for (int owner = 0; owner < rows; ++owner) {
    const auto values = store[owner].touched();
    if (values.empty() && !keepsEmpty(owner)) continue;
    found.owners.push_back(owner);
    found.sizes.push_back(static_cast<int>(values.size()));
    found.values.insert(found.values.end(), values.begin(), values.end());
  }
  return found;
}

}  // namespace

void describe(Edit& edit, AllDescriptions descriptions) {
  auto& [ofUsers, ofItems, texts] = descriptions;
  numberItemAttributes(edit, ofItems.values);
  replaceRows(edit.data.attributesByUser, ofUsers, edit.transaction);
  replaceRows(edit.data.attributesByItem, ofItems, edit.transaction);
  replaceRows(edit.data.wordsByItem, texts, edit.transaction);
  for (const int user : ofUsers.owners) edit.touchUser(user);
  if (ofItems.owners.empty() && texts.owners.empty()) return;

  // Every item's weights for its features depend on all the descriptions, so small changes are gathered.
  Journal& journal = edit.data.journal;
  std::vector<int>& waiting = journal.waitingItems;
  edit.transaction.onRollback([&waiting, size = waiting.size()] { waiting.resize(size); });
  for (const Descriptions* given : {&ofItems, &texts})
    waiting.insert(waiting.end(), given->owners.begin(), given->owners.end());
  journal.waitingWork = std::max<size_t>(journal.waitingWork, edit.data.items);
  if (!edit.ranker.blend || edit.ranker.find<ContentTerm>() != nullptr) return;
  edit.transaction.onRollback(
      [&terms = edit.ranker.terms, size = edit.ranker.terms.size()] { terms.resize(size); });
  addContentTerm(edit.ranker).describe(edit.data);
}

AllDescriptions descriptionsOf(const Model& model) {
  const Dataset& data = model.data;
  const auto isUntouched = [&](int item) { return data.isCold(item) && data.itemCounts[item] == 0; };
  AllDescriptions all{rowsOf(data.attributesByUser, data.users, [](int) { return false; }),
                      rowsOf(data.attributesByItem, data.items, isUntouched),
                      rowsOf(data.wordsByItem, data.items, [](int) { return false; })};
  for (int& value : all.itemAttributes.values) value = data.itemAttributeKeys[value];
  return all;
}

bool isDescribed(const Dataset& data, int item) {
  return data.attributesByItem[item].size + data.wordsByItem[item].size > 0;
}

}  // namespace latentrec
