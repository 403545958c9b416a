#include "model/terms/factor_signals.hpp"

#include "linalg/functions.hpp"
#include "linalg/item_index.hpp"
#include "linalg/similarity.hpp"
#include "model/signal_scorer.hpp"

namespace latentrec {
namespace {

class FactorSignalScorer final : public SignalScorer {
 public:
  FactorSignalScorer(const FactorTerm& term, std::unique_ptr<TermScorer> plain)
      : SignalScorer(term), term_(term), plain_(std::move(plain)), direction_(padded(term.factors())) {}

  Signals signals(int item) const override {
    const float product = dot(direction_.data(), term_.items.vectors[item], term_.items.vectors.packets());
    return {product, logsOf(splat(product))[0]};
  }

  float embedQuery(float* vector) const override { return plain_->embedQuery(vector); }

  // Both signals rise with the product, and their weights are not negative.
  void addBounds(std::span<const ItemIndex> index, Vector& bounds) override {
    setZeros(products_, bounds.size());
    for (const ItemIndex& part : index) part.addBounds(direction_.data(), products_.data(), scratch_);
    for (int packet = 0; packet < packetsFor(static_cast<int>(bounds.size())); ++packet) {
      const Packet products = load(products_.data(), packet);
      store(bounds.data(), packet,
            load(bounds.data(), packet) + weights_[kProduct] * products +
                weights_[kLogProduct] * logsOf(products));
    }
  }

  // The score is shared among the parts of the product in proportion.
  Vector contributions(const Query& query, int item) override {
    const float product = signals(item)[kProduct];
    Vector result = plain_->contributions(query, item);
    for (float& part : result) part *= scale_ * (product != 0 ? score(item) / product : 0);
    return result;
  }

 private:
  void read(const Query& query) override {
    plain_->prepare(query);
    plain_->embedQuery(direction_.data());
    // The vector of someone of whom nothing is known would only repeat what is popular.
    const bool isKnown = query.history.size > 0 || query.attributes.size > 0;
    scale_ = normalize(direction_.data(), term_.items.vectors.packets(), isKnown ? term_.signalScale : 0);
  }

  [[gnu::always_inline]] Packet logsOf(Packet products) const {
    return logOf(1 + term_.signalGain * greatest(products, splat(0)));
  }

  const FactorTerm& term_;
  const std::unique_ptr<TermScorer> plain_;
  // The user's vector, times `scale_`.
  Vector direction_;
  float scale_ = 0;
  Vector products_;
  std::vector<int16_t> scratch_;
};

}  // namespace

std::unique_ptr<TermScorer> scorerOfSignals(const FactorTerm& term, std::unique_ptr<TermScorer> plain) {
  return std::make_unique<FactorSignalScorer>(term, std::move(plain));
}

}  // namespace latentrec
