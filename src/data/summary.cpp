#include "data/summary.hpp"

#include <algorithm>

namespace latentrec {

Task summarize(const Sparse& entries, Summary& summary) {
  const auto first = std::find_if(entries.ratings.begin(), entries.ratings.end(),
                                  [](float rating) { return !std::isnan(rating); });
  if (first == entries.ratings.end()) co_return;
  // Sums are of distances from one rating, so that a scale far from zero keeps its precision.
  const double origin = summary.low = summary.high = *first;
  double sum = 0;
  double squares = 0;
  double weights = 0;
  summary.heaviest = 0;
  co_await inRanges(entries.size(), [&](size_t begin, size_t end) {
    // Locals, which stay in registers.
    Summary part = summary;
    double partSum = 0;
    double partSquares = 0;
    double partWeights = 0;
    const Row row = entries.view(begin, end);
    for (int at = 0; at < row.size; ++at) {
      const float rating = row.ratings[at];
      if (std::isnan(rating)) continue;
      if (rating < part.low) [[unlikely]]
        part.low = rating;
      if (rating > part.high) [[unlikely]]
        part.high = rating;
      if (row.weight(at) > part.heaviest) [[unlikely]]
        part.heaviest = row.weight(at);
      partSum += rating - origin;
      partSquares += (rating - origin) * (rating - origin);
      if (row.weights != nullptr) partWeights += std::log(row.weights[at]);
      ++part.count;
    }
    summary = part;
    sum += partSum;
    squares += partSquares;
    weights += partWeights;
  });
  const auto count = static_cast<double>(summary.count);
  const double variance = squares / count - (sum / count) * (sum / count);
  summary.mean = origin + sum / count;
  summary.spread = variance > 1e-24 ? std::sqrt(variance) : std::max(std::abs(summary.mean) / 4, 0.25);
  summary.typicalWeight = std::exp(static_cast<float>(weights / count));
  summary.support = count / (entries.rows() + entries.columns);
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
    int* const totals = counts.data();
    for (const int column : matrix.view(begin, end).touched()) ++totals[column];
  });
}

}  // namespace latentrec
