#pragma once

#include "model/model.hpp"
#include "serve/user_state.hpp"

// The model must have a rater. An index that is not one of its items stands for an unknown item.
namespace latentrec {

// `state` is of the model's rating terms.
inline double ratingOf(const Model& model, UserState& state, int item) {
  return model.rater->link(item >= 0 && item < model.data.items ? state.score(item)
                                                                : state.scoreUnknownItem());
}

inline double predict(const Model& model, const Query& query, int item) {
  UserState state(model.ratingTerms());
  state.prepare(query);
  return ratingOf(model, state, item);
}

}  // namespace latentrec
