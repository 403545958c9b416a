#include "model/terms/popularity.hpp"
#include "train/trainer.hpp"

namespace latentrec {

Task trainPopular(Trainer& trainer) {
  trainer.model.ranker.add<PopularityTerm>().counts = trainer.itemCounts();
  // The score is the count itself, so only an exponent above 1 can change the order.
  trainer.model.novelty.exponent = 2;
  co_await trainer.endEpoch(1, 1, 0);
}

}  // namespace latentrec
