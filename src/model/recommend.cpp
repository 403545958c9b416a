#include <algorithm>
#include <cmath>

#include "data/parallel.hpp"
#include "model/serving.hpp"

namespace latentrec {
namespace {

// What every list of one call has in common.
struct Plan {
  std::vector<uint8_t> blocked;

  // Null when every candidate is scored.
  const ItemIndex* index = nullptr;
  std::vector<int> candidates;

  Plan(const Model& model, const ListOptions& options) : blocked(options.blocked(model.itemCount())) {
    const int items = model.itemCount();
    const bool isNarrow = options.only && static_cast<int>(options.only->size()) < items / 4;
    // Novelty only ever lowers a score, so the index's bounds hold under it.
    if (!isNarrow) index = model.index();
    for (int item = 0; item < items && index == nullptr; ++item) {
      if (blocked[item] == 0) candidates.push_back(item);
    }
  }
};

class Recommender final : public ItemIndex::Listener {
 public:
  Recommender(const Model& model, const ListOptions& options, const Plan& plan)
      : model_(model),
        options_(options),
        plan_(plan),
        blocked_(plan.blocked),
        taste_(model.ranker()),
        rating_(model.rater()),
        top_(options.count) {}

  void addList(const Person& person, Lists& lists) {
    constexpr uint8_t kSeen = 2;
    const auto seen = options_.includeSeen ? std::span<const int>() : person.history.touched();
    taste_.become(person, options_.time);
    for (const int item : seen) blocked_[item] |= kSeen;
    if (plan_.index != nullptr) plan_.index->search(taste_.values().data(), *this, query_);
    for (const int item : plan_.index != nullptr ? model_.lateItems : plan_.candidates) consider(item);
    for (const int item : seen) blocked_[item] &= ~kSeen;

    const std::vector<Scored>& list = top_.take();
    lists.add(list);
    if (!options_.withRatings) return;
    Taste& rating = &model_.rater() == &model_.ranker() ? taste_ : rating_;
    if (&rating != &taste_) rating.become(person, options_.time);
    for (const Scored& scored : list) lists.ratings.push_back(rating.rating(scored.index));
  }

 private:
  void consider(int item) {
    if (blocked_[item] != 0) return;
    const float score = taste_.score(item);
    if (score < top_.threshold()) return;
    top_.offer(item, options_.novelty > 0 ? Novelty(model_.ranker(), item, options_.novelty)(score) : score);
  }

  float offer(int item) override {
    consider(item);
    // The index leaves out the offset; the margin covers the rounding of adding it.
    const float threshold = top_.threshold();
    return threshold - taste_.offset() - 1e-6F * (std::abs(threshold) + std::abs(taste_.offset()));
  }

  const Model& model_;
  const ListOptions& options_;
  const Plan& plan_;
  std::vector<uint8_t> blocked_;
  Taste taste_;
  Taste rating_;
  TopList top_;
  std::vector<int16_t> query_;
};

template <class Element>
void append(std::vector<Element>& to, const std::vector<Element>& from) {
  to.insert(to.end(), from.begin(), from.end());
}

}  // namespace

void Lists::add(const std::vector<Scored>& list) {
  sizes.push_back(static_cast<int>(list.size()));
  for (const Scored& scored : list) {
    indices.push_back(scored.index);
    scores.push_back(scored.score);
  }
}

Task recommend(const Model& model, const People& people, const ListOptions& options, Lists& lists) {
  const Plan plan(model, options);
  const double perItem =
      plan.index != nullptr ? model.ranker().factors() / 2.0 : model.ranker().factors() + 32.0;
  const Ranges ranges(people.size(), perItem * model.itemCount() + 1000.0 * options.count);
  std::vector<Lists> parts(ranges.size());
  co_await parallelFor(ranges.size(), [&](int range) {
    Recommender recommender(model, options, plan);
    for (int position = ranges.begin(range); position < ranges.end(range); ++position) {
      recommender.addList(people[position], range == 0 ? lists : parts[range]);
    }
  });
  for (const Lists& part : parts) {
    append(lists.sizes, part.sizes);
    append(lists.indices, part.indices);
    append(lists.scores, part.scores);
    append(lists.ratings, part.ratings);
  }
}

}  // namespace latentrec
