#include "serve/similarity.hpp"

#include <algorithm>

namespace latentrec {
namespace {

Lists mostSimilar(const Model& model, const std::vector<int>& candidates, int count,
                  Callback<Vector(const Term&)> similaritiesBy) {
  Vector sums(candidates.size());
  float weights = 0;
  for (const auto& term : model.ranker.terms) {
    const Vector own = similaritiesBy(*term);
    if (!own.empty()) weights += term->weight;
    for (size_t at = 0; at < own.size(); ++at) sums[at] += term->weight * own[at];
  }
  TopK top(count);
  for (size_t at = 0; at < candidates.size(); ++at)
    top.offer(candidates[at], weights > 0 ? sums[at] / weights : 0);
  Lists lists;
  lists.add(top.take());
  return lists;
}

}  // namespace

Lists similarItems(const Model& model, int item, const Selection& selection) {
  std::vector<int> candidates = selection.candidates(model.data.items);
  std::erase(candidates, item);
  return mostSimilar(model, candidates, selection.count,
                     [&](const Term& term) { return term.itemSimilarities(item, candidates); });
}

Lists similarUsers(const Model& model, const Query& query, const Selection& selection) {
  std::vector<int> candidates = selection.candidates(model.data.users);
  std::erase_if(candidates, [&](int user) {
    const auto hasUser = [user](const auto& term) { return term->hasFitted(user); };
    return user == query.user ||
           (std::ranges::none_of(model.ranker.terms, hasUser) && model.data.histories[user].size == 0);
  });
  return mostSimilar(model, candidates, selection.count,
                     [&](const Term& term) { return term.userSimilarities(query, candidates); });
}

}  // namespace latentrec
