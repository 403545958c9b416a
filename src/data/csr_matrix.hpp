#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "runtime/task.hpp"

namespace latentrec {

// A rating or a time that was not given.
constexpr float kAbsent = std::numeric_limits<float>::quiet_NaN();

// One interaction, as seen from its user or from its item. `time` is in milliseconds since 1970.
struct Entry {
  int index;
  float rating;
  float weight;
  double time;

  // What a pair holds once `later` has been added to it: the latest rating, or else the summed weight.
  void absorb(const Entry& later);
};

// A view of one user's or one item's interactions. A null column is absent throughout.
struct Row {
  int size = 0;
  const int* indices = nullptr;
  const float* ratings = nullptr;
  const float* weights = nullptr;
  const double* times = nullptr;

  [[gnu::always_inline]] float rating(int at) const { return ratings != nullptr ? ratings[at] : kAbsent; }
  [[gnu::always_inline]] float weight(int at) const { return weights != nullptr ? weights[at] : 1.0F; }
  [[gnu::always_inline]] double time(int at) const { return times != nullptr ? times[at] : kAbsent; }
  [[gnu::always_inline]] bool isRated(int at) const { return !std::isnan(rating(at)); }
  [[gnu::always_inline]] Entry operator[](int at) const {
    return {indices[at], rating(at), weight(at), time(at)};
  }
  std::span<const int> touched() const { return {indices, static_cast<size_t>(size)}; }
};

// Interactions stored by column. A column other than `indices` is empty when it is absent throughout.
struct Entries {
  std::vector<int> indices;
  std::vector<float> ratings;
  std::vector<float> weights;
  std::vector<double> times;

  static Entries of(const Row& row) {
    Entries entries;
    entries.append(row);
    return entries;
  }

  size_t size() const { return indices.size(); }

  Row view(size_t begin, size_t end) const {
    const auto from = [begin](const auto& column) {
      return column.empty() ? nullptr : column.data() + begin;
    };
    return {static_cast<int>(end - begin), from(indices), from(ratings), from(weights), from(times)};
  }
  Row view() const { return view(0, size()); }

  // Whether each column is empty or as long as `indices`.
  bool hasEvenColumns() const;

  // A weight that was not given is 1.
  void fillAbsentWeights() {
    for (float& weight : weights) weight = std::isnan(weight) ? 1 : weight;
  }

  // Empties each column that has no value. It does not allocate.
  void dropAbsentColumns();

  // Sets the size, with the columns that `like` has.
  void resizeLike(const Entries& like, size_t count);

  void set(size_t at, const Entry& entry) {
    indices[at] = entry.index;
    if (!ratings.empty()) ratings[at] = entry.rating;
    if (!weights.empty()) weights[at] = entry.weight;
    if (!times.empty()) times[at] = entry.time;
  }

  // Adds a column when the entry is the first to need it.
  void push(const Entry& entry);
  void append(const Row& row);
};

// Interactions in the order given, repeats included. `indices` are the items.
struct Rows : Entries {
  std::vector<int> users;
};

// Interactions in compressed sparse rows: grouped by user (or by item, when transposed), in order of index. A
// pair stands once, except in a matrix of events, where its repeats follow it in the order that they came.
struct CsrMatrix : Entries {
  std::vector<uint32_t> starts{0};
  int columns = 0;

  int rows() const { return static_cast<int>(starts.size()) - 1; }
  int count(int row) const { return static_cast<int>(starts[row + 1] - starts[row]); }
  std::vector<int> counts() const;
  Row operator[](int row) const { return view(starts[row], starts[row + 1]); }
  // An empty row for an index out of range.
  Row rowOrEmpty(int row) const { return row >= 0 && row < rows() ? (*this)[row] : Row{}; }
  void pushRow(const Row& row);

  // Whether offsets, columns and indices agree with each other, as they must before any other use.
  bool isValid(bool mayRepeat) const;
};

// How many of `sorted` are below `limit`. The search has no branches to mispredict.
inline int countBelow(std::span<const int> sorted, int limit) {
  if (sorted.empty()) return 0;
  const int* found = sorted.data();
  for (auto size = static_cast<int>(sorted.size()); size > 1; size -= size / 2)
    found += (size / 2) & ((found[size / 2] - limit) >> 31);
  return static_cast<int>(found - sorted.data()) + (*found < limit ? 1 : 0);
}

// Which of the runs that begin at `starts` holds `position`.
inline int runAt(const std::vector<uint32_t>& starts, size_t position) {
  return static_cast<int>(std::upper_bound(starts.begin(), starts.end(), position) - starts.begin()) - 1;
}

// Calls `visit(row)` for each row in order, with pauses between.
Task eachRow(const CsrMatrix& matrix, Callback<void(int row)> visit);

// The mean of a row's ratings, or `otherwise` if it has none.
float meanRating(const Row& row, float otherwise);

}  // namespace latentrec
