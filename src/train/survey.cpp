#include "train/survey.hpp"

#include "linalg/kernels.hpp"

namespace latentrec {
namespace {

std::vector<int> distinct(const std::vector<int>& ids, int limit) {
  uint32_t largest = 0;
  for (const int id : ids) largest = std::max(largest, static_cast<uint32_t>(id));
  if (largest >= static_cast<uint32_t>(limit)) return {};
  std::vector<uint8_t> marks(largest + 1);
  uint8_t* const isSeen = marks.data();
  for (const int id : ids) isSeen[id] = 1;
  std::vector<int> seen;
  for (int id = 0; id < std::ssize(marks); ++id) {
    if (isSeen[id] != 0) seen.push_back(id);
  }
  return seen;
}

std::vector<float> extremes(const std::vector<float>& values) {
  if (values.empty()) return {};
  Lanes low = splat(values[0]);
  Lanes high = low;
  Integers isFaulty{};
  eachFour(static_cast<int>(values.size()), [&](int /*first*/, auto read) {
    const Lanes four = read(values.data(), values[0]);
    low = least(low, four);
    high = greatest(high, four);
    isFaulty |= ~isGiven(four);
  });
  if (isAny(isFaulty)) return {kAbsent};
  return {std::min({low[0], low[1], low[2], low[3]}), std::max({high[0], high[1], high[2], high[3]})};
}

}  // namespace

Survey survey(const Rows& rows, int idLimit) {
  if (rows.size() == 0 || rows.users.size() != rows.size() || !rows.hasEvenColumns()) return {};
  return {distinct(rows.users, idLimit), distinct(rows.indices, idLimit), extremes(rows.ratings),
          extremes(rows.weights)};
}

}  // namespace latentrec
