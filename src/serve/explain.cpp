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
  if (!model.ranker.blend) return explanation;
  for (size_t term = 0; term < model.ranker.terms.size(); ++term) {
    const auto names = model.ranker.terms[term]->signalNames();
    const SignalScorer::Signals shares = state.signalScorer(term).shares(item);
    for (size_t signal = 0; signal < names.size(); ++signal) {
      explanation.signals.emplace_back(names[signal]);
      explanation.shares.push_back(shares[signal] * discount.scaleFor(score));
    }
  }
  explanation.signals.emplace_back("popular");
  explanation.shares.push_back(discount(0));
  return explanation;
}

}  // namespace latentrec
