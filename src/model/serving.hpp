#pragma once

#include <vector>

#include "model/taste.hpp"
#include "model/top_list.hpp"

// What a model answers. The model must not change while one of these tasks is under way.
namespace latentrec {

struct ScoreOptions {
  float novelty = 0;
  double time = kAbsent;
};

struct ListOptions : Selection, ScoreOptions {
  bool includeSeen = false;
  bool withRatings = false;
};

// Lists laid end to end.
struct Lists {
  std::vector<int> sizes;
  std::vector<int> indices;
  Vector scores;
  std::vector<double> ratings;

  void add(const std::vector<Scored>& list);
};

// One list of items for each of `people`, best first.
Task recommend(const Model& model, const People& people, const ListOptions& options, Lists& lists);

// One rating for each of the batch's rows, at its time. Indices from the model's item count up are unknown
// items; visitors have no history.
Task predict(const Model& model, Batch batch, Vector& ratings);

struct Explanation {
  float score = 0;
  std::vector<int> items;
  Vector contributions;
};

Explanation explain(const Model& model, const Person& person, int item, const ScoreOptions& options);

Lists similarItems(const Model& model, int item, const Selection& selection);
Lists similarUsers(const Model& model, const Person& person, const Selection& selection);

}  // namespace latentrec
