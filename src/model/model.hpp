#pragma once

#include <optional>
#include <vector>

#include "data/dataset.hpp"
#include "linalg/item_index.hpp"
#include "model/link.hpp"
#include "model/term_sum.hpp"

namespace latentrec {

// How the `novelty` option marks popular items down. At novelty v, with c = 1 + item's count / countUnit, a
// score becomes score · c^(−v exponent) − v penalty log c.
struct NoveltyDiscount {
  float exponent = 0;
  float penalty = 0;
  float countUnit = 10;
};

// rating = link(score).
struct Rater {
  Link link;
  // Without terms of its own, the score is the ranker's.
  TermSum own;
};

// The embeddings of each term of a blend on its own, in parts.
struct BlendIndex {
  // Of the items below this, it holds all but the cold ones.
  int coveredItems = 0;
  std::vector<std::vector<ItemIndex>> byTerm;
};

// Whatever a trainer made, in the one form that is served.
struct Model {
  Dataset data;
  TermSum ranker;
  NoveltyDiscount novelty;
  // How much the ranker's score rises for an item that is e times as likely to be wanted. Zero where the
  // score is instead a multiple of that likelihood.
  float logOddsUnit = 0;
  // Whether it was trained with neither ratings nor a scale, and so understands only 1 for a like and at most
  // 0 for a dislike.
  bool hasOnlyThumbs = false;
  std::optional<Rater> rater;
  // For `trending` alone, in a model that was trained with times and whose ranker knows no trend.
  TermSum trend;
  // Of the training rows; far below any rating if they had none.
  double meanRating = -1e30;
  // The lowest and the highest rating in training. Empty if there were none.
  Vector scale;
  // Of the matrix that was decomposed, if one was. Nothing is computed from them.
  Vector singularValues;

  // The terms whose score becomes a rating. The model must have a rater.
  const TermSum& ratingTerms() const { return rater->own.terms.empty() ? ranker : rater->own; }

  // The term that knows what is chosen lately, and the blend that it is in. Null on data without times.
  std::pair<const Term*, const BlendRule*> findTrend() const;

  // The ranker, the rater's own terms and the trend.
  std::vector<TermSum*> allSums();
  std::vector<Term*> allTerms();

  // The ranker's embeddings of every item but the cold ones, or null where those would not narrow a search.
  // It is built on first use, by one thread.
  const ItemIndex* index() const;
  void dropIndex() {
    index_.reset();
    blendIndex_ = {};
  }

  // What a blend has in its place. Each call, by one thread, covers some more of the items, so that no list
  // waits for all of them.
  const BlendIndex& blendIndex() const;

 private:
  mutable std::optional<ItemIndex> index_;
  mutable BlendIndex blendIndex_;
};

}  // namespace latentrec
