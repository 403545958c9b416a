#pragma once

#include <map>
#include <set>

#include "model/model.hpp"

namespace latentrec {

// One change to a model's data, which its terms then follow. Unless `commit` returns, nothing has changed.
class Edit {
 public:
  explicit Edit(Model& model) : data(model.data), ranker(model.ranker), model_(model) {}

  Dataset& data;
  TermSum& ranker;
  Transaction transaction;

  void setEvents(int user, Entries events);
  void addToCount(int item, int gain);

  // Has the terms fit the user, or the item, again.
  void touchUser(int user) { users_.insert(user); }
  void touchItem(int item) { gains_[item]; }
  void touchDescription(int item) { touchItem(*described_.insert(item).first); }

  // `mayRefuse` is as in Change.
  void commit(bool mayRefuse = false);

 private:
  void checkGrowth(int item);

  Model& model_;
  std::set<int> users_;
  std::set<int> described_;
  std::map<int, int> gains_;
};

// A user's events without the last `count(index)` repeats of each index.
Entries withoutLast(const Row& events, Callback<int(int index)> count);

}  // namespace latentrec
