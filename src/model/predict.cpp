#include "model/serving.hpp"

namespace latentrec {

Task predict(const Model& model, const Batch& batch, int items, std::vector<double>& ratings) {
  const Rows& rows = batch.rows;
  const People people(model, {batch.users, {}, {}});
  std::vector<uint32_t> order;
  co_await sortedOrder(rows, people.size(), items, order);
  ratings.resize(rows.size());
  Taste taste(model.rater());
  int current = -1;
  co_await inRanges(order.size(), [&](size_t begin, size_t end) {
    const Row given = rows.view();
    for (size_t at = begin; at < end; ++at) {
      const auto row = static_cast<int>(order[at]);
      if (current == rows.users[row]) {
        taste.moveTo(given.time(row));
      } else {
        taste.become(people[current = rows.users[row]], given.time(row));
      }
      ratings[row] = taste.rating(rows.indices[row]);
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
