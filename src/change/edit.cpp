#include "change/edit.hpp"

#include "data/events.hpp"

namespace latentrec {

void Edit::setEvents(int user, Entries events) {
  Entries history = mergeRepeats(events.view());
  if (events.size() > history.size() || data.repeats[user].size > 0)
    data.repeats.replace(user, std::move(events), transaction);
  data.histories.replace(user, std::move(history), transaction);
  touchUser(user);
}

void Edit::addToCount(int item, int gain) {
  gains_[item] += gain;
  transaction.onRollback([&counts = data.itemCounts, item, gain] { counts[item] -= gain; });
  data.itemCounts[item] += gain;
}

void Edit::commit(bool mayRefuse) {
  Change change{data, {users_.begin(), users_.end()}, {}, {}, mayRefuse};
  for (const auto& [item, gain] : gains_) {
    change.items.push_back(item);
    change.gains.push_back(gain);
  }
  for (Term* term : model_.allTerms()) term->update(change, transaction);
  transaction.commit();
}

Entries withoutLast(const Row& events, Callback<int(int)> count) {
  Entries kept;
  for (int begin = 0, end = 0; begin < events.size; begin = end) {
    while (end < events.size && events.indices[end] == events.indices[begin]) ++end;
    for (int at = begin, last = end - count(events.indices[begin]); at < last; ++at) kept.push(events[at]);
  }
  return kept;
}

}  // namespace latentrec
