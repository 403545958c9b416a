#include "serve/recommend.hpp"

#include <cmath>

#include "serve/novelty.hpp"

namespace latentrec {
namespace {

constexpr uint8_t kDone = 2;

}  // namespace

SearchPlan::SearchPlan(const Model& model, const ListOptions& options)
    : blocked(options.blocked(model.data.items)) {
  const bool isNarrow = options.only && std::ssize(*options.only) < model.data.items / 4;
  if (!isNarrow) index = model.index();
  if (index == nullptr) candidates = options.candidates(model.data.items);
}

Recommender::Recommender(const Model& model, const ListOptions& options, const SearchPlan& plan)
    : model_(model),
      options_(options),
      plan_(plan),
      blocked_(plan.blocked),
      ranking_(model.ranker),
      top_(options.count) {}

void Recommender::addList(const Query& query, Lists& lists) {
  ranking_.prepare(query);
  const auto seen = options_.includeSeen ? std::span<const int>() : query.history.touched();
  done_.assign(seen.begin(), seen.end());
  for (const int item : done_) blocked_[item] |= kDone;
  if (plan_.index != nullptr) search();
  for (const int item : plan_.candidates) consider(item);
  for (const int item : done_) blocked_[item] &= ~kDone;

  const std::vector<Scored>& list = top_.take();
  lists.add(list);
  if (options_.withRatings) addRatings(query, list, lists);
}

// Novelty only ever lowers a score, so the index's bounds hold under it.
void Recommender::search() {
  ranking_.eachTouchedItem([&](int item) {
    if (blocked_[item] != 0) return;
    consider(item);
    blocked_[item] |= kDone;
    done_.push_back(item);
  });
  offset_ = ranking_.embed(embedding_);
  plan_.index->search(embedding_.data(), *this, scratch_);
  for (const int item : model_.data.coldItems) consider(item);
}

void Recommender::consider(int item) {
  if (blocked_[item] != 0) return;
  const float score = ranking_.score(item);
  if (score < top_.threshold()) return;
  top_.offer(item, options_.novelty > 0 ? Novelty(model_, item, options_.novelty)(score) : score);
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
