#include "change/steps.hpp"

#include <map>
#include <set>

namespace latentrec {
namespace {

size_t endOfLastStep(const Journal& journal, int minUsers) {
  size_t end = 0;
  std::set<int> people;
  for (size_t row = 0; row < journal.size(); ++row) {
    if (journal.has(row, Journal::kIsNewPair)) people.insert(journal.users[row]);
    if (journal.has(row, Journal::kEndsCall) && std::ssize(people) >= minUsers) end = row + 1;
    if (end == row + 1 || journal.has(row, Journal::kRestartsCount)) people.clear();
  }
  return end;
}

}  // namespace

void keepWholeSteps(Model& model, int minUsers) {
  Edit edit(model);
  Dataset& data = model.data;
  Journal& journal = data.journal;
  const size_t end = endOfLastStep(journal, minUsers);
  // By user and item, how many rows go.
  std::map<int, std::map<int, int>> taken;
  for (size_t row = 0; row < journal.size(); ++row) {
    if (journal.has(row, Journal::kIsVoid)) continue;
    edit.touchUser(journal.users[row]);
    edit.addToCount(journal.indices[row], row >= end && journal.has(row, Journal::kIsNewPair) ? -1 : 0);
    if (row >= end) ++taken[journal.users[row]][journal.indices[row]];
  }
  for (auto& [user, counts] : taken)
    edit.setEvents(user,
                   withoutLast(data.eventsOf(user), [&counts = counts](int item) { return counts[item]; }));
  journal.truncate(journal.settled = end);
  indexJournal(data);
  edit.commit();
}

void withdrawSteps(Journal& journal, size_t row) {
  while (row > 0 && !journal.has(row - 1, Journal::kEndsCall)) --row;
  for (; row < journal.size(); ++row) journal.marks[row] &= ~Journal::kEndsCall;
}

void restartCount(Journal& journal) {
  if (journal.size() > 0) journal.marks.back() |= Journal::kRestartsCount;
}

}  // namespace latentrec
