#include "model/model.hpp"

#include <algorithm>

namespace latentrec {

RowStore::Replacement RowStore::prepare(int row, Entries entries) {
  std::map<int, Entries> one;
  one[row] = std::move(entries);
  return one.extract(row);
}

void RowStore::exchange(int row, Replacement& replacement) noexcept {
  Replacement old = replaced_.extract(row);
  replaced_.insert(std::exchange(replacement, std::move(old)));
}

void RowStore::erase(int row) {
  replaced_[row] = {};
  if (row >= base_->rows() || base_.use_count() > 1) return;
  for (uint32_t at = base_->starts[row]; at < base_->starts[row + 1]; ++at) base_->set(at, {0, 0, 0, 0});
}

std::shared_ptr<Sparse> RowStore::flattened(int rows, int columns) const {
  if (replaced_.empty() && base_->rows() == rows) return base_;
  auto matrix = std::make_shared<Sparse>();
  matrix->columns = columns;
  for (int row = 0; row < rows; ++row) matrix->pushRow((*this)[row]);
  return matrix;
}

const ItemIndex* Model::index() const {
  if (ranker().factors() == 0) return nullptr;
  if (!index_) {
    std::vector<int> items;
    for (int item = 0; item < itemCount(); ++item) {
      if (!isLate(item)) items.push_back(item);
    }
    index_.emplace(ranker(), std::move(items));
  }
  return &*index_;
}

void Model::forget(int user) {
  const Row history = histories[user];
  for (const int item : history.touched()) {
    if (!isLate(item)) continue;
    const Row all = raters[item];
    Entries others;
    for (int at = 0; at < all.size; ++at) {
      if (all.indices[at] != user) others.push(all[at]);
    }
    auto replacement = RowStore::prepare(item, std::move(others));
    raters.exchange(item, replacement);
  }
  histories.erase(user);
  userAttributes.erase(user);
  for (auto& known : plainRaters) known.erase(user);
  for (Scorer& scorer : scorers) {
    scorer.users.vectors.clear(user);
    scorer.users.footprints.clear(user);
    scorer.users.biases[user] = 0;
    scorer.users.counts[user] = 0;
    scorer.users.constants[user] = 0;
    if (scorer.calendar.isUsed()) scorer.timeTerms[user] = {};
  }
}

}  // namespace latentrec
