#include "change/copies.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "change/descriptions.hpp"
#include "change/steps.hpp"
#include "data/events.hpp"
#include "model/terms/factors.hpp"

namespace latentrec {
namespace {

// Training gives an attribute weights only if it has this many holders.
constexpr int kHoldersToLearn = 2;

Renumbering where(int count, Callback<bool(int)> stays) {
  std::vector<int> kept;
  for (int index = 0; index < count; ++index) {
    if (stays(index)) kept.push_back(index);
  }
  return {std::move(kept), count};
}

// By attribute, how many of `owners` hold it.
std::vector<int> holdersAmong(const std::vector<int>& owners, const RowStore& attributes, int count) {
  std::vector<int> holders(count);
  for (const int owner : owners) {
    for (const int attribute : attributes[owner].touched()) ++holders[attribute];
  }
  return holders;
}

// Withheld rows and columns stay: these are data, and not something learned.
RowStore renumbered(const RowStore& store, const Renumbering& rows, const Renumbering& columns) {
  const Renumbering all(columns.kept, static_cast<int>(columns.targets.size()));
  const auto matrix = std::make_shared<CsrMatrix>();
  for (const int old : rows.kept) {
    const Row row = store[old];
    Entries entries;
    for (int at = 0; at < row.size; ++at) {
      Entry entry = row[at];
      entry.index = all.targets[entry.index];
      if (entry.index >= 0) entries.push(entry);
    }
    matrix->pushRow(std::ranges::is_sorted(entries.indices) ? entries.view() : byItem(entries.view()).view());
  }
  return RowStore(matrix);
}

void keepJournal(Journal& journal, const Subset& subset) {
  if (subset.users.kept.empty()) journal = {};
  for (size_t row = 0; row < journal.size(); ++row) {
    journal.users[row] = subset.users.targets[journal.users[row]];
    if (!journal.has(row, Journal::kIsVoid))
      journal.indices[row] = subset.items.targets[journal.indices[row]];
    if (journal.users[row] < 0 || journal.indices[row] < 0)
      throw std::invalid_argument(
          "The model is damaged: it has rows of a user or an item that it does not list.");
  }
}

void keepData(Dataset& data, const Subset& subset) {
  const Renumbering& items = subset.items;
  data.histories = renumbered(data.histories, subset.users, items);
  data.repeats = renumbered(data.repeats, subset.users, items);
  data.attributesByUser = renumbered(data.attributesByUser, subset.users, subset.userAttributes);
  data.attributesByItem = renumbered(data.attributesByItem, items, subset.itemAttributes);
  const auto words = std::make_shared<CsrMatrix>();
  for (const int item : items.kept) words->pushRow(data.wordsByItem[item]);
  data.wordsByItem = RowStore(words);
  gather(data.userAttributeHolders, subset.userAttributes.kept);
  gather(data.itemAttributeKeys, subset.itemAttributes.kept);
  items.apply(data.itemCounts);
  const auto count = [](const Renumbering& part) { return static_cast<int>(part.kept.size()); };
  data.coldItems = where(count(items), [&](int item) {
                     return items.sources[item] < 0 || data.isCold(items.sources[item]);
                   }).kept;
  data.outgrownItems =
      where(count(items), [&](int item) { return data.isOutgrown(items.sources[item]); }).kept;
  static_cast<Shape&>(data) = {count(subset.users), count(items), count(subset.userAttributes),
                               count(subset.itemAttributes)};
  keepJournal(data.journal, subset);
  indexJournal(data);
}

Kept keep(Model& model, const Subset& subset) {
  keepData(model.data, subset);
  for (Term* term : model.allTerms()) term->keep(subset);
  model.dropIndex();
  // An item without users is fitted to its description alone.
  Edit edit(model);
  for (const int item : model.data.coldItems) {
    if (subset.minUsers > 1 && model.data.itemCounts[item] == 0) edit.touchDescription(item);
  }
  edit.commit();
  return {subset.users.kept, subset.items.kept, subset.userAttributes.kept};
}

bool isImported(const Model& model, int item) {
  const auto* factors = model.ranker.find<FactorTerm>();
  return factors != nullptr && factors->items.isImported[item] != 0;
}

// By item, whether enough people stand behind it. Imported factors come with no counts, and are the caller's
// own to publish.
std::vector<uint8_t> findCommonItems(const Model& model, int minUsers) {
  std::vector<uint8_t> isCommon(model.data.items);
  for (int item = 0; item < model.data.items; ++item)
    isCommon[item] = model.data.itemCounts[item] >= minUsers || isImported(model, item) ? 1 : 0;
  return isCommon;
}

void requireEnoughLeft(const Dataset& data, const std::vector<int>& items,
                       const std::vector<uint8_t>& isCommon, int minUsers) {
  int64_t all = 0;
  int64_t withheld = 0;
  for (const int item : items) {
    all += std::max(data.itemCounts[item], int{isCommon[item]});
    if (isCommon[item] == 0) withheld += data.itemCounts[item];
  }
  if (2 * withheld <= all && all > 0) return;
  throw std::range_error(
      "A published model leaves out items with fewer than " + std::to_string(minUsers) +
      " users, which would give those people's histories away. Here they have " +
      std::to_string(all > 0 ? 100 * withheld / all : 100) +
      "% of the interactions, so too little would be left. Train on more people's rows. For "
      "made-up or public data, save with minUsers: 1.");
}

// What was learned for an attribute is close to the mean of its items' factors. So if a withheld item had a
// part in that, enough others must hide it. An attribute of one common item links it to nothing, and goes.
Renumbering publishedItemAttributes(const Dataset& data, const std::vector<int>& items,
                                    const std::vector<uint8_t>& isCommon, int minUsers) {
  const auto holders = [&](const std::vector<int>& owners) {
    return holdersAmong(owners, data.attributesByItem, data.itemAttributes);
  };
  const std::vector<int> all = holders(items);
  const std::vector<int> common =
      holders(where(data.items, [&](int item) { return isCommon[item] != 0; }).kept);
  const std::vector<int> rare =
      holders(where(data.items, [&](int item) { return isCommon[item] == 0 && !data.isCold(item); }).kept);
  Renumbering attributes = where(
      data.itemAttributes, [&](int attribute) { return all[attribute] > (common[attribute] > 0 ? 1 : 0); });
  for (int attribute = 0; attribute < data.itemAttributes; ++attribute) {
    if (rare[attribute] > 0 && common[attribute] < minUsers) attributes.withhold(attribute);
  }
  return attributes;
}

}  // namespace

bool hasImportedFactors(const Model& model) {
  return !where(model.data.items, [&](int item) { return isImported(model, item); }).kept.empty();
}

Kept compact(Model& copy, std::vector<int> users, std::vector<int> items) {
  const Dataset& data = copy.data;
  const std::vector<int> userHolders = holdersAmong(users, data.attributesByUser, data.userAttributes);
  const std::vector<int> itemHolders = holdersAmong(items, data.attributesByItem, data.itemAttributes);
  return keep(
      copy,
      {data,
       {std::move(users), data.users},
       {std::move(items), data.items},
       where(data.userAttributes,
             [&](int at) { return userHolders[at] > 0 || data.userAttributeHolders[at] >= kHoldersToLearn; }),
       where(data.itemAttributes, [&](int at) { return itemHolders[at] > 0; })});
}

Kept publish(Model& copy, std::vector<int> items, int minUsers) {
  const Dataset& data = copy.data;
  keepWholeSteps(copy, minUsers);
  const std::vector<uint8_t> isCommon = findCommonItems(copy, minUsers);
  requireEnoughLeft(data, items, isCommon, minUsers);
  std::erase_if(items, [&](int item) { return isCommon[item] == 0 && !isDescribed(data, item); });
  Subset subset{data,
                {{}, data.users},
                {items, data.items},
                where(data.userAttributes, [&](int at) { return data.userAttributeHolders[at] >= minUsers; }),
                publishedItemAttributes(data, items, isCommon, minUsers),
                minUsers};
  for (const int item : items) {
    if (isCommon[item] == 0) subset.items.withhold(item);
  }
  return keep(copy, subset);
}

}  // namespace latentrec
