#include "serve/similarity.hpp"

#include <algorithm>
#include <cmath>

#include "serve/queries.hpp"

namespace latentrec {
namespace {

// The cosine of each user's set of items with the query's.
Vector overlaps(const Dataset& data, const Query& query, std::span<const int> users) {
  std::vector<uint8_t> isTouched(data.items);
  for (const int item : query.history.touched()) isTouched[item] = 1;
  Vector result;
  for (const int user : users) {
    const auto items = data.histories[user].touched();
    const auto shared = std::ranges::count_if(items, [&](int item) { return isTouched[item] != 0; });
    const double sizes = std::max(static_cast<double>(items.size()) * query.history.size, 1.0);
    result.push_back(static_cast<float>(static_cast<double>(shared) / std::sqrt(sizes)));
  }
  return result;
}

// The first term's factors are the ones that a model shows.
Vector userSimilarities(const Model& model, const Query& query, std::span<const int> users) {
  Vector result = model.ranker.terms[0]->userSimilarities(query, users);
  return result.empty() ? overlaps(model.data, query, users) : result;
}

}  // namespace

Vector itemSimilarities(const Model& model, int item, std::span<const int> candidates) {
  Vector sums(candidates.size());
  float weights = 0;
  for (const auto& term : model.ranker.terms) {
    const Vector own = term->itemSimilarities(item, candidates);
    if (!own.empty()) weights += term->weight;
    for (size_t at = 0; at < own.size(); ++at) sums[at] += term->weight * own[at];
  }
  for (size_t at = 0; at < sums.size() && weights > 0; ++at) sums[at] /= weights;
  return sums;
}

Lists similarItems(const Model& model, int item, const Arrangement& arrangement) {
  std::vector<int> candidates = arrangement.candidates(model.data.items);
  std::erase(candidates, item);
  return arrangeScored(model, arrangement, candidates, itemSimilarities(model, item, candidates), 0);
}

Lists similarUsers(const Model& model, const Query& query, const Selection& selection) {
  std::vector<int> candidates = selection.candidates(model.data.users);
  std::erase_if(candidates, [&](int user) {
    const auto hasUser = [user](const auto& term) { return term->hasFitted(user); };
    return user == query.user ||
           (std::ranges::none_of(model.ranker.terms, hasUser) && model.data.histories[user].size == 0);
  });
  const Vector scores = userSimilarities(model, query, candidates);
  TopK top(selection.count);
  for (size_t at = 0; at < candidates.size(); ++at) top.offer(candidates[at], scores[at]);
  Lists lists;
  lists.add(top.take());
  return lists;
}

}  // namespace latentrec
