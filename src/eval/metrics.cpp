#include "eval/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "serve/batches.hpp"

namespace latentrec {
namespace {

// A mean of values that come in clusters, such as one user's lists. Values in a cluster are not independent,
// so with s and n the sum and the size of each of G clusters, the variance is G / (G − 1) · Σ (s − n · mean)²
// / (Σ n)².
class ClusteredMean {
 public:
  void add(double value) {
    clusterSum_ += value;
    ++clusterSize_;
  }

  void endCluster() {
    const double sum = std::exchange(clusterSum_, 0);
    const double size = std::exchange(clusterSize_, 0);
    sum_ += sum;
    size_ += size;
    squaredSums_ += sum * sum;
    products_ += sum * size;
    squaredSizes_ += size * size;
    ++clusters_;
  }

  Estimate estimate() const {
    if (clusters_ == 0) return {};
    const double mean = sum_ / size_;
    const double squares = std::max(squaredSums_ - 2 * mean * products_ + mean * mean * squaredSizes_, 0.0);
    return {mean, clusters_ > 1 ? std::sqrt(squares * clusters_ / (clusters_ - 1)) / size_ : kAbsent};
  }

 private:
  double clusterSum_ = 0;
  double clusterSize_ = 0;
  double sum_ = 0;
  double size_ = 0;
  double squaredSums_ = 0;
  double products_ = 0;
  double squaredSizes_ = 0;
  double clusters_ = 0;
};

Task judgeRatings(const Model& model, const Batch& testing, Metrics& metrics) {
  Vector predictions;
  co_await predictMany(model, testing, predictions);
  ClusteredMean squared;
  ClusteredMean absolute;
  for (size_t row = 0; row < testing.rows.ratings.size(); ++row) {
    const double error = std::abs(static_cast<double>(predictions[row]) - testing.rows.ratings[row]);
    if (std::isnan(error)) continue;
    squared.add(error * error);
    absolute.add(error);
    for (ClusteredMean* mean : {&squared, &absolute}) mean->endCluster();
    ++metrics.ratings;
  }
  const Estimate square = squared.estimate();
  // The root of x changes by dx / (2 √x).
  metrics.rmse = {std::sqrt(square.mean),
                  square.standardError / std::max(2 * std::sqrt(square.mean), 1e-300)};
  metrics.mae = absolute.estimate();
}

struct ListMeans {
  ClusteredMean precision;
  ClusteredMean recall;
  ClusteredMean ndcg;
  ClusteredMean map;
  ClusteredMean mrr;
  ClusteredMean hitRate;

  void add(std::span<const int> list, std::span<const int> wanted, int k) {
    const auto discount = [](size_t rank) { return 1 / std::log2(static_cast<double>(rank) + 2); };
    double hits = 0;
    double gain = 0;
    double precisions = 0;
    double reciprocalRank = 0;
    for (size_t rank = 0; rank < list.size(); ++rank) {
      if (!std::binary_search(wanted.begin(), wanted.end(), list[rank])) continue;
      gain += discount(rank);
      precisions += ++hits / static_cast<double>(rank + 1);
      if (hits == 1) reciprocalRank = precisions;
    }
    const size_t reachable = std::min<size_t>(wanted.size(), k);
    double idealGain = 0;
    for (size_t rank = 0; rank < reachable; ++rank) idealGain += discount(rank);
    precision.add(hits / k);
    recall.add(hits / static_cast<double>(wanted.size()));
    ndcg.add(gain / idealGain);
    map.add(precisions / static_cast<double>(reachable));
    mrr.add(reciprocalRank);
    hitRate.add(hits > 0 ? 1 : 0);
  }

  void endUser() {
    for (ClusteredMean* mean : {&precision, &recall, &ndcg, &map, &mrr, &hitRate}) mean->endCluster();
  }
};

// The share of the model's items that are in some list, with the standard error of a proportion.
Estimate coverageOf(const Lists& lists, int items) {
  std::vector<uint8_t> isListed(items);
  for (const int item : lists.indices) {
    if (item >= 0 && item < items) isListed[item] = 1;
  }
  const double share = std::accumulate(isListed.begin(), isListed.end(), 0.0) / items;
  return {share, std::sqrt(share * (1 - share) / items)};
}

}  // namespace

Task judgeLists(const Questions& questions, const Lists& answers, int k, Metrics& metrics) {
  constexpr size_t kListsPerPause = 4096;
  ListMeans means;
  std::span<const int> left = answers.indices;
  co_await inRanges(questions.size(), kListsPerPause, [&](size_t begin, size_t end) {
    for (auto question = static_cast<int>(begin); question < static_cast<int>(end); ++question) {
      means.add(left.first(answers.sizes[question]), questions.wantedBy(question), k);
      left = left.subspan(answers.sizes[question]);
      if (question + 1 < questions.size() && questions.askerOf(question + 1) == questions.askerOf(question))
        continue;
      means.endUser();
      ++metrics.users;
    }
  });
  metrics.precision = means.precision.estimate();
  metrics.recall = means.recall.estimate();
  metrics.ndcg = means.ndcg.estimate();
  metrics.map = means.map.estimate();
  metrics.mrr = means.mrr.estimate();
  metrics.hitRate = means.hitRate.estimate();
  if (questions.size() > 0) metrics.coverage = coverageOf(answers, questions.knownItems());
  metrics.lists = questions.size();
  metrics.skippedUsers = questions.skippedUsers();
}

Task evaluate(const Model& model, Batch testing, QuestionOptions questions, ListOptions options, int k,
              Metrics& metrics) {
  if (model.rater) co_await judgeRatings(model, testing, metrics);
  if (k == 0) co_return;
  Questions asked;
  co_await asked.set(model, std::move(testing), std::move(questions));
  Lists answers;
  co_await recommendMany(
      model, asked.size(),
      [&](int question, VisitorRows& scratch) { return asked.queryOf(question, scratch); }, options, answers);
  co_await judgeLists(asked, answers, k, metrics);
}

}  // namespace latentrec
