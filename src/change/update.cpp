#include "change/update.hpp"

#include <algorithm>
#include <map>

#include "data/grouping.hpp"

namespace latentrec {
namespace {

// With this many users a cold item is as well placed as it will be, and folding it in again for each further
// one would make an update cost more than its own rows.
constexpr int kUsersToSettle = 2000;

void resize(Dataset& data, const std::vector<Term*>& terms, int users, int items) {
  data.users = users;
  data.items = items;
  data.itemCounts.resize(items);
  for (Term* term : terms) term->resize(data);
}

void grow(Model& model, int users, int items, Transaction& transaction) {
  Dataset& data = model.data;
  const Shape old = data;
  const std::vector<Term*> terms = model.allTerms();
  transaction.onRollback([&data, terms, old, cold = data.coldItems.size()] {
    resize(data, terms, old.users, old.items);
    data.coldItems.resize(cold);
  });
  resize(data, terms, users, items);
  for (int item = old.items; item < items; ++item) data.coldItems.push_back(item);
}

void addEvents(Dataset& data, int user, const Row& added, Transaction& transaction) {
  Entries events = joinEvents(data.eventsOf(user), added);
  Entries history = mergeRepeats(events.view());
  if (events.size() > history.size() || data.repeats[user].size > 0)
    data.repeats.replace(user, std::move(events), transaction);
  data.histories.replace(user, std::move(history), transaction);
}

}  // namespace

void update(Model& model, const Batch& batch, int users, int items) {
  Dataset& data = model.data;
  CsrMatrix pairs;
  CsrMatrix repeats;
  groupByUser(batch.rows, static_cast<int>(batch.users.size()), items, pairs, &repeats).finish();
  const CsrMatrix& events = repeats.size() > 0 ? repeats : pairs;

  Transaction transaction;
  grow(model, users, items, transaction);

  // In order of user, as each cold item's row must be.
  std::map<int, int> positions;
  for (int position = 0; position < pairs.rows(); ++position) positions[batch.users[position]] = position;
  std::map<int, Entries> newColdItemUsers;
  Change change{data};
  for (const auto& [user, position] : positions) {
    const Row row = pairs[position];
    const auto before = data.histories[user].touched();
    for (int at = 0; at < row.size; ++at) {
      const int item = row.indices[at];
      if (!std::binary_search(before.begin(), before.end(), item)) change.newPairItems.push_back(item);
      if (!data.isCold(item) || data.coldItemUsers[item].size >= kUsersToSettle) continue;
      Entry entry = row[at];
      entry.index = user;
      newColdItemUsers[item].push(entry);
    }
    addEvents(data, user, events[position], transaction);
    change.users.push_back(user);
  }
  for (const int item : change.newPairItems) {
    transaction.onRollback([&data, item] { --data.itemCounts[item]; });
    ++data.itemCounts[item];
  }
  for (const auto& [item, added] : newColdItemUsers) {
    data.coldItemUsers.replace(item, mergeRepeats(joinEvents(data.coldItemUsers[item], added.view()).view()),
                               transaction);
    change.coldItems.push_back(item);
  }
  for (Term* term : model.allTerms()) term->update(change, transaction);
  transaction.commit();
}

}  // namespace latentrec
