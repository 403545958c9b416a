#include "model/saved_rows.hpp"

namespace latentrec {

void SavedRows::set(int item, std::span<const float> values, Transaction& transaction) {
  Entries row;
  for (const float value : values) row.push({static_cast<int>(row.size()), value, 1, kAbsent});
  if (!values.empty() || rows_[item].size > 0) rows_.replace(item, std::move(row), transaction);
}

void SavedRows::archive(Archive& archive, int items, int width) {
  if (!archive.withUsers()) return;
  archive.store("saved", rows_, items, width);
  for (int item = 0; item < items && archive.isLoading(); ++item) {
    const Row row = rows_[item];
    for (int at = 0; at < row.size; ++at) archive.require(row.size == width && row.isRated(at), "saved");
  }
}

void SavedRows::keep(const Renumbering& items) {
  const auto kept = std::make_shared<CsrMatrix>();
  for (const int source : items.sources) kept->pushRow(rows_[source]);
  rows_ = RowStore(kept);
}

}  // namespace latentrec
