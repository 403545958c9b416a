#include "data/row_store.hpp"

namespace latentrec {

void RowStore::replace(int row, Entries entries, Transaction& transaction) {
  // Swapping nodes of the map allocates nothing. An empty node stands for the row of the base.
  std::map<int, Entries> one;
  one[row] = std::move(entries);
  const auto node = std::make_shared<decltype(one)::node_type>(one.extract(row));
  transaction.toggle([this, row, node] { replaced_.insert(std::exchange(*node, replaced_.extract(row))); });
}

void RowStore::overwriteBase(int row) {
  if (row >= base_->rows() || base_.use_count() > 1) return;
  for (uint32_t at = base_->starts[row]; at < base_->starts[row + 1]; ++at) base_->set(at, {0, 0, 0, 0});
}

}  // namespace latentrec
