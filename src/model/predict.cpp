#include <numeric>

#include "data/parallel.hpp"
#include "data/sorter.hpp"
#include "model/serving.hpp"

namespace latentrec {

Task predict(const Model& model, Batch batch, Vector& ratings) {
  Rows& rows = batch.rows;
  const People people(model, {std::move(batch.users), {}, {}});
  std::vector<int> positions(rows.size());
  std::iota(positions.begin(), positions.end(), 0);
  Sorter sorter;
  co_await sorter.count(rows.users, people.size());
  co_await sorter.sort(positions);
  co_await sorter.sort(rows.indices);
  if (model.rater().calendar.isUsed()) co_await sorter.sort(rows.times);
  ratings.resize(rows.size());
  co_await parallelFor(
      Ranges(static_cast<int>(rows.size()), model.rater().factors() + 64), [&](int begin, int end) {
        const Row sorted = rows.view();
        Taste taste(model.rater());
        for (int user = runAt(sorter.starts, begin), at = begin; at < end; ++user) {
          taste.become(people[user], kAbsent);
          for (const int last = std::min(static_cast<int>(sorter.starts[user + 1]), end); at < last; ++at) {
            if (model.rater().calendar.isUsed()) taste.moveTo(sorted.time(at));
            ratings[positions[at]] = static_cast<float>(taste.rating(sorted.indices[at]));
          }
        }
      });
}

Explanation explain(const Model& model, const Person& person, int item, const ScoreOptions& options) {
  Taste taste(model.ranker());
  taste.become(person, options.time);
  const Novelty novelty(model.ranker(), item, options.novelty);
  const auto touched = person.history.touched();
  const float score = taste.score(item);
  Explanation explanation{
      novelty(score), {touched.begin(), touched.end()}, taste.contributions(person, item)};
  for (float& contribution : explanation.contributions) contribution *= novelty.scaleFor(score);
  return explanation;
}

}  // namespace latentrec
