#include "train/factors/dislikes.hpp"

namespace latentrec {
namespace {

// Nearly everyone disliked an item if at least this many did, and at least this share of those who touched
// it.
constexpr int kFewestDislikes = 3;
constexpr double kNearlyAll = 0.9;
// Far below any product of factors.
constexpr float kLastPlaceBias = -1000;

}  // namespace

Task Likes::select(const Trainer& trainer, const RatingScale& scale, bool fitsGrades) {
  const bool keepsDislikes = fitsGrades && scale.isGraded && scale.kind == RatingScale::Kind::opinions;
  highestDislike_ = keepsDislikes ? kAbsent : scale.highestDislike;
  matrix_ = &trainer.interactions();
  if (trainer.ratings.count == 0 || trainer.ratings.low > scale.highestDislike) co_return;

  std::vector<int> dislikes(trainer.items());
  co_await inRanges(matrix_->size(), [&](size_t begin, size_t end) {
    const Row all = matrix_->view(begin, end);
    for (int at = 0; at < all.size; ++at)
      dislikes[all.indices[at]] += all.ratings[at] <= scale.highestDislike ? 1 : 0;
  });
  for (int item = 0; item < trainer.items(); ++item) {
    if (dislikes[item] >= std::max<double>(kFewestDislikes, kNearlyAll * trainer.itemCounts()[item]))
      dislikedByAll_.push_back(item);
  }
  if (keepsDislikes) co_return;
  co_await keepEntries(
      *matrix_, [&](float rating) { return !(rating <= highestDislike_); }, kept_);
  if (kept_.size() > 0) matrix_ = &kept_;
}

void Likes::applyTo(FactorTerm& term) const {
  for (const int item : dislikedByAll_) term.items.biases[item] = kLastPlaceBias;
  if (std::isnan(highestDislike_)) return;
  term.strength.highestDislike = highestDislike_;
  // Five dislikes of similar items then move a visitor about as far from the average user as that is from
  // zero.
  term.dislikePush = 2.25F;
  term.dislikePseudoCount = 5;
}

}  // namespace latentrec
