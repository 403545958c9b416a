#include "serve/recommend.hpp"

#include <cmath>

#include "serve/novelty.hpp"

namespace latentrec {
namespace {

constexpr uint8_t kDone = 2;

}  // namespace

SearchPlan::SearchPlan(const Model& model, const ListOptions& options)
    : blocked(options.blocked(model.data.items)) {
  if (options.explore > 0) rareCount = rareCountOf(model.data);
  if (options.onlySeen) return;
  for (int item = 0; item < std::ssize(options.boosts); ++item) {
    if (options.boosts[item] > 1) lifted.push_back(item);
  }
  const bool isNarrow = options.only && std::ssize(*options.only) < model.data.items / 4;
  if (!isNarrow) index = model.index();
  if (!isNarrow && model.ranker.blend) blendIndex = &model.blendIndex();
  if (index == nullptr && blendIndex == nullptr) candidates = options.candidates(model.data.items);
}

Recommender::Recommender(const Model& model, const ListOptions& options, const SearchPlan& plan)
    : model_(model), options_(options), plan_(plan), blocked_(plan.blocked), ranking_(model.ranker) {}

void Recommender::addList(const Query& query, Lists& lists) {
  ranking_.prepare(query);
  const std::vector<Scored> list = arrange(model_, options_, plan_.rareCount, [&](int size, int mostCount) {
    return best(query, size, mostCount);
  });
  lists.add(list);
  if (options_.withRatings) addRatings(query, list, lists);
}

std::vector<Scored> Recommender::best(const Query& query, int size, int mostCount) {
  top_ = TopK(size);
  mostCount_ = mostCount;
  const auto seen = query.history.touched();
  done_.clear();
  if (!options_.includeSeen) done_.assign(seen.begin(), seen.end());
  for (const int item : done_) blocked_[item] |= kDone;
  if (plan_.index != nullptr || plan_.blendIndex != nullptr) {
    for (const int item : plan_.lifted) {
      consider(item);
      blocked_[item] |= kDone;
      done_.push_back(item);
    }
    plan_.index != nullptr ? search() : searchBlend();
  }
  for (const int item : options_.onlySeen ? seen : std::span(plan_.candidates)) consider(item);
  for (const int item : done_) blocked_[item] &= ~kDone;
  return top_.take();
}

// Novelty, and a boost under 1, only ever lower a score, so the index's bounds hold under them.
void Recommender::search() {
  offset_ = ranking_.embed(embedding_);
  plan_.index->search(embedding_.data(), *this, scratch_);
  for (const int item : model_.data.coldItems) consider(item);
}

void Recommender::searchBlend() {
  // A bound adds up the parts of a score in another order, and this covers the difference in rounding.
  constexpr float kMargin = 1e-3F;
  ranking_.findBounds(*plan_.blendIndex, model_.data, bounds_);
  const int items = model_.data.items;
  for (int first = 0; first < items; first += kPacketSize) {
    const IntPacket isBelow = load(&bounds_[first]) + kMargin < top_.threshold();
    if (!isAny(~isBelow)) continue;
    for (int item = first; item < std::min(first + kPacketSize, items); ++item) {
      if (isBelow[item - first] == 0) consider(item);
    }
  }
}

void Recommender::consider(int item) {
  if (blocked_[item] != 0 || model_.data.itemCounts[item] > mostCount_) return;
  float score = ranking_.score(item);
  if (options_.boosts.empty() && score < top_.threshold()) return;
  if (options_.novelty > 0) score = Novelty(model_, item, options_.novelty)(score);
  top_.offer(item, options_.boosted(item, score, model_.logOddsUnit));
}

float Recommender::offer(int item) {
  consider(item);
  // The index leaves out the offset; the margin covers the rounding of adding it.
  const float threshold = top_.threshold();
  return threshold - offset_ - 1e-6F * (std::abs(threshold) + std::abs(offset_));
}

void Recommender::addRatings(const Query& query, const std::vector<Scored>& list, Lists& lists) {
  if (!rating_ && &model_.ratingTerms() != &model_.ranker) rating_.emplace(model_.ratingTerms());
  if (rating_) rating_->prepare(query);
  const UserState& state = rating_ ? *rating_ : ranking_;
  for (const Scored& scored : list) lists.ratings.push_back(model_.rater->link(state.score(scored.index)));
}

Lists recommend(const Model& model, const Query& query, const ListOptions& options) {
  const SearchPlan plan(model, options);
  Lists lists;
  Recommender(model, options, plan).addList(query, lists);
  return lists;
}

}  // namespace latentrec
