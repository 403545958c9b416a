#include "model/fold_in/refit.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace latentrec {
namespace {

RowValues solve(FoldIn& foldIn, const Row& entries, const Row& attributes) {
  const Folded& folded = foldIn.solve(entries, attributes);
  if (!std::all_of(folded.solution.begin(), folded.solution.end(),
                   [](float value) { return std::isfinite(value); }))
    throw std::range_error("The new ratings or weights are too far from those in training to fold in.");
  return {folded, entries.size};
}

// An item's count is kept apart from its fit, since not all of its users may be at hand.
void swapRow(FactorTerm& term, Side& side, int row, RowValues& values) {
  std::swap_ranges(side.vectors[row], side.vectors[row] + side.factors(), values.solution.begin());
  std::swap(side.biases[row], values.solution[side.factors()]);
  std::swap(side.scales[row], values.scale);
  std::swap(side.meanRatings[row], values.meanRating);
  if (&side != &term.users) return;
  std::swap(side.counts[row], values.count);
  if (term.calendar.isUsed()) term.timeEffects[row].swap(values.timeEffects);
}

void refitRows(FactorTerm& term, Side& side, const std::vector<int>& rows, const RowStore& entries,
               const RowStore& attributes, Transaction& transaction) {
  const auto foldIn = term.foldIn(side);
  for (const int row : rows) {
    if (side.isImported[row] != 0) continue;
    const auto values = std::make_shared<RowValues>(solve(*foldIn, entries[row], attributes[row]));
    transaction.toggle([&term, &side, row, values] { swapRow(term, side, row, *values); });
  }
}

using UserValues = std::vector<std::pair<int, RowValues*>>;

// The users of the changed cold items, as they fold in from their trained items alone. A vector that was
// fitted can stay as it is, but a projection holds each item of its history in full, and a new user has no
// vector.
UserValues withoutColdItems(FactorTerm& term, const Change& change) {
  const Dataset& data = change.data;
  const Side& side = term.users;
  const bool isProjection = std::visit([](const auto& rule) { return rule.kIsProjection; }, side.rule);
  std::vector<int> users;
  for (const int item : change.coldItems) {
    for (const int user : data.coldItemUsers[item].touched()) {
      if (side.isImported[user] == 0 && (isProjection || side.counts[user] == 0)) users.push_back(user);
    }
  }
  if (change.coldItems.size() > 1) std::ranges::sort(users);
  users.erase(std::unique(users.begin(), users.end()), users.end());
  const auto foldIn = term.foldIn(side);
  UserValues values;
  for (const int user : users) {
    auto found = term.warmUsers.find(user);
    if (found == term.warmUsers.end()) {
      const Row history = data.histories[user];
      Entries warm;
      for (int at = 0; at < history.size; ++at) {
        if (!data.isCold(history.indices[at])) warm.push(history[at]);
      }
      found = term.warmUsers.emplace(user, solve(*foldIn, warm.view(), data.attributesByUser[user])).first;
    }
    values.emplace_back(user, &found->second);
  }
  return values;
}

// A cold item is fitted to users whose vectors do not hold it. Else it would feed back into itself, and grow
// with each update.
void refitColdItems(FactorTerm& term, const Change& change, Transaction& transaction) {
  const auto swapUsers = [&term, users = std::make_shared<UserValues>(withoutColdItems(term, change))] {
    for (const auto& [user, values] : *users) swapRow(term, term.users, user, *values);
  };
  transaction.toggle(swapUsers);
  refitRows(term, term.items, change.coldItems, change.data.coldItemUsers, change.data.attributesByItem,
            transaction);
  transaction.toggle(swapUsers);
}

}  // namespace

void refit(FactorTerm& term, const Change& change, Transaction& transaction) {
  for (const int item : change.newPairItems) {
    transaction.onRollback([&term, item] { --term.items.counts[item]; });
    ++term.items.counts[item];
  }
  for (const int user : change.users) transaction.toggle([&term, user] { term.warmUsers.erase(user); });
  if (!change.coldItems.empty()) refitColdItems(term, change, transaction);
  refitRows(term, term.users, change.users, change.data.histories, change.data.attributesByUser, transaction);
}

}  // namespace latentrec
