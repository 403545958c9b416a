#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>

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

  // Readies users for late items to be placed against them, which must not depend on those items themselves.
  // A trained vector is kept, but a projection holds every item of its history, so it is made again.
  void foldRaters(const std::vector<int>& users) {
    for (Scorer& scorer : model_.scorers) {
      const bool isProjection =
          scorer.users.rule.kind > Rule::Kind::whole && scorer.users.rule.kind != Rule::Kind::average;
      FoldIn foldIn(scorer, scorer.users);
      for (const int user : users) {
        if (scorer.users.counts[user] > 0 && !isProjection) continue;
        const Row history = model_.histories[user];
        Entries trained;
        for (int at = 0; at < history.size; ++at) {
          if (!model_.isLate(history.indices[at])) trained.push(history[at]);
        }
        fold(foldIn, scorer, scorer.users, user, trained.view(), model_.userAttributes[user]);
      }
    }
  }

  void foldUsers(const std::vector<int>& users) {
    for (Scorer& scorer : model_.scorers) {
      FoldIn foldIn(scorer, scorer.users);
      for (const int user : users)
        fold(foldIn, scorer, scorer.users, user, model_.histories[user], model_.userAttributes[user]);
    }
  }

  void foldItems(const std::vector<int>& items) {
    for (Scorer& scorer : model_.scorers) {
      FoldIn foldIn(scorer, scorer.items);
      for (const int item : items)
        fold(foldIn, scorer, scorer.items, item, model_.raters[item], model_.itemAttributes[item]);
    }
  }

 private:
  // All that folding in sets for one row.
  struct Values {
    Vector solution;
    Vector timeTerms;
    float constant;
    int count;
  };

  static void exchange(Scorer& scorer, Side& side, int row, Values& values) {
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

  void fold(FoldIn& foldIn, Scorer& scorer, Side& side, int row, const Row& entries, const Row& attributes) {
    if (side.counts[row] >= kImportedCount) return;
    const Vector& solution = foldIn.solve(entries, attributes);
    if (!std::all_of(solution.begin(), solution.end(), [](float value) { return std::isfinite(value); })) {
      throw std::range_error("The new ratings or weights are too far from those in training to fold in.");
    }
    const auto values =
        std::make_shared<Values>(Values{solution, foldIn.timeTerms(), foldIn.constant(), entries.size});
    apply([&scorer, &side, row, values] { exchange(scorer, side, row, *values); });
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
  std::vector<int> lateRaters;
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
      if (lateRaters.empty() || lateRaters.back() != user) lateRaters.push_back(user);
    }
    transaction.append(histories, user, row);
  }

  std::vector<int> changedItems;
  for (const auto& [item, entries] : addedRaters) {
    transaction.append(raters, item, entries.view());
    changedItems.push_back(item);
  }
  if (!changedItems.empty()) {
    transaction.foldRaters(lateRaters);
    transaction.foldItems(changedItems);
  }
  transaction.foldUsers(batch.users);
  transaction.commit();
}

}  // namespace latentrec
