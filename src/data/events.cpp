#include "data/events.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "data/sort_keys.hpp"
#include "runtime/parallel.hpp"

namespace latentrec {
namespace {

// Writes the entries to `out`, from position `first` on, in order of time or else of index. `keys` is scratch
// space.
void writeSorted(const Row& row, bool isByTime, Entries& out, size_t first, SortKeys& keys) {
  keys.resize(row.size);
  for (int at = 0; at < row.size; ++at)
    keys[at] = {isByTime ? std::fmax(row.time(at), std::numeric_limits<double>::lowest()) : row.indices[at],
                at};
  sortKeys(keys);
  for (const auto& [key, at] : keys) out.set(first++, row[at]);
}

Entries sorted(const Row& row, bool isByTime) {
  Entries result = Entries::of(row);
  SortKeys keys;
  writeSorted(row, isByTime, result, 0, keys);
  return result;
}

// Merges the repeats of the event at `at`, and moves `at` past them.
[[gnu::always_inline]] inline Entry mergeRun(const Row& events, int& at) {
  Entry entry = events[at];
  for (++at; at < events.size && events.indices[at] == entry.index; ++at) entry.absorb(events[at]);
  return entry;
}

}  // namespace

Entries byItem(const Row& rows) { return sorted(rows, false); }

Entries inTimeOrder(const Row& events) { return sorted(events, true); }

Task inTimeOrder(const CsrMatrix& events, CsrMatrix& ordered) {
  constexpr double kCostPerEvent = 200;
  ordered.columns = events.columns;
  ordered.starts = events.starts;
  ordered.resizeLike(events, events.size());
  co_await parallelFor(Ranges(events.starts, kCostPerEvent, 0), [&](int begin, int end) {
    SortKeys keys;
    for (int user = begin; user < end; ++user)
      writeSorted(events[user], true, ordered, events.starts[user], keys);
  });
}

Entries joinEvents(const Row& older, const Row& newer) {
  Entries joined;
  int old = 0;
  for (int at = 0; at < newer.size; ++at) {
    while (old < older.size && older.indices[old] <= newer.indices[at]) joined.push(older[old++]);
    joined.push(newer[at]);
  }
  while (old < older.size) joined.push(older[old++]);
  return joined;
}

bool hasRepeats(const Row& events) {
  const auto items = events.touched();
  return std::adjacent_find(items.begin(), items.end()) != items.end();
}

Entries mergeRepeats(const Row& events) {
  Entries merged;
  for (int at = 0; at < events.size;) merged.push(mergeRun(events, at));
  return merged;
}

Task mergeRepeats(CsrMatrix& matrix, CsrMatrix* unmerged) {
  bool isRepeated = false;
  co_await eachRow(matrix, [&](int row) { isRepeated = isRepeated || hasRepeats(matrix[row]); });
  if (!isRepeated) co_return;
  if (unmerged != nullptr) *unmerged = matrix;
  std::vector<uint32_t> starts{0};
  co_await eachRow(matrix, [&](int row) {
    uint32_t size = starts.back();
    Row events = matrix[row];
    for (int at = 0; at < events.size;) {
      const Entry entry = mergeRun(events, at);
      if (entry.weight != 1 && matrix.weights.empty()) {
        matrix.weights.resize(matrix.size(), 1);
        events = matrix[row];
      }
      matrix.set(size++, entry);
    }
    starts.push_back(size);
  });
  matrix.resizeLike(matrix, starts.back());
  matrix.starts.swap(starts);
}

Entries standingEvents(const Row& events) {
  if (!hasRepeats(events)) return Entries::of(events);
  Entries standing;
  for (int at = 0; at < events.size;) {
    int first = at;
    const Entry merged = mergeRun(events, at);
    if (!std::isnan(merged.rating)) standing.push(merged);
    while (std::isnan(merged.rating) && first < at) standing.push(events[first++]);
  }
  return standing;
}

}  // namespace latentrec
