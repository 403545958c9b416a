#include "change/remove.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "change/descriptions.hpp"
#include "change/steps.hpp"

namespace latentrec {
namespace {

using IsTaken = Callback<bool(int user, int item)>;

constexpr int kAllRepeats = 1 << 30;

// Takes pairs out of everything but the journal, and returns their rows in that. Only `users` have any.
std::vector<size_t> takePairs(Edit& edit, const std::set<int>& users, IsTaken isTaken) {
  Dataset& data = edit.data;
  const Journal& journal = data.journal;
  for (const int user : users)
    edit.setEvents(user, withoutLast(data.eventsOf(user),
                                     [&](int item) { return isTaken(user, item) ? kAllRepeats : 0; }));
  std::vector<size_t> rows;
  std::set<int> items;
  for (size_t row = 0; row < journal.size(); ++row) {
    const int item = journal.has(row, Journal::kIsVoid) ? -1 : journal.indices[row];
    if (!isTaken(journal.users[row], item)) continue;
    rows.push_back(row);
    if (item < 0) continue;
    items.insert(item);
    edit.addToCount(item, journal.has(row, Journal::kIsNewPair) ? -1 : 0);
  }
  for (const int item : items) {
    data.addedByItem.replace(
        item,
        withoutLast(data.addedByItem[item], [&](int user) { return isTaken(user, item) ? kAllRepeats : 0; }),
        edit.transaction);
  }
  return rows;
}

// `rows` are in order. It does not allocate.
void eraseRows(Journal& journal, const std::vector<size_t>& rows) {
  if (rows.empty()) return;
  size_t size = rows.front();
  auto next = rows.begin();
  for (size_t row = size; row < journal.size(); ++row) {
    if (next != rows.end() && *next == row) {
      ++next;
      continue;
    }
    journal.users[size] = journal.users[row];
    journal.marks[size] = journal.marks[row];
    journal.set(size++, journal.view()[static_cast<int>(row)]);
  }
  journal.truncate(journal.settled = size);
}

// A change that people asked for, and that a published file must therefore not show by itself.
std::vector<int> takeBack(Edit& edit, const std::set<int>& users, IsTaken isTaken) {
  Dataset& data = edit.data;
  Journal& journal = data.journal;
  const std::vector<size_t> rows = takePairs(edit, users, isTaken);
  std::vector<int> orphans;
  for (const size_t row : rows) {
    const int item = journal.indices[row];
    if (!journal.has(row, Journal::kIsVoid) && data.addedByItem[item].size == 0 && data.isCold(item) &&
        !data.isOutgrown(item) && !isDescribed(data, item))
      orphans.push_back(item);
  }
  edit.commit();
  const auto first = std::ranges::find_if(journal.users, [&](int user) { return users.contains(user); });
  if (first == journal.users.end()) return orphans;
  withdrawSteps(journal, first - journal.users.begin());
  eraseRows(journal, rows);
  restartCount(journal);
  return orphans;
}

}  // namespace

std::vector<int> removePairs(Model& model, const Rows& pairs) {
  std::set<std::pair<int, int>> held;
  std::set<int> users;
  for (size_t at = 0; at < pairs.size(); ++at) {
    if (!std::ranges::binary_search(model.data.histories[pairs.users[at]].touched(), pairs.indices[at]))
      continue;
    held.emplace(pairs.users[at], pairs.indices[at]);
    users.insert(pairs.users[at]);
  }
  Edit edit(model);
  return takeBack(edit, users, [&](int user, int item) { return held.contains({user, item}); });
}

std::vector<int> forget(Model& model, int user) {
  Dataset& data = model.data;
  const std::vector<Term*> terms = model.allTerms();
  Edit edit(model);
  data.attributesByUser.replace(user, {}, edit.transaction);
  std::vector<int> orphans =
      takeBack(edit, {user}, [user](int owner, int /*item*/) { return owner == user; });
  for (RowStore* store : {&data.histories, &data.repeats, &data.attributesByUser}) store->overwriteBase(user);
  for (Term* term : terms) term->forget(user);
  return orphans;
}

void removeItem(Model& model, int item) {
  Dataset& data = model.data;
  std::set<int> users;
  for (int user = 0; user < data.users; ++user) {
    if (std::ranges::binary_search(data.histories[user].touched(), item)) users.insert(user);
  }
  Edit edit(model);
  const std::vector<size_t> rows =
      takePairs(edit, users, [item](int /*user*/, int other) { return other == item; });
  if (isDescribed(data, item)) {
    for (RowStore* store : {&data.attributesByItem, &data.wordsByItem})
      store->replace(item, {}, edit.transaction);
    edit.touchDescription(item);
  }
  edit.commit();
  for (const size_t row : rows) {
    data.journal.marks[row] |= Journal::kIsVoid;
    data.journal.set(row, {0, kAbsent, 1, kAbsent});
  }
}

}  // namespace latentrec
