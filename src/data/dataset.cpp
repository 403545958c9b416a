#include "data/dataset.hpp"

#include <numeric>

#include "data/grouping.hpp"

namespace latentrec {

void indexJournal(Dataset& data) {
  const Journal& journal = data.journal;
  Rows transposed;
  data.addedPairs = 0;
  for (size_t row = 0; row < journal.size(); ++row) {
    if (journal.has(row, Journal::kIsVoid)) continue;
    if (journal.has(row, Journal::kIsNewPair)) ++data.addedPairs;
    Entry entry = journal.view()[static_cast<int>(row)];
    transposed.users.push_back(std::exchange(entry.index, journal.users[row]));
    transposed.push(entry);
  }
  data.trainedPairs = std::accumulate(data.itemCounts.begin(), data.itemCounts.end(), -data.addedPairs);
  data.addedByItem = {};
  if (transposed.size() == 0) return;
  const auto pairs = std::make_shared<CsrMatrix>();
  const auto events = std::make_shared<CsrMatrix>();
  groupByUser(std::move(transposed), data.items, data.users, *pairs, events.get()).finish();
  data.addedByItem = RowStore(events->size() > 0 ? events : pairs);
}

void countAttributeHolders(Dataset& data) {
  data.userAttributeHolders.assign(data.userAttributes, 0);
  for (int user = 0; user < data.users && data.userAttributes > 0; ++user) {
    if (data.histories[user].size == 0) continue;
    for (const int attribute : data.attributesByUser[user].touched()) ++data.userAttributeHolders[attribute];
  }
}

}  // namespace latentrec
