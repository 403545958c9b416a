#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "data/sparse.hpp"
#include "model/item_index.hpp"
#include "model/scorer.hpp"

namespace latentrec {

// Rows that can be replaced one at a time without copying the rest, which a trainer may still be reading.
class RowStore {
 public:
  RowStore() : base_(std::make_shared<Sparse>()) {}
  explicit RowStore(std::shared_ptr<Sparse> base) : base_(std::move(base)) {}

  Row operator[](int row) const {
    const auto found = replaced_.find(row);
    return found != replaced_.end() ? found->second.view() : base_->rowOrEmpty(row);
  }

  // A row that is ready to go into a store. An empty one stands for the row that the store began with.
  using Replacement = std::map<int, Entries>::node_type;
  static Replacement prepare(int row, Entries entries);

  // Doing this again restores the row.
  void exchange(int row, Replacement& replacement) noexcept;

  // Empties a row, and overwrites what it held.
  void erase(int row);

  // All rows in one matrix. It is the store's own while nothing has been replaced.
  std::shared_ptr<Sparse> flattened(int rows, int columns) const;

 private:
  std::shared_ptr<Sparse> base_;
  std::map<int, Entries> replaced_;
};

// Some users and rows that belong to them. `rows.users` and the rows of `attributes` are positions in
// `users`.
struct Batch {
  // A model's indices, or -1 for visitors.
  std::vector<int> users;
  Rows rows;
  Sparse attributes;
};

// All that folding in sets for one row.
struct Folded {
  Vector solution;
  Vector timeTerms;
  float constant;
  int count;
};

// Whatever a trainer made, in the one form that is served.
struct Model {
  // One, or one that ranks and then one that rates.
  std::vector<Scorer> scorers;
  bool predicts = false;
  double meanRating = 0;
  RowStore histories;
  RowStore userAttributes;
  RowStore itemAttributes;
  // The items that training saw no interaction with, in order. Each update folds them in again from `raters`.
  std::vector<int> lateItems;
  RowStore raters;
  // By scorer and user, raters as they fold in without the late items. It only saves time, and is not saved.
  std::map<int, Folded> plainRaters[2];

  const Scorer& ranker() const { return scorers.front(); }
  const Scorer& rater() const { return scorers.back(); }
  int userCount() const { return ranker().users.rows(); }
  int itemCount() const { return ranker().items.rows(); }
  int userAttributeCount() const { return rater().users.rule.attributes.rows(); }
  bool isLate(int item) const { return std::binary_search(lateItems.begin(), lateItems.end(), item); }

  // Covers every item but the late ones. Null where no index helps. Built on first use, by one thread.
  const ItemIndex* index() const;

  // Adds the batch's rows, which may name users and items up to these counts. If it throws, nothing has
  // changed.
  void update(const Batch& batch, int users, int items);

  // Leaves the user's index in place, with nothing in it.
  void forget(int user);

 private:
  mutable std::optional<ItemIndex> index_;
};

}  // namespace latentrec
