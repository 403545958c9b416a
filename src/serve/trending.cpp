#include "serve/trending.hpp"

namespace latentrec {

Lists trending(const Model& model, const Arrangement& arrangement) {
  const std::vector<int> items = arrangement.candidates(model.data.items);
  Vector scores(items.size());
  if (const auto [term, rule] = model.findTrend(); term != nullptr) {
    // The term's score for someone with no history is the logarithm of the item's recent rate.
    Profile nobody;
    nobody.read(*rule, {});
    const auto scorer = term->scorer();
    scorer->prepare({.profile = &nobody});
    for (size_t at = 0; at < items.size(); ++at) scores[at] = scorer->score(items[at]);
    return arrangeScored(model, arrangement, items, scores, 1);
  }
  for (size_t at = 0; at < items.size(); ++at)
    scores[at] = static_cast<float>(model.data.itemCounts[items[at]]);
  return arrangeScored(model, arrangement, items, scores, 0);
}

}  // namespace latentrec
