#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>

#include "data/grouping.hpp"
#include "data/sort.hpp"
#include "model/fold_in.hpp"
#include "model/model.hpp"

namespace latentrec {
namespace {

// With this many raters a late item is as well placed as it will be, and folding it in again for each
// further one would make an update cost more than its own rows.
constexpr int kRatersToSettle = 2000;

// Changes a model, and takes every change back unless it is committed. Taking back allocates nothing.
class Transaction {
 public:
  explicit Transaction(Model& model) : model_(model) {}
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  ~Transaction() {
    for (; !undo_.empty(); undo_.pop_back()) undo_.back()();
  }

  void commit() { undo_.clear(); }

  void grow(int users, int items) {
    const int oldItems = model_.itemCount();
    undo_.emplace_back([this, oldItems, oldUsers = model_.userCount(), late = model_.lateItems.size()] {
      for (Scorer& scorer : model_.scorers) scorer.resize(oldUsers, oldItems);
      model_.lateItems.resize(late);
    });
    for (Scorer& scorer : model_.scorers) scorer.resize(users, items);
    for (int item = oldItems; item < items; ++item) model_.lateItems.push_back(item);
  }

  void append(RowStore& store, int row, const Row& added) {
    const auto replacement =
        std::make_shared<RowStore::Replacement>(RowStore::prepare(row, merged(store[row], added)));
    apply([&store, row, replacement] { store.exchange(row, *replacement); });
  }

  void countInteraction(int item) {
    undo_.emplace_back([this, item] { addToCount(item, -1); });
    addToCount(item, 1);
  }

  // Late items are placed against raters whose vectors do not hold those items. Else an item would feed back
  // into itself, and grow with each update.
  void placeItems(const std::vector<int>& items) {
    for (size_t number = 0; number < model_.scorers.size(); ++number) {
      Scorer& scorer = model_.scorers[number];
      const auto standIns =
          std::make_shared<StandIns>(standInsFor(items, scorer, model_.plainRaters[number]));
      const auto exchangeAll = [&scorer, standIns] {
        for (const auto& [user, folded] : *standIns) exchange(scorer, scorer.users, user, *folded);
      };
      apply(exchangeAll);
      fold(scorer, scorer.items, items, model_.raters, model_.itemAttributes);
      apply(exchangeAll);
    }
  }

  void foldUsers(const std::vector<int>& users) {
    for (Scorer& scorer : model_.scorers)
      fold(scorer, scorer.users, users, model_.histories, model_.userAttributes);
  }

  // For a user whose history changes.
  void dropPlainRater(int user) {
    apply([this, user] {
      for (auto& known : model_.plainRaters) known.erase(user);
    });
  }

 private:
  using StandIns = std::vector<std::pair<int, Folded*>>;

  // A fitted vector can stay, but a projection holds each item of its history in full, and a new user has no
  // vector.
  StandIns standInsFor(const std::vector<int>& items, const Scorer& scorer, std::map<int, Folded>& known) {
    const Side& side = scorer.users;
    const bool isProjection = side.rule.kind > Rule::Kind::whole && side.rule.kind != Rule::Kind::average;
    std::vector<int> users;
    for (const int item : items) {
      for (const int user : model_.raters[item].touched()) {
        if (isProjection ? side.counts[user] < kImportedCount : side.counts[user] == 0) users.push_back(user);
      }
    }
    if (items.size() > 1) sortAll(users);
    users.erase(std::unique(users.begin(), users.end()), users.end());
    FoldIn foldIn(scorer, side);
    StandIns standIns;
    for (const int user : users) {
      auto found = known.find(user);
      if (found == known.end()) {
        const Row history = model_.histories[user];
        Entries trained;
        for (int at = 0; at < history.size; ++at) {
          if (!model_.isLate(history.indices[at])) trained.push(history[at]);
        }
        found = known.emplace(user, solve(foldIn, trained.view(), model_.userAttributes[user])).first;
      }
      standIns.emplace_back(user, &found->second);
    }
    return standIns;
  }

  static void exchange(Scorer& scorer, Side& side, int row, Folded& values) {
    std::swap_ranges(side.vectors[row], side.vectors[row] + side.factors(), values.solution.begin());
    std::swap(side.biases[row], values.solution[side.factors()]);
    std::swap(side.constants[row], values.constant);
    if (&side != &scorer.users) return;
    std::swap(side.counts[row], values.count);
    if (scorer.calendar.isUsed()) scorer.timeTerms[row].swap(values.timeTerms);
  }

  // For a change that undoes itself when it is made again.
  void apply(std::function<void()> change) { undo_.emplace_back(std::move(change))(); }

  void addToCount(int item, int amount) {
    for (Scorer& scorer : model_.scorers) {
      scorer.items.counts[item] += amount;
      if (scorer.items.rule.kind == Rule::Kind::count)
        scorer.items.biases[item] = static_cast<float>(scorer.items.counts[item]);
    }
  }

  static Folded solve(FoldIn& foldIn, const Row& entries, const Row& attributes) {
    const Vector& solution = foldIn.solve(entries, attributes);
    if (!std::all_of(solution.begin(), solution.end(), [](float value) { return std::isfinite(value); })) {
      throw std::range_error("The new ratings or weights are too far from those in training to fold in.");
    }
    return {solution, foldIn.timeTerms(), foldIn.constant(), entries.size};
  }

  void fold(Scorer& scorer, Side& side, const std::vector<int>& rows, const RowStore& entries,
            const RowStore& attributes) {
    FoldIn foldIn(scorer, side);
    for (const int row : rows) {
      if (side.counts[row] >= kImportedCount) continue;
      const auto values = std::make_shared<Folded>(solve(foldIn, entries[row], attributes[row]));
      apply([&scorer, &side, row, values] { exchange(scorer, side, row, *values); });
    }
  }

  Model& model_;
  std::vector<std::function<void()>> undo_;
};

}  // namespace

void Model::update(const Batch& batch, int users, int items) {
  Sparse added;
  groupByUser(batch.rows, static_cast<int>(batch.users.size()), items, added).finish();

  Transaction transaction(*this);
  transaction.grow(users, items);

  // Late items' rows list users in order.
  std::map<int, int> positions;
  for (int position = 0; position < added.rows(); ++position) positions[batch.users[position]] = position;
  std::map<int, Entries> addedRaters;

  for (const auto& [user, position] : positions) {
    const Row row = added[position];
    const auto before = histories[user].touched();
    for (int at = 0; at < row.size; ++at) {
      const int item = row.indices[at];
      if (!std::binary_search(before.begin(), before.end(), item)) transaction.countInteraction(item);
      if (!isLate(item) || raters[item].size >= kRatersToSettle) continue;
      Entry rater = row[at];
      rater.index = user;
      addedRaters[item].push(rater);
    }
    transaction.append(histories, user, row);
    transaction.dropPlainRater(user);
  }

  std::vector<int> changedItems;
  for (const auto& [item, entries] : addedRaters) {
    transaction.append(raters, item, entries.view());
    changedItems.push_back(item);
  }
  if (!changedItems.empty()) transaction.placeItems(changedItems);
  transaction.foldUsers(batch.users);
  transaction.commit();
}

}  // namespace latentrec
