#pragma once

#include "eval/questions.hpp"
#include "serve/recommend.hpp"

namespace latentrec {

// NaN where there is too little to tell.
struct Estimate {
  double mean = kAbsent;
  double standardError = kAbsent;
};

struct Metrics {
  // Over `ratings` rows.
  Estimate rmse;
  Estimate mae;
  // Over `lists` lists, which were for `users` users.
  Estimate precision;
  Estimate recall;
  Estimate ndcg;
  Estimate map;
  Estimate mrr;
  Estimate hitRate;
  Estimate coverage;
  int users = 0;
  int lists = 0;
  int skippedUsers = 0;
  int ratings = 0;
};

// Measures one list of at most `k` items for each question.
Task judgeLists(const Questions& questions, const Lists& answers, int k, Metrics& metrics);

// Measures the model's ratings and lists on `testing`, which is as in `predictMany`. With a `k` of zero, it
// measures only the ratings.
Task evaluate(const Model& model, Batch testing, QuestionOptions questions, ListOptions options, int k,
              Metrics& metrics);

}  // namespace latentrec
