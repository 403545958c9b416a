#include "data/summary.hpp"

#include <algorithm>

namespace latentrec {

Task summarize(const Entries& entries, Summary& summary) {
  const Row row = entries.view();
  const auto first = std::find_if(entries.ratings.begin(), entries.ratings.end(),
                                  [](float rating) { return !std::isnan(rating); });
  if (first == entries.ratings.end()) co_return;
  // Sums are of distances from one rating, so that a scale far from zero keeps its precision.
  const double origin = summary.low = summary.high = *first;
  double sum = 0;
  double squares = 0;
  double weights = 0;
  co_await inRanges(entries.size(), [&](size_t begin, size_t end) {
    for (auto at = static_cast<int>(begin); at < static_cast<int>(end); ++at) {
      const float rating = row.ratings[at];
      if (std::isnan(rating)) continue;
      if (rating < summary.low) summary.low = rating;
      if (rating > summary.high) summary.high = rating;
      sum += rating - origin;
      squares += (rating - origin) * (rating - origin);
      weights += row.weight(at);
      ++summary.count;
    }
  });
  const auto count = static_cast<double>(summary.count);
  const double variance = squares / count - (sum / count) * (sum / count);
  summary.mean = origin + sum / count;
  summary.spread = variance > 1e-24 ? std::sqrt(variance) : std::max(std::abs(summary.mean) / 4, 0.25);
  summary.meanWeight = weights / count;
}

Task keepRated(const Sparse& all, Sparse& rated) {
  rated.columns = all.columns;
  co_await eachRow(all, [&](int user) {
    const Row row = all[user];
    for (int at = 0; at < row.size; ++at) {
      if (row.isRated(at)) rated.push(row[at]);
    }
    rated.starts.push_back(rated.size());
  });
}

Task countColumns(const Sparse& matrix, std::vector<int>& counts) {
  counts.assign(matrix.columns, 0);
  co_await inRanges(matrix.size(), [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at) ++counts[matrix.indices[at]];
  });
}

}  // namespace latentrec
