#include "eval/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/grouping.hpp"
#include "serve/batches.hpp"

namespace latentrec {
namespace {

Task measureErrors(const Model& model, const Batch& testing, Metrics& metrics) {
  Vector predictions;
  co_await predictMany(model, testing, predictions);
  for (size_t row = 0; row < testing.rows.ratings.size(); ++row) {
    const double error = std::abs(static_cast<double>(predictions[row]) - testing.rows.ratings[row]);
    if (std::isnan(error)) continue;
    metrics.rmse += error * error;
    metrics.mae += error;
    ++metrics.ratings;
  }
  metrics.rmse = std::sqrt(metrics.rmse / std::max(metrics.ratings, 1));
  metrics.mae /= std::max(metrics.ratings, 1);
}

void addList(std::span<const int> list, std::span<const int> relevant, int listLength, Metrics& metrics) {
  const auto discount = [](size_t rank) { return 1 / std::log2(static_cast<double>(rank) + 2); };
  double hits = 0;
  double gain = 0;
  double precisions = 0;
  for (size_t rank = 0; rank < list.size(); ++rank) {
    if (!std::binary_search(relevant.begin(), relevant.end(), list[rank])) continue;
    gain += discount(rank);
    precisions += ++hits / static_cast<double>(rank + 1);
  }
  const size_t reachable = std::min<size_t>(relevant.size(), listLength);
  double idealGain = 0;
  for (size_t rank = 0; rank < reachable; ++rank) idealGain += discount(rank);
  metrics.precision += hits / listLength;
  metrics.recall += hits / static_cast<double>(relevant.size());
  metrics.ndcg += gain / idealGain;
  metrics.map += precisions / static_cast<double>(reachable);
  metrics.hitRate += hits > 0 ? 1 : 0;
}

Task measureLists(const Model& model, const Batch& testing, int items, int listLength, float relevantFrom,
                  Metrics& metrics) {
  CsrMatrix heldOut;
  co_await groupByUser(testing.rows, static_cast<int>(testing.users.size()), items, heldOut);
  Batch judged;
  CsrMatrix relevant;
  co_await eachRow(heldOut, [&](int position) {
    const int user = testing.users[position];
    const Row row = heldOut[position];
    if (user < 0) {
      ++metrics.skippedUsers;
      return;
    }
    // An item that the user already has is never offered, so it cannot be asked for.
    const auto seen = model.data.histories[user].touched();
    for (int at = 0; at < row.size; ++at) {
      const int item = row.indices[at];
      if (!(row.rating(at) < relevantFrom) && !std::binary_search(seen.begin(), seen.end(), item))
        relevant.indices.push_back(item);
    }
    if (relevant.size() == relevant.starts.back()) return;
    relevant.starts.push_back(relevant.size());
    judged.users.push_back(user);
  });

  const Queries queries(model.data, judged, kAbsent);
  ListOptions options;
  options.count = std::min(listLength, model.data.items);
  Lists lists;
  co_await recommendMany(model, queries, options, lists);
  size_t start = 0;
  co_await eachRow(relevant, [&](int position) {
    addList(std::span(lists.indices).subspan(start, lists.sizes[position]), relevant[position].touched(),
            listLength, metrics);
    start += lists.sizes[position];
  });

  metrics.users = queries.size();
  for (double* sum : {&metrics.precision, &metrics.recall, &metrics.ndcg, &metrics.map, &metrics.hitRate}) {
    *sum /= std::max(metrics.users, 1);
  }
  std::vector<uint8_t> isListed(model.data.items);
  for (const int item : lists.indices) isListed[item] = 1;
  metrics.coverage = std::accumulate(isListed.begin(), isListed.end(), 0.0) / model.data.items;
}

}  // namespace

Task evaluate(const Model& model, const Batch& testing, int items, int listLength, double relevantFrom,
              Metrics& metrics) {
  if (model.rater) co_await measureErrors(model, testing, metrics);
  const auto threshold = static_cast<float>(std::isnan(relevantFrom) ? model.meanRating : relevantFrom);
  if (listLength > 0) co_await measureLists(model, testing, items, listLength, threshold, metrics);
}

}  // namespace latentrec
