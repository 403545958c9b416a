// How a SoftmaxTerm places the items that training never saw: by their descriptions, and then by their users.

#include <map>

#include "linalg/similarity.hpp"
#include "model/term_sum.hpp"
#include "model/terms/content.hpp"
#include "model/terms/softmax.hpp"

namespace latentrec {
namespace {

// More users than this, or more holders of a feature, would hardly move a mean.
constexpr int kMostUsers = 64;
constexpr int kMostHolders = 256;

class Placer {
 public:
  Placer(const DenseMatrix& vectors, const Change& change)
      : vectors_(vectors), data_(change.data), ranker_(*change.sum) {}

  // The weighted mean direction of the trained items that share a feature with it.
  Vector byDescription(int item) {
    Vector sum(vectors_.stride());
    const ContentTerm* const content = ranker_.find<ContentTerm>();
    const Row features = content != nullptr ? content->featuresByItem[item] : Row{};
    for (int at = 0; at < features.size; ++at) {
      Vector& mean = featureMeans_[features.indices[at]];
      if (mean.empty()) mean = meanOfHolders(content->itemsByFeature[features.indices[at]]);
      axpy(sum.data(), mean.data(), features.ratings[at], vectors_.packets());
    }
    normalize(sum.data(), vectors_.packets());
    return sum;
  }

  // Each user adds the direction of their trained items, and the description counts as one user.
  Vector byUsers(int item, Vector sum) {
    Row added = data_.addedByItem[item];
    added.size = std::min(added.size, kMostUsers);
    const Entries users = mergeRepeats(added);
    const Vector likings = strengthsOf(users.view());
    for (size_t at = 0; at < users.size(); ++at) {
      if (likings[at] <= 0) continue;
      Vector& direction = userDirections_[users.indices[at]];
      if (direction.empty()) direction = directionOf(data_.histories[users.indices[at]]);
      axpy(sum.data(), direction.data(), likings[at], vectors_.packets());
    }
    normalize(sum.data(), vectors_.packets());
    return sum;
  }

 private:
  Vector strengthsOf(const Row& row) const {
    Vector strengths(padded(row.size));
    ranker_.blend->strength.apply(row, strengths.data());
    return strengths;
  }

  Vector meanOfHolders(const Row& holders) const {
    Vector mean(vectors_.stride());
    float total = 0;
    for (int at = 0; at < holders.size; at += 1 + holders.size / kMostHolders) {
      if (data_.isCold(holders.indices[at])) continue;
      total += holders.ratings[at];
      axpy(mean.data(), vectors_[holders.indices[at]], holders.ratings[at], vectors_.packets());
    }
    for (float& value : mean) value /= total + SoftmaxTerm::kPriorHolders;
    return mean;
  }

  Vector directionOf(const Row& history) const {
    Vector sum(vectors_.stride());
    const Vector strengths = strengthsOf(history);
    for (int at = 0; at < history.size; ++at) {
      if (!data_.isCold(history.indices[at]))
        axpy(sum.data(), vectors_[history.indices[at]], strengths[at], vectors_.packets());
    }
    normalize(sum.data(), vectors_.packets());
    return sum;
  }

  const DenseMatrix& vectors_;
  const Dataset& data_;
  const TermSum& ranker_;
  std::map<int, Vector> featureMeans_;
  std::map<int, Vector> userDirections_;
};

}  // namespace

void SoftmaxTerm::update(const Change& change, Transaction& transaction) {
  const Dataset& data = change.data;
  Placer placer(vectors, change);
  for (const int item : change.items) {
    const auto saved = withoutUsers[item];
    if (!data.isCold(item) && saved.empty()) continue;
    Vector start(vectors.stride());
    std::copy_n(saved.empty() ? vectors[item] : saved.data(), vectors.width(), start.data());
    if (data.isCold(item) && !data.isOutgrown(item) &&
        std::ranges::binary_search(change.describedItems, item))
      start = placer.byDescription(item);
    const bool hasUsers = data.isCold(item) && data.addedByItem[item].size > 0;
    withoutUsers.set(item, std::span(start).first(hasUsers ? vectors.width() : 0), transaction);
    transaction.toggle(
        [this, item, placed = std::make_shared<Vector>(hasUsers ? placer.byUsers(item, start) : start)] {
          std::swap_ranges(placed->begin(), placed->end(), vectors[item]);
        });
  }
}

void SoftmaxTerm::keep(const Subset& subset) {
  subset.items.apply(vectors);
  withoutUsers.keep(subset.items);
}

}  // namespace latentrec
