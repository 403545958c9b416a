#include "serve/similarity.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/similarity.hpp"
#include "model/terms/factors.hpp"
#include "serve/queries.hpp"
#include "serve/user_state.hpp"

namespace latentrec {
namespace {

Vector meanSimilarities(const Model& model, size_t count, Callback<Vector(const Term&)> similaritiesBy) {
  Vector sums(count);
  float weights = 0;
  for (const auto& term : model.ranker.terms) {
    const Vector own = similaritiesBy(*term);
    if (!own.empty()) weights += term->weight;
    for (size_t at = 0; at < own.size(); ++at) sums[at] += term->weight * own[at];
  }
  for (size_t at = 0; at < count && weights > 0; ++at) sums[at] /= weights;
  return sums;
}

// The cosine of each user's embedding with the query's, for a blend that keeps no vectors of users.
Vector embeddingSimilarities(const Model& model, const Query& query, std::span<const int> users) {
  UserState state(model.ranker);
  const int packets = packetsFor(model.ranker.embeddingWidth());
  const auto embed = [&](const Query& whose, Vector& direction) {
    direction.resize(static_cast<size_t>(packets) * kPacketSize);
    state.prepare(whose);
    state.embed(direction);
    normalize(direction.data(), packets);
  };
  Vector own;
  Vector other;
  embed(query, own);
  Vector result;
  for (const int user : users) {
    embed(storedQuery(model.data, user, kAbsent), other);
    result.push_back(std::clamp(dot(own.data(), other.data(), packets), -1.0F, 1.0F));
  }
  return result;
}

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

Vector userSimilarities(const Model& model, const Query& query, std::span<const int> users) {
  if (model.ranker.terms[0]->name() == std::string_view(FactorTerm::kName)) {
    return meanSimilarities(model, users.size(),
                            [&](const Term& term) { return term.userSimilarities(query, users); });
  }
  return model.ranker.embeddingWidth() > 0 ? embeddingSimilarities(model, query, users)
                                           : overlaps(model.data, query, users);
}

}  // namespace

Vector itemSimilarities(const Model& model, int item, std::span<const int> candidates) {
  return meanSimilarities(model, candidates.size(),
                          [&](const Term& term) { return term.itemSimilarities(item, candidates); });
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
