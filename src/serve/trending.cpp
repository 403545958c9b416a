#include "serve/trending.hpp"

namespace latentrec {

Lists trending(const Model& model, const Arrangement& arrangement) {
  const std::vector<int> items = arrangement.candidates(model.data.items);
  Vector scores(items.size());
  for (size_t at = 0; at < items.size(); ++at)
    scores[at] = static_cast<float>(model.data.itemCounts[items[at]]);
  return arrangeScored(model, arrangement, items, scores, 0);
}

}  // namespace latentrec
