#include "model/model.hpp"

namespace latentrec {
namespace {

std::vector<int> warmItems(const Dataset& data) {
  std::vector<int> items;
  for (int item = 0; item < data.items; ++item) {
    if (!data.isCold(item)) items.push_back(item);
  }
  return items;
}

}  // namespace

std::vector<Term*> Model::allTerms() {
  std::vector<Term*> all;
  for (const auto& term : ranker.terms) all.push_back(term.get());
  if (!rater) return all;
  for (const auto& term : rater->own.terms) all.push_back(term.get());
  return all;
}

const ItemIndex* Model::index() const {
  if (!index_ && ranker.hasBound()) {
    index_.emplace(warmItems(data), ranker.embeddingWidth(),
                   [this](int item, float* vector) { return ranker.embedItem(item, vector); });
  }
  return index_ ? &*index_ : nullptr;
}

const Model::TermIndexes& Model::termIndexes() const {
  termIndexes_.resize(ranker.terms.size());
  for (size_t at = 0; at < ranker.terms.size(); ++at) {
    const Term& term = *ranker.terms[at];
    if (termIndexes_[at] || term.embeddingWidth() == 0) continue;
    termIndexes_[at].emplace(warmItems(data), term.embeddingWidth(), [&](int item, float* vector) {
      term.embedItem(item, vector);
      return 0.0F;
    });
  }
  return termIndexes_;
}

}  // namespace latentrec
