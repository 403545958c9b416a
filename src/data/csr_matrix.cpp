#include "data/csr_matrix.hpp"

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

void Entries::dropAbsentColumns() {
  const auto isAbsent = [](double value) { return std::isnan(value); };
  if (std::ranges::all_of(ratings, isAbsent)) ratings.clear();
  if (std::ranges::all_of(times, isAbsent)) times.clear();
  if (std::ranges::all_of(weights, [](float weight) { return weight == 1; })) weights.clear();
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

void Entries::append(const Row& row) {
  const auto extend = [&](auto& column, const auto* values, auto absent) {
    if (values == nullptr && column.empty()) return;
    column.resize(size(), absent);
    if (values != nullptr) column.insert(column.end(), values, values + row.size);
    column.resize(size() + row.size, absent);
  };
  if (row.size == 0) return;
  extend(ratings, row.ratings, kAbsent);
  extend(weights, row.weights, 1.0F);
  extend(times, row.times, double{kAbsent});
  indices.insert(indices.end(), row.indices, row.indices + row.size);
}

std::vector<int> CsrMatrix::counts() const {
  std::vector<int> result(rows());
  for (int row = 0; row < rows(); ++row) result[row] = count(row);
  return result;
}

void CsrMatrix::pushRow(const Row& row) {
  append(row);
  starts.push_back(size());
}

bool CsrMatrix::isValid(bool mayRepeat) const {
  if (starts.empty() || starts.front() != 0 || starts.back() != size()) return false;
  if (!std::is_sorted(starts.begin(), starts.end()) || !hasEvenColumns()) return false;
  for (int row = 0; row < rows(); ++row) {
    int least = 0;
    for (const int index : (*this)[row].touched()) {
      if (index < least || index >= columns) return false;
      least = mayRepeat ? index : index + 1;
    }
  }
  return true;
}

Task eachRow(const CsrMatrix& matrix, Callback<void(int)> visit) {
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

}  // namespace latentrec
