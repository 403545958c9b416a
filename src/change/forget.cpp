#include "change/forget.hpp"

namespace latentrec {

void forget(Model& model, int user) {
  Dataset& data = model.data;
  Transaction transaction;
  for (const int item : data.histories[user].touched()) {
    if (!data.isCold(item)) continue;
    const Row all = data.coldItemUsers[item];
    Entries others;
    for (int at = 0; at < all.size; ++at) {
      if (all.indices[at] != user) others.push(all[at]);
    }
    data.coldItemUsers.replace(item, std::move(others), transaction);
  }
  transaction.commit();
  for (RowStore* store : {&data.histories, &data.repeats, &data.attributesByUser}) store->erase(user);
  for (Term* term : model.allTerms()) term->forget(user);
}

}  // namespace latentrec
