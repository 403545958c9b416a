#include "model/terms/popularity.hpp"

#include "linalg/similarity.hpp"
#include "model/terms/catalog.hpp"

namespace latentrec {
namespace {

class PopularityScorer final : public TermScorer {
 public:
  explicit PopularityScorer(const std::vector<int>& counts) : counts_(counts) {}
  void prepare(const Query& /*query*/) override {}
  float score(int item) const override { return static_cast<float>(counts_[item]); }

 private:
  const std::vector<int>& counts_;
};

}  // namespace

LATENTREC_DEFINE_TERM(PopularityTerm)

void PopularityTerm::archive(Archive& archive, const Dataset& data) {
  archive.integers("counts", counts, data.items);
}

std::unique_ptr<TermScorer> PopularityTerm::scorer() const {
  return std::make_unique<PopularityScorer>(counts);
}

Vector PopularityTerm::itemSimilarities(int item, std::span<const int> candidates) const {
  return closeness(static_cast<float>(counts[item]), Vector(counts.begin(), counts.end()), candidates);
}

void PopularityTerm::update(const Change& change, Transaction& transaction) {
  for (size_t at = 0; at < change.items.size(); ++at) {
    const int item = change.items[at];
    transaction.onRollback([this, item, old = counts[item]] { counts[item] = old; });
    counts[item] = std::max(counts[item] + change.gains[at], 0);
  }
}

}  // namespace latentrec
