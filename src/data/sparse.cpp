#include "data/sparse.hpp"

#include <algorithm>
#include <numeric>

#include "data/sort.hpp"

namespace latentrec {
namespace {

// Where each key's run starts once `keys` are sorted, followed by the total.
Task runStarts(const std::vector<int>& keys, int keyCount, std::vector<uint32_t>& starts) {
  starts.assign(keyCount + 1, 0);
  co_await inRanges(keys.size(), [&](size_t begin, size_t end) {
    uint32_t* const counts = starts.data() + 1;
    for (const int key : std::span(keys).subspan(begin, end - begin)) ++counts[key];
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

bool isSorted(const Rows& rows) {
  for (size_t at = 1; at < rows.size(); ++at) {
    if (pairAt(rows, at - 1) > pairAt(rows, at)) return false;
  }
  return true;
}

template <class Value>
Task reorder(std::vector<Value>& column, const std::vector<uint32_t>& order) {
  std::vector<Value> reordered(column.size());
  co_await inRanges(column.size(), [&](size_t begin, size_t end) {
    const Value* const from = column.data();
    Value* to = reordered.data() + begin;
    for (const uint32_t position : std::span(order).subspan(begin, end - begin)) *to++ = from[position];
  });
  column.swap(reordered);
}

// Leaves each pair once, in a matrix whose rows are sorted.
Task mergeRepeats(Sparse& matrix) {
  std::vector<uint32_t> starts{0};
  co_await eachRow(matrix, [&](int row) {
    const auto touched = matrix[row].touched();
    uint32_t size = starts.back();
    if (size == matrix.starts[row] && std::adjacent_find(touched.begin(), touched.end()) == touched.end()) {
      return starts.push_back(matrix.starts[row + 1]);
    }
    for (int at = 0; at < matrix.count(row);) {
      Entry entry = matrix[row][at];
      for (++at; at < matrix.count(row) && touched[at] == entry.index; ++at) entry.absorb(matrix[row][at]);
      if (entry.weight != 1) matrix.weights.resize(matrix.size(), 1);
      matrix.set(size++, entry);
    }
    starts.push_back(size);
  });
  matrix.resizeLike(matrix, starts.back());
  matrix.starts.swap(starts);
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

std::vector<int> Sparse::counts() const {
  std::vector<int> result(rows());
  for (int row = 0; row < rows(); ++row) result[row] = count(row);
  return result;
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
  if (isSorted(rows)) co_return;
  // Counting costs a pass over the catalogue, which a visitor's few rows should not pay for.
  if (rows.size() < std::min<size_t>(kEntriesPerPause, items / 16)) {
    sortAll(order, [&](uint32_t a, uint32_t b) {
      return std::pair(pairAt(rows, a), a) < std::pair(pairAt(rows, b), b);
    });
    co_return;
  }
  co_await sortByKey(rows.indices, items, order);
  co_await sortByKey(rows.users, users, order);
}

Task groupByUser(Rows rows, int users, int items, Sparse& grouped) {
  grouped.columns = items;
  co_await runStarts(rows.users, users, grouped.starts);
  if (!isSorted(rows)) {
    std::vector<uint32_t> order;
    co_await sortedOrder(rows, users, items, order);
    std::vector<int>().swap(rows.users);
    co_await reorder(rows.indices, order);
    co_await reorder(rows.ratings, order);
    co_await reorder(rows.weights, order);
    co_await reorder(rows.times, order);
  }
  static_cast<Entries&>(grouped) = std::move(rows);
  for (float& weight : grouped.weights) weight = std::isnan(weight) ? 1 : weight;
  co_await mergeRepeats(grouped);
}

Task eachRow(const Sparse& matrix, Callback<void(int)> visit) {
  for (int row = 0; row < matrix.rows();) {
    if (row > 0) co_await Pause{};
    const size_t limit = matrix.starts[row] + kEntriesPerPause + row;
    do {
      visit(row++);
    } while (row < matrix.rows() && matrix.starts[row] + row < limit);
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
