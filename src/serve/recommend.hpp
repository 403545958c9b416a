#pragma once

#include <optional>

#include "serve/arrangement.hpp"
#include "serve/user_state.hpp"

namespace latentrec {

struct ListOptions : Arrangement {
  float novelty = 0;
  bool includeSeen = false;
  // Only the items of the history.
  bool onlySeen = false;
  bool withRatings = false;
};

// What every list of one call has in common. It must be made before any thread shares it.
struct SearchPlan {
  std::vector<uint8_t> blocked;
  // One of these three says which items to score. The second is for a blend.
  const ItemIndex* index = nullptr;
  const BlendIndex* blendIndex = nullptr;
  std::vector<int> candidates;
  // The items whose boost lifts them above the bound of the index.
  std::vector<int> lifted;
  int rareCount = 0;

  SearchPlan(const Model& model, const ListOptions& options);
};

// Makes exact lists of the best items, for many queries in turn, on one thread. It scores in full only the
// items that a bound cannot rule out.
class Recommender final : private ItemIndex::Listener {
 public:
  Recommender(const Model& model, const ListOptions& options, const SearchPlan& plan);

  void addList(const Query& query, Lists& lists);

 private:
  std::vector<Scored> best(const Query& query, int size, int mostCount);
  void search();
  void searchBlend();
  void consider(int item);
  float offer(int item) override;
  void addRatings(const Query& query, const std::vector<Scored>& list, Lists& lists);

  const Model& model_;
  const ListOptions& options_;
  const SearchPlan& plan_;
  // The plan's flags, and a second bit for the items in `done_`.
  std::vector<uint8_t> blocked_;
  // The items that this list has already scored, or must leave out.
  std::vector<int> done_;
  UserState ranking_;
  std::optional<UserState> rating_;
  TopK top_{0};
  int mostCount_ = 0;
  Vector embedding_;
  Vector bounds_;
  float offset_ = 0;
  std::vector<int16_t> scratch_;
};

Lists recommend(const Model& model, const Query& query, const ListOptions& options);

}  // namespace latentrec
