#pragma once

#include <algorithm>
#include <vector>

#include "data/journal.hpp"
#include "data/row_store.hpp"

namespace latentrec {

// How many ids of each kind there are. The core knows them only as indices below these.
struct Shape {
  int users = 0;
  int items = 0;
  int userAttributes = 0;
  int itemAttributes = 0;
};

constexpr int kWordHashes = 1 << 30;

// The data that a model holds beside what it learned.
struct Dataset : Shape {
  // By user, each item once: the matrix that the classic algorithms factor.
  RowStore histories;
  // By user, the events of those whose history alone would not show them all. Read them with `eventsOf`.
  RowStore repeats;
  RowStore attributesByUser;
  RowStore attributesByItem;
  // The words of each item's text, as hashes below kWordHashes.
  RowStore wordsByItem;
  // By attribute, how many holders had rows in training.
  std::vector<int> userAttributeHolders;
  // By attribute, a hash of its name, by which `update` finds it.
  std::vector<int> itemAttributeKeys;
  // How many users had touched each item in training, plus those that the journal adds.
  std::vector<int> itemCounts;
  // The items that training saw no interaction with, in order, and the outgrown ones.
  std::vector<int> coldItems;
  // The items that training hardly saw and that have many users since, in order. They are fitted as cold
  // ones.
  std::vector<int> outgrownItems;
  Journal journal;
  // The journal's rows by item, held as events are. An entry's index is its user.
  RowStore addedByItem;

  // Of the pairs of user and item: how many training saw, and how many the journal adds.
  int64_t trainedPairs = 0;
  int64_t addedPairs = 0;

  // Trained items stay as they are while their rows grow. So that an added item is not thought more popular
  // than they are, its users count for only this much each.
  float trainedShare() const {
    return trainedPairs > 0 ? static_cast<float>(trainedPairs) / static_cast<float>(trainedPairs + addedPairs)
                            : 1;
  }

  // All of a user's rows, as in data/events.hpp.
  Row eventsOf(int user) const { return repeats[user].size > 0 ? repeats[user] : histories[user]; }

  bool isCold(int item) const { return std::binary_search(coldItems.begin(), coldItems.end(), item); }
  bool isOutgrown(int item) const {
    return std::binary_search(outgrownItems.begin(), outgrownItems.end(), item);
  }
};

// Sets `addedByItem` and the counts of pairs, which follow from the journal.
void indexJournal(Dataset& data);

// Sets `userAttributeHolders` from the users who have rows now.
void countAttributeHolders(Dataset& data);

// Some users, and rows that belong to them. The users of `rows` and `attributes` are positions in `users`.
struct Batch {
  // A model's indices, or -1 for visitors.
  std::vector<int> users;
  Rows rows;
  // Who holds which user attribute.
  Rows attributes;
};

}  // namespace latentrec
