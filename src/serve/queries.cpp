#include "serve/queries.hpp"

namespace latentrec {
namespace {

// Calls `visit` with each user's rows, sorted by item, up to the last user who has any.
void eachUser(const Rows& rows, Callback<void(const Row&)> visit) {
  for (size_t begin = 0, end = 0, user = 0; begin < rows.size(); begin = end, ++user) {
    while (end < rows.size() && rows.users[end] == static_cast<int>(user)) ++end;
    visit(byItem(rows.view(begin, end)).view());
  }
}

}  // namespace

Queries::Queries(const Dataset& data, const Batch& batch, double time)
    : data_(data), users_(batch.users), time_(time) {
  eachUser(batch.rows, [&](const Row& events) {
    events_.pushRow(events);
    histories_.pushRow(mergeRepeats(events).view());
  });
  eachUser(batch.attributes, [&](const Row& held) { attributes_.pushRow(mergeRepeats(held).view()); });
}

Query Queries::operator[](int position) const {
  if (users_[position] >= 0) return storedQuery(data_, users_[position], time_);
  return {-1, histories_.rowOrEmpty(position), events_.rowOrEmpty(position), attributes_.rowOrEmpty(position),
          time_};
}

Query VisitorRows::queryOf(const Row& rows, const Row& attributes, double time) {
  events = byItem(rows);
  history = mergeRepeats(events.view());
  return {-1, history.view(), events.view(), attributes, time};
}

Query storedQuery(const Dataset& data, int user, double time) {
  return {user, data.histories[user], data.eventsOf(user), data.attributesByUser[user], time};
}

}  // namespace latentrec
