#include "change/update.hpp"

#include <algorithm>
#include <map>

#include "data/events.hpp"

namespace latentrec {
namespace {

// Rows wait while taking them in would read more than this many entries, plus this many for each of them.
constexpr size_t kFreeWork = 512;
constexpr size_t kWorkPerRow = 16;

void resize(Dataset& data, const std::vector<Term*>& terms, const Shape& shape) {
  data.users = shape.users;
  data.items = shape.items;
  data.itemCounts.resize(shape.items);
  data.userAttributeHolders.resize(data.userAttributes = shape.userAttributes);
  for (Term* term : terms) term->resize(data);
}

void grow(Model& model, const Shape& shape, Transaction& transaction) {
  Dataset& data = model.data;
  const Shape old = data;
  const std::vector<Term*> terms = model.allTerms();
  transaction.onRollback([&data, terms, old, cold = data.coldItems.size()] {
    resize(data, terms, old);
    data.coldItems.resize(cold);
  });
  resize(data, terms, shape);
  for (int item = old.items; item < shape.items; ++item) data.coldItems.push_back(item);
}

void record(Edit& edit, const Batch& batch) {
  Journal& journal = edit.data.journal;
  edit.transaction.onRollback(
      [&journal, size = journal.size(), settled = journal.settled, work = journal.waitingWork] {
        journal.truncate(size);
        journal.settled = settled;
        journal.waitingWork = work;
      });
  if (batch.rows.size() == 0) return;
  journal.append(batch.rows.view());
  for (const int position : batch.rows.users) journal.users.push_back(batch.users[position]);
  journal.marks.resize(journal.size());
  journal.marks.back() = Journal::kEndsCall;

  size_t longest = 0;
  for (const int user : batch.users) longest = std::max<size_t>(longest, edit.data.eventsOf(user).size);
  for (const int item : batch.rows.indices)
    longest = std::max<size_t>(longest, edit.data.addedByItem[item].size);
  journal.waitingWork = std::max(journal.waitingWork, longest);
}

void addToUser(Edit& edit, int user, const std::vector<size_t>& rows, std::map<int, Entries>& byItems) {
  Journal& journal = edit.data.journal;
  const auto before = edit.data.histories[user].touched();
  std::set<int> newItems;
  Entries added;
  for (const size_t row : rows) {
    Entry entry = journal.view()[static_cast<int>(row)];
    const int item = entry.index;
    const bool isNew = !std::ranges::binary_search(before, item) && newItems.insert(item).second;
    if (isNew) journal.marks[row] |= Journal::kIsNewPair;
    if (isNew) edit.addToCount(item, 1);
    added.push(entry);
    entry.index = user;
    byItems[item].push(entry);
  }
  edit.setEvents(user, joinEvents(edit.data.eventsOf(user), byItem(added.view()).view()));
}

void addWaitingRows(Edit& edit) {
  Dataset& data = edit.data;
  Journal& journal = data.journal;
  std::map<int, std::vector<size_t>> byUsers;
  for (size_t row = journal.settled; row < journal.size(); ++row) byUsers[journal.users[row]].push_back(row);
  std::map<int, Entries> byItems;
  for (const auto& [user, rows] : byUsers) addToUser(edit, user, rows, byItems);
  for (const auto& [item, added] : byItems) {
    data.addedByItem.replace(item, joinEvents(data.addedByItem[item], added.view()), edit.transaction);
    edit.touchItem(item);
  }
  for (const int item : journal.waitingItems) edit.touchDescription(item);
  edit.transaction.toggle(
      [&journal, none = std::make_shared<std::vector<int>>()] { journal.waitingItems.swap(*none); });
  edit.transaction.onRollback([&journal, settled = journal.settled] { journal.settled = settled; });
  journal.settled = journal.size();
  journal.waitingWork = 0;
}

}  // namespace

bool update(Model& model, Additions additions) {
  const Journal& journal = model.data.journal;
  // A refusal must not be caused by the rows of an earlier call, which would then block every later one.
  const bool mayRefuse = journal.waiting() == 0;
  Edit edit(model);
  grow(model, additions, edit.transaction);
  additions.batch.rows.fillAbsentWeights();
  additions.batch.rows.dropAbsentColumns();
  record(edit, additions.batch);
  describe(edit, std::move(additions.descriptions));
  if (journal.waitingWork <= kFreeWork + kWorkPerRow * journal.waiting()) addWaitingRows(edit);
  edit.commit(mayRefuse);
  return journal.waiting() > 0;
}

void settle(Model& model) {
  Edit edit(model);
  addWaitingRows(edit);
  edit.commit();
}

}  // namespace latentrec
