#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include "linalg/kernels.hpp"

namespace latentrec {

using Vector = std::vector<float>;

// Several times faster than `assign`, which is a loop where code is compiled for size. For floats, ints and
// bytes.
template <class Value>
void setZeros(std::vector<Value>& vector, size_t size);

// Starts storage on a cache line, so that a short row touches as few lines as it can.
template <class Element>
struct LineAllocator {
  using value_type = Element;
  static constexpr std::align_val_t kLine{64};

  Element* allocate(size_t count) {
    return static_cast<Element*>(::operator new(count * sizeof(Element), kLine));
  }
  void deallocate(Element* elements, size_t /*count*/) { ::operator delete(elements, kLine); }
  // Leaves new elements unset, so that memory is not touched before it is used.
  void construct(Element* /*element*/) {}
  bool operator==(const LineAllocator&) const = default;
};

// A dense row-major matrix. Each row is padded with zeros to a whole number of packets.
class DenseMatrix {
 public:
  DenseMatrix() = default;
  DenseMatrix(int rows, int width);
  DenseMatrix(const DenseMatrix&);
  DenseMatrix(DenseMatrix&&) noexcept = default;
  DenseMatrix& operator=(const DenseMatrix&);
  DenseMatrix& operator=(DenseMatrix&&) noexcept = default;
  ~DenseMatrix();

  // For a large matrix that is about to be written, padding included, a piece at a time. Clearing it all at
  // once would be a long task.
  static DenseMatrix unset(int rows, int width);

  int rows() const { return rows_; }
  int width() const { return width_; }
  int packets() const { return packetsFor(width_); }
  [[gnu::always_inline]] int stride() const { return padded(width_); }
  bool empty() const { return rows_ == 0; }

  [[gnu::always_inline]] float* operator[](int row) {
    return values_.data() + static_cast<size_t>(row) * stride();
  }
  [[gnu::always_inline]] const float* operator[](int row) const {
    return values_.data() + static_cast<size_t>(row) * stride();
  }

  // New rows are zero. Throws std::bad_alloc for a size that memory cannot address.
  void resize(int rows);

  // Copies the first `width()` of `values`, so the padding stays zero.
  void assign(int row, const float* values);
  void clear(int row);
  void scale(int row, float factor);
  void scale(float factor);

  // The leading columns, followed by zeros if `width` is larger than this matrix's.
  DenseMatrix withWidth(int width) const;

  // NaN if any value is.
  float largestMagnitude() const;

 private:
  void reshape(int rows);

  int rows_ = 0;
  int width_ = 0;
  std::vector<float, LineAllocator<float>> values_;
};

}  // namespace latentrec
