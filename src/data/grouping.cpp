#include "data/grouping.hpp"

#include <algorithm>

#include "data/counting_sort.hpp"
#include "data/events.hpp"
#include "data/sort_keys.hpp"
#include "runtime/parallel.hpp"

namespace latentrec {
namespace {

// How many rows do not come strictly after the one before, by user and then item.
Task countUnordered(const Rows& rows, double& count) {
  co_await parallelSum(Ranges(static_cast<int>(rows.size()), 0), count, [&](int begin, int end) {
    const int* const users = rows.users.data();
    const int* const items = rows.indices.data();
    int unordered = 0;
    for (int at = std::max(begin, 1); at < end; ++at) {
      // Without a branch, so that it becomes vector code.
      const int leastUser = users[at - 1] + (items[at] > items[at - 1] ? 0 : 1);
      unordered += users[at] < leastUser ? 1 : 0;
    }
    return unordered;
  });
}

// By item alone, as `sortByItem` does.
void sortFewByItem(Rows& rows) {
  const Rows given = rows;
  SortKeys order(rows.size());
  for (int at = 0; at < std::ssize(order); ++at) order[at] = {given.indices[at], at};
  sortKeys(order);
  for (size_t at = 0; at < rows.size(); ++at) {
    rows.users[at] = given.users[order[at].second];
    rows.set(at, given.view()[order[at].second]);
  }
}

Task sortByItem(Rows& rows, int items) {
  CountingSort sorter;
  co_await sorter.count(rows.indices, items);
  co_await sorter.sortEntries(rows.users, rows);
  for (int item = 0; item < items; ++item) {
    for (uint32_t at = sorter.starts[item], end = sorter.starts[item + 1]; at < end; ++at)
      rows.indices[at] = item;
  }
}

}  // namespace

Task groupByUser(Rows rows, int users, int items, CsrMatrix& matrix, CsrMatrix* events) {
  double unordered = 0;
  co_await countUnordered(rows, unordered);
  // Counting costs a pass over the catalogue, which an update's few rows should not pay for.
  const bool isFew = rows.size() < std::min<size_t>(kEntriesPerPause, items / 16);
  if (unordered > 0 && isFew) sortFewByItem(rows);
  if (unordered > 0 && !isFew) co_await sortByItem(rows, items);
  CountingSort sorter;
  co_await sorter.count(rows.users, users);
  if (unordered > 0) co_await sorter.sortEntries(rows.indices, rows);
  matrix.columns = items;
  matrix.starts.swap(sorter.starts);
  static_cast<Entries&>(matrix) = std::move(rows);
  matrix.fillAbsentWeights();
  if (unordered > 0) co_await mergeRepeats(matrix, events);
}

Task transpose(const CsrMatrix& matrix, CsrMatrix& transposed) {
  CountingSort sorter;
  co_await sorter.count(matrix.indices, matrix.columns);
  transposed.columns = matrix.rows();
  transposed.indices.resize(matrix.size());
  transposed.ratings.resize(matrix.ratings.size());
  transposed.weights.resize(matrix.weights.size());
  co_await sorter.place([&](size_t first, std::span<const uint32_t> places) {
    const Row given = matrix.view(first, first + places.size());
    if (given.ratings != nullptr) CountingSort::moveTo(places, given.ratings, transposed.ratings.data());
    if (given.weights != nullptr) CountingSort::moveTo(places, given.weights, transposed.weights.data());
    int* const rows = transposed.indices.data();
    for (int row = runAt(matrix.starts, first); !places.empty(); ++row) {
      const auto own = places.first(std::min<size_t>(matrix.starts[row + 1] - first, places.size()));
      for (const uint32_t place : own) rows[place] = row;
      first += own.size();
      places = places.subspan(own.size());
    }
  });
  transposed.starts.swap(sorter.starts);
}

Task countColumns(const CsrMatrix& matrix, std::vector<int>& counts) {
  CountingSort sorter;
  co_await sorter.count(matrix.indices, matrix.columns);
  counts.resize(matrix.columns);
  for (int column = 0; column < matrix.columns; ++column)
    counts[column] = static_cast<int>(sorter.starts[column + 1] - sorter.starts[column]);
}

}  // namespace latentrec
