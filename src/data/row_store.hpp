#pragma once

#include <map>
#include <memory>

#include "data/csr_matrix.hpp"
#include "runtime/transaction.hpp"

namespace latentrec {

// A sparse matrix whose rows can be replaced one at a time without copying the rest, which a trainer may
// still be reading. A row that it does not have is empty.
class RowStore {
 public:
  RowStore() : base_(std::make_shared<CsrMatrix>()) {}
  explicit RowStore(std::shared_ptr<CsrMatrix> base) : base_(std::move(base)) {}

  Row operator[](int row) const {
    const auto found = replaced_.find(row);
    return found != replaced_.end() ? found->second.view() : base_->rowOrEmpty(row);
  }

  void replace(int row, Entries entries, Transaction& transaction);

  // Overwrites what a row held before it was first replaced, unless another store still reads that.
  void overwriteBase(int row);

 private:
  std::shared_ptr<CsrMatrix> base_;
  std::map<int, Entries> replaced_;
};

}  // namespace latentrec
