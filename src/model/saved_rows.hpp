#pragma once

#include <span>

#include "model/archive.hpp"
#include "model/subset.hpp"

namespace latentrec {

// What a few items' values were before `update` changed them, so that they can be put back.
class SavedRows {
 public:
  // Empty if nothing is saved for the item.
  std::span<const float> operator[](int item) const {
    const Row row = rows_[item];
    return {row.ratings, static_cast<size_t>(row.size)};
  }

  // Empty `values` drop what was saved.
  void set(int item, std::span<const float> values, Transaction& transaction);

  // A file without users has no rows to take back, and leaves these out.
  void archive(Archive& archive, int items, int width);
  void keep(const Renumbering& items);

 private:
  RowStore rows_;
};

}  // namespace latentrec
