#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/csr_matrix.hpp"

namespace latentrec {

// The place of each key in the stable sorted order, found in one go. The keys are below `keyCount`.
std::vector<uint32_t> sortedPlaces(std::span<const int> keys, int keyCount);

// A stable counting sort, shared among the threads. There is only one stable order, so it does not matter how
// many they are.
class CountingSort {
 public:
  // The keys are below `keyCount`, and must not change while the sorter is in use.
  Task count(std::span<const int> keys, int keyCount);

  // Where each key's run starts in the sorted order, followed by the total.
  std::vector<uint32_t> starts;

  // Calls `visit(first, places)` on consecutive entries, with the place of each in the sorted order, until
  // all have been visited. The calls are on any thread.
  Task place(Callback<void(size_t first, std::span<const uint32_t> places)> visit) const;

  // Sorts a column that has one value for each key, or none.
  template <class Value>
  Task sort(std::vector<Value>& column) const {
    if (column.empty()) co_return;
    std::vector<Value> sorted(column.size());
    co_await place([&](size_t first, std::span<const uint32_t> places) {
      moveTo(places, column.data() + first, sorted.data());
    });
    column.swap(sorted);
  }

  // Sorts all but the keys: the other side's `ids`, and the values of `entries`.
  Task sortEntries(std::vector<int>& ids, Entries& entries) const;

  template <class Value>
  static void moveTo(std::span<const uint32_t> places, const Value* from, Value* to) {
    for (const uint32_t place : places) to[place] = *from++;
  }

 private:
  Task eachPart(Callback<void(size_t part, size_t begin, size_t end)> visit) const;

  std::span<const int> keys_;
  // For each of the equal parts that the entries are cut into, the place of its first entry with each key.
  std::vector<std::vector<uint32_t>> firsts_;
};

}  // namespace latentrec
