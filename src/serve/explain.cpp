#include "serve/explain.hpp"

#include "serve/novelty.hpp"
#include "serve/user_state.hpp"

namespace latentrec {

Explanation explain(const Model& model, const Query& query, int item, float novelty) {
  UserState state(model.ranker);
  state.prepare(query);
  const Novelty discount(model, item, novelty);
  const auto touched = query.history.touched();
  const float score = state.score(item);
  Explanation explanation{
      discount(score), {touched.begin(), touched.end()}, state.contributions(query, item)};
  for (float& contribution : explanation.contributions) contribution *= discount.scaleFor(score);
  return explanation;
}

}  // namespace latentrec
