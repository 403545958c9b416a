#include "model/file.hpp"

#include <algorithm>
#include <functional>

namespace latentrec {
namespace {

// The histories follow from the events.
void archiveEvents(Archive& archive, Dataset& data) {
  auto matrix =
      archive.rows("events", data.users, data.items, true, [&](int user) { return data.eventsOf(user); });
  if (!archive.isLoading()) return;
  auto repeats = std::make_shared<CsrMatrix>();
  bool isRepeated = false;
  for (int user = 0; user < data.users; ++user) isRepeated = isRepeated || hasRepeats((*matrix)[user]);
  if (isRepeated) {
    matrix.swap(repeats);
    matrix->columns = data.items;
    for (int user = 0; user < data.users; ++user) matrix->pushRow(mergeRepeats((*repeats)[user]).view());
  }
  data.histories = RowStore(std::move(matrix));
  data.repeats = RowStore(std::move(repeats));
}

void archiveColdItems(Archive& archive, Dataset& data) {
  // Without its users, a cold item can only keep what it has learned from them by counting as trained.
  std::vector<int> items;
  std::copy_if(data.coldItems.begin(), data.coldItems.end(), std::back_inserter(items),
               [&](int item) { return archive.withUsers() || data.itemCounts[item] == 0; });
  archive.integers("coldItems", items, Archive::kAnySize, data.items - 1);
  archive.require(std::adjacent_find(items.begin(), items.end(), std::greater_equal<>()) == items.end(),
                  "coldItems");
  if (archive.isLoading()) data.coldItems = std::move(items);
}

void archiveJournal(Archive& archive, Dataset& data) {
  const Archive::Group group(archive, "journal");
  Journal& journal = data.journal;
  archive.entries(journal);
  const auto size = static_cast<int>(journal.size());
  archive.integers("users", journal.users, size, data.users - 1);
  archive.integers("marks", journal.marks, size, Journal::kAllMarks);
#ifndef LATENTREC_SERVE
  if (!archive.isLoading()) return;
  archive.require(journal.hasEvenColumns() && (size == 0 || std::ranges::max(journal.indices) < data.items),
                  "indices");
  std::vector<int> counts = data.itemCounts;
  for (int row = 0; row < size; ++row) {
    if (journal.has(row, Journal::kIsNewPair) && !journal.has(row, Journal::kIsVoid))
      archive.require(--counts[journal.indices[row]] >= 0, "marks");
  }
  journal.settled = size;
  indexJournal(data);
#endif
}

void archiveData(Archive& archive, Dataset& data) {
  archive.require(data.items > 0, "items");
  archive.integers("itemCounts", data.itemCounts, data.items);
  archive.integers("userAttributeHolders", data.userAttributeHolders, data.userAttributes);
  archive.integers("itemAttributeKeys", data.itemAttributeKeys);
  if (archive.isLoading()) data.itemAttributes = static_cast<int>(data.itemAttributeKeys.size());
  archive.store("attributesByItem", data.attributesByItem, data.items, data.itemAttributes);
  archive.store("wordsByItem", data.wordsByItem, data.items, kWordHashes);
  archiveColdItems(archive, data);
  if (!archive.withUsers()) return;
  archive.integers("outgrownItems", data.outgrownItems, Archive::kAnySize, data.items - 1);
  archiveEvents(archive, data);
  archive.store("attributesByUser", data.attributesByUser, data.users, data.userAttributes);
  archiveJournal(archive, data);
}

void archiveRanker(Archive& archive, Model& model) {
  const Archive::Group group(archive, "ranker");
  NoveltyDiscount& novelty = model.novelty;
  archive.number("noveltyExponent", novelty.exponent);
  archive.number("noveltyPenalty", novelty.penalty);
  archive.number("noveltyCountUnit", novelty.countUnit);
  archive.require(novelty.exponent >= 0 && novelty.penalty >= 0 && novelty.countUnit > 0, "novelty");
  archive.number("logOddsUnit", model.logOddsUnit);
  archive.number("hasOnlyThumbs", model.hasOnlyThumbs);
  model.ranker.archive(archive, model.data);
  archive.require(!model.ranker.terms.empty(), "0");
}

void archiveModel(Archive& archive, Model& model) {
  archiveData(archive, model.data);
  archive.number("meanRating", model.meanRating);
  archive.floats("scale", model.scale);
  archive.require(model.scale.empty() || model.scale.size() == 2, "scale");
  archive.floats("singularValues", model.singularValues);
  archiveRanker(archive, model);
  {
    const Archive::Group group(archive, "trend");
    model.trend.archive(archive, model.data);
  }
  if (archive.isLoading() && archive.hasGroup("rater")) model.rater.emplace(Rater{});
  if (!model.rater) return;
  const Archive::Group group(archive, "rater");
  model.rater->link.archive(archive);
  model.rater->own.archive(archive, model.data);
}

}  // namespace

std::vector<Array> toArrays(const Model& model, SaveOptions options) {
  Archive archive(options);
  archiveModel(archive, const_cast<Model&>(model));
  return archive.takeArrays();
}

Model fromArrays(std::vector<Array> arrays, const Shape& shape) {
  Archive archive(std::move(arrays));
  Model model;
  static_cast<Shape&>(model.data) = shape;
  archiveModel(archive, model);
  requireAllRead(archive);
  return model;
}

void requireAllRead(Archive& archive) {
  for (const Array& unread : archive.takeArrays()) archive.require(unread.name.empty(), unread.name.c_str());
}

}  // namespace latentrec
