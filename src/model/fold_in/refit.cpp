#include "model/fold_in/refit.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "data/events.hpp"

namespace latentrec {
namespace {

// With this many users a cold item is as well placed as it will be, and more would only make updates slower.
constexpr int kUsersToSettle = 2000;

RowValues solve(FoldIn& foldIn, const Row& entries, const Row& attributes, const Change& change) {
  RowValues values{foldIn.solve(entries, attributes), entries.size};
  if (std::ranges::all_of(values.solution, [](float value) { return std::isfinite(value); })) return values;
  if (change.mayRefuse)
    throw std::range_error("The new ratings or weights are too far from those in training to fold in.");
  return {{Vector(values.solution.size()), Vector(values.timeEffects.size())}, entries.size};
}

void swapRow(FactorTerm& term, Side& side, int row, RowValues& values) {
  std::swap_ranges(side.vectors[row], side.vectors[row] + side.factors(), values.solution.begin());
  std::swap(side.biases[row], values.solution[side.factors()]);
  std::swap(side.scales[row], values.scale);
  std::swap(side.meanRatings[row], values.meanRating);
  std::swap(side.counts[row], values.count);
  if (&side == &term.users && term.calendar.isUsed()) term.timeEffects[row].swap(values.timeEffects);
}

void setRow(FactorTerm& term, Side& side, int row, RowValues fitted, Transaction& transaction) {
  const auto values = std::make_shared<RowValues>(std::move(fitted));
  transaction.toggle([&term, &side, row, values] { swapRow(term, side, row, *values); });
}

// Saves the trained values of an item that has just become outgrown, or puts them back if it no longer is.
void followGrowth(FactorTerm& term, int item, bool isOutgrown, Transaction& transaction) {
  const auto saved = term.trainedItems[item];
  if (isOutgrown != saved.empty()) return;
  const Side& side = term.items;
  Vector values;
  if (isOutgrown) {
    values.assign(side.vectors[item], side.vectors[item] + side.factors());
    values.insert(values.end(), {side.biases[item], side.scales[item], side.meanRatings[item],
                                 static_cast<float>(side.counts[item])});
  } else {
    const auto rest = saved.last(3);
    setRow(term, term.items, item,
           {{{saved.begin(), saved.end()}, {}, rest[0], rest[1]},
            static_cast<int>(std::clamp(rest[2], 0.0F, 1e9F))},
           transaction);
  }
  term.trainedItems.set(item, values, transaction);
  transaction.toggle([&term] { term.warmUsers.clear(); });
}

// Each changed cold item, with its first users.
using ColdItems = std::vector<std::pair<int, Entries>>;
using UserValues = std::vector<std::pair<int, RowValues*>>;

ColdItems changedColdItems(const Change& change) {
  ColdItems cold;
  for (const int item : change.items) {
    if (!change.data.isCold(item)) continue;
    Row added = change.data.addedByItem[item];
    added.size = std::min(added.size, kUsersToSettle);
    cold.emplace_back(item, mergeRepeats(added));
  }
  return cold;
}

// The users of those items, as they fold in from their trained items alone.
UserValues withoutColdItems(FactorTerm& term, const ColdItems& cold, const Change& change) {
  const Dataset& data = change.data;
  std::vector<int> users;
  for (const auto& [item, entries] : cold)
    users.insert(users.end(), entries.indices.begin(), entries.indices.end());
  if (cold.size() > 1) std::ranges::sort(users);
  users.erase(std::unique(users.begin(), users.end()), users.end());
  const auto foldIn = term.foldIn(term.users);
  UserValues values;
  for (const int user : users) {
    if (term.users.isImported[user] != 0) continue;
    auto found = term.warmUsers.find(user);
    if (found == term.warmUsers.end()) {
      const Row history = data.histories[user];
      Entries warm;
      for (int at = 0; at < history.size; ++at) {
        if (!data.isCold(history.indices[at])) warm.push(history[at]);
      }
      found = term.warmUsers.emplace(user, solve(*foldIn, warm.view(), {}, change)).first;
    }
    values.emplace_back(user, &found->second);
  }
  return values;
}

// A cold item is fitted to users whose vectors do not hold it. Else it would feed back into itself, and grow
// with each update.
void refitColdItems(FactorTerm& term, const Change& change, Transaction& transaction) {
  const ColdItems cold = changedColdItems(change);
  if (cold.empty()) return;
  const auto swapUsers = [&term, users = std::make_shared<UserValues>(withoutColdItems(term, cold, change))] {
    for (const auto& [user, values] : *users) swapRow(term, term.users, user, *values);
  };
  transaction.toggle(swapUsers);
  const auto foldIn = term.foldIn(term.items);
  foldIn->share = change.data.trainedShare();
  for (const auto& [item, users] : cold)
    setRow(term, term.items, item, solve(*foldIn, users.view(), change.data.attributesByItem[item], change),
           transaction);
  transaction.toggle(swapUsers);
}

}  // namespace

void refit(FactorTerm& term, const Change& change, Transaction& transaction) {
  const Dataset& data = change.data;
  for (const int user : change.users) transaction.toggle([&term, user] { term.warmUsers.erase(user); });
  for (const int item : change.items) followGrowth(term, item, data.isOutgrown(item), transaction);
  refitColdItems(term, change, transaction);
  if (change.users.empty()) return;
  const auto foldIn = term.foldIn(term.users);
  for (const int user : change.users) {
    if (term.users.isImported[user] == 0)
      setRow(term, term.users, user,
             solve(*foldIn, data.histories[user], data.attributesByUser[user], change), transaction);
  }
}

}  // namespace latentrec
