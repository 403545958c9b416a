#include "change/edit.hpp"

#include <algorithm>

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
  const auto add = [&data = data, item](int amount) {
    data.itemCounts[item] += amount;
    data.addedPairs += amount;
  };
  transaction.onRollback([add, gain] { add(-gain); });
  add(gain);
}

void Edit::checkGrowth(int item) {
  constexpr int kMostTrainedUsers = 4;
  constexpr int kLeastAddedUsers = 20;
  const bool wasOutgrown = data.isOutgrown(item);
  if (!wasOutgrown && (data.isCold(item) || data.addedByItem[item].size < kLeastAddedUsers)) return;
  const auto added = static_cast<int>(mergeRepeats(data.addedByItem[item]).size());
  const int trained = data.itemCounts[item] - added;
  if (wasOutgrown == (added >= kLeastAddedUsers && trained > 0 && trained <= kMostTrainedUsers)) return;
  for (std::vector<int>* list : {&data.coldItems, &data.outgrownItems}) {
    const auto other = std::make_shared<std::vector<int>>(*list);
    std::erase(*other, item);
    if (!wasOutgrown) other->insert(std::ranges::lower_bound(*other, item), item);
    transaction.toggle([list, other] { list->swap(*other); });
  }
  model_.dropIndex();
}

void Edit::commit(bool mayRefuse) {
  Change change{data,     nullptr, {users_.begin(), users_.end()},
                {},       {},      {described_.begin(), described_.end()},
                mayRefuse};
  for (const auto& [item, gain] : gains_) {
    checkGrowth(item);
    change.items.push_back(item);
    change.gains.push_back(gain);
  }
  for (const TermSum* sum : model_.allSums()) {
    change.sum = sum;
    for (auto term = sum->terms.rbegin(); term != sum->terms.rend(); ++term)
      (*term)->update(change, transaction);
  }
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
