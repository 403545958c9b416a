#pragma once

#include "data/dataset.hpp"
#include "model/query.hpp"

namespace latentrec {

// The queries of a batch whose rows and attributes are in order of user. The rows of a stored user are
// ignored.
class Queries {
 public:
  Queries(const Dataset& data, const Batch& batch, double time);

  int size() const { return static_cast<int>(users_.size()); }
  // It lasts as long as this object does, and until the data changes.
  Query operator[](int position) const;

 private:
  const Dataset& data_;
  std::vector<int> users_;
  double time_;
  // Of the visitors.
  CsrMatrix events_;
  CsrMatrix histories_;
  CsrMatrix attributes_;
};

// Holds a visitor's rows in the form that a query views.
struct VisitorRows {
  Entries events;
  Entries history;

  // `rows` are in the order that they came.
  Query queryOf(const Row& rows, const Row& attributes, double time);
};

Query storedQuery(const Dataset& data, int user, double time);

}  // namespace latentrec
