#include "data/sparse.hpp"

#include <algorithm>

namespace latentrec {

void Entry::absorb(const Entry& later) {
  if (!std::isnan(later.rating)) {
    if (std::isnan(rating) || !(later.time < time)) *this = later;
  } else if (std::isnan(rating)) {
    weight += later.weight;
    time = std::fmax(time, later.time);
  }
}

bool Entries::hasEvenColumns() const {
  const auto fits = [&](const auto& column) { return column.empty() || column.size() == size(); };
  return fits(ratings) && fits(weights) && fits(times);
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
  if (starts.empty() || starts.front() != 0 || starts.back() != size()) return false;
  if (!std::is_sorted(starts.begin(), starts.end()) || !hasEvenColumns()) return false;
  for (int row = 0; row < rows(); ++row) {
    int previous = -1;
    for (const int index : (*this)[row].touched()) {
      if (index <= previous || index >= columns) return false;
      previous = index;
    }
  }
  return true;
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
