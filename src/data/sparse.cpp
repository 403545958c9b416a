#include "data/sparse.hpp"

#include <algorithm>
#include <numeric>

namespace latentrec {
namespace {

// Where each key's run starts once `keys` are sorted, followed by the total.
Task runStarts(const std::vector<int>& keys, int keyCount, std::vector<uint32_t>& starts) {
  starts.assign(keyCount + 1, 0);
  co_await inRanges(keys.size(), [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at) ++starts[keys[at] + 1];
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
}

// A stable counting sort of the positions in `order`.
Task sortByKey(const std::vector<int>& keys, int keyCount, std::vector<uint32_t>& order) {
  std::vector<uint32_t> next;
  co_await runStarts(keys, keyCount, next);
  std::vector<uint32_t> sorted(order.size());
  co_await inRanges(order.size(), [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at) sorted[next[keys[order[at]]]++] = order[at];
  });
  order.swap(sorted);
}

uint64_t pairAt(const Rows& rows, size_t at) {
  return static_cast<uint64_t>(rows.users[at]) << 32 | static_cast<uint32_t>(rows.indices[at]);
}

}  // namespace

void Entry::absorb(const Entry& later) {
  if (!std::isnan(later.rating)) {
    if (std::isnan(rating) || !(later.time < time)) *this = later;
  } else if (std::isnan(rating)) {
    weight += later.weight;
    time = std::fmax(time, later.time);
  }
}

void Entries::resizeLike(const Entries& like, size_t count) {
  indices.resize(count);
  if (!like.ratings.empty()) ratings.resize(count);
  if (!like.weights.empty()) weights.resize(count);
  if (!like.times.empty()) times.resize(count);
}

void Entries::push(const Entry& entry) {
  const size_t at = size();
  indices.resize(at + 1);
  if (!ratings.empty() || !std::isnan(entry.rating)) ratings.resize(at + 1, kAbsent);
  if (!weights.empty() || entry.weight != 1) weights.resize(at + 1, 1);
  if (!times.empty() || !std::isnan(entry.time)) times.resize(at + 1, kAbsent);
  set(at, entry);
}

void Sparse::pushRow(const Row& row) {
  for (int at = 0; at < row.size; ++at) push(row[at]);
  starts.push_back(size());
}

bool Sparse::isValid() const {
  const auto fits = [&](const auto& column) { return column.empty() || column.size() == size(); };
  if (starts.empty() || starts.front() != 0 || starts.back() != size()) return false;
  if (!std::is_sorted(starts.begin(), starts.end()) || !fits(ratings) || !fits(weights) || !fits(times))
    return false;
  for (int row = 0; row < rows(); ++row) {
    int previous = -1;
    for (const int index : (*this)[row].touched()) {
      if (index <= previous || index >= columns) return false;
      previous = index;
    }
  }
  return true;
}

Task sortedOrder(const Rows& rows, int users, int items, std::vector<uint32_t>& order) {
  order.resize(rows.size());
  std::iota(order.begin(), order.end(), 0);
  const auto isBefore = [&](uint32_t a, uint32_t b) {
    return pairAt(rows, a) < pairAt(rows, b) || (pairAt(rows, a) == pairAt(rows, b) && a < b);
  };
  if (std::is_sorted(order.begin(), order.end(), isBefore)) co_return;
  // Counting costs a pass over the catalogue, which a visitor's few rows should not pay for.
  if (rows.size() < std::min<size_t>(kEntriesPerPause, items / 16)) {
    std::make_heap(order.begin(), order.end(), isBefore);
    std::sort_heap(order.begin(), order.end(), isBefore);
    co_return;
  }
  co_await sortByKey(rows.indices, items, order);
  co_await sortByKey(rows.users, users, order);
}

Task groupByUser(const Rows& rows, int users, int items, Sparse& grouped) {
  std::vector<uint32_t> order;
  co_await sortedOrder(rows, users, items, order);
  grouped.columns = items;
  grouped.starts.assign(users + 1, 0);
  grouped.resizeLike(rows, rows.size());
  size_t kept = 0;
  co_await inRanges(order.size(), [&](size_t begin, size_t end) {
    const Row given = rows.view();
    size_t size = kept;
    for (size_t at = begin; at < end; ++at) {
      Entry entry = given[static_cast<int>(order[at])];
      if (std::isnan(entry.weight)) entry.weight = 1;
      uint32_t& userEnd = grouped.starts[rows.users[order[at]] + 1];
      if (userEnd != 0 && grouped.indices[size - 1] == entry.index) {
        const Entry later = std::exchange(entry, grouped.view()[static_cast<int>(--size)]);
        entry.absorb(later);
        if (entry.weight != 1) grouped.weights.resize(grouped.size(), 1);
      }
      grouped.set(size++, entry);
      userEnd = size;
    }
    kept = size;
  });
  grouped.resizeLike(grouped, kept);
  for (int user = 0; user < users; ++user) {
    grouped.starts[user + 1] = std::max(grouped.starts[user + 1], grouped.starts[user]);
  }
}

Task transpose(const Sparse& matrix, Sparse& transposed) {
  co_await runStarts(matrix.indices, matrix.columns, transposed.starts);
  transposed.columns = matrix.rows();
  transposed.indices.resize(matrix.size());
  transposed.ratings.resize(matrix.ratings.size());
  transposed.weights.resize(matrix.weights.size());
  std::vector<uint32_t> next = transposed.starts;
  co_await eachRow(matrix, [&](int row) {
    const Row entries = matrix[row];
    int* const indices = transposed.indices.data();
    float* const ratings = transposed.ratings.data();
    for (int at = 0; at < entries.size; ++at) {
      const uint32_t to = next[entries.indices[at]]++;
      indices[to] = row;
      if (entries.ratings != nullptr) ratings[to] = entries.ratings[at];
      if (entries.weights != nullptr) transposed.weights[to] = entries.weights[at];
    }
  });
}

float meanRating(const Row& row, float otherwise) {
  double sum = 0;
  int rated = 0;
  for (int at = 0; at < row.size; ++at) {
    if (!row.isRated(at)) continue;
    sum += row.rating(at);
    ++rated;
  }
  return rated > 0 ? static_cast<float>(sum / rated) : otherwise;
}

Entries merged(const Row& older, const Row& newer) {
  Entries result;
  int old = 0;
  for (int at = 0; at < newer.size; ++at) {
    Entry entry = newer[at];
    while (old < older.size && older.indices[old] < entry.index) result.push(older[old++]);
    if (old < older.size && older.indices[old] == entry.index) {
      entry = older[old++];
      entry.absorb(newer[at]);
    }
    result.push(entry);
  }
  while (old < older.size) result.push(older[old++]);
  return result;
}

}  // namespace latentrec
