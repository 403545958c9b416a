#include "linalg/dense_matrix.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace latentrec {

template <class Value>
[[gnu::noinline]] void setZeros(std::vector<Value>& vector, size_t size) {
  if (size > vector.capacity()) {
    vector = std::vector<Value>(size);
  } else {
    vector.resize(size);
    std::fill(vector.begin(), vector.end(), 0);
  }
}
template void setZeros(Vector&, size_t);
template void setZeros(std::vector<int>&, size_t);
template void setZeros(std::vector<uint8_t>&, size_t);

DenseMatrix::DenseMatrix(int rows, int width) : width_(width) { resize(rows); }
DenseMatrix::DenseMatrix(const DenseMatrix&) = default;
DenseMatrix& DenseMatrix::operator=(const DenseMatrix&) = default;
DenseMatrix::~DenseMatrix() = default;

DenseMatrix DenseMatrix::unset(int rows, int width) {
  DenseMatrix table(0, width);
  table.reshape(rows);
  return table;
}

void DenseMatrix::resize(int rows) {
  const int kept = std::min(rows, rows_);
  reshape(rows);
  std::fill((*this)[kept], (*this)[rows], 0.0F);
}

void DenseMatrix::reshape(int rows) {
  const uint64_t size = static_cast<uint64_t>(rows) * stride();
  if (size > values_.max_size()) throw std::bad_alloc();
  values_.resize(size);
  rows_ = rows;
}

void DenseMatrix::assign(int row, const float* values) { std::copy_n(values, width_, (*this)[row]); }

void DenseMatrix::clear(int row) { std::fill_n((*this)[row], width_, 0.0F); }

void DenseMatrix::scale(int row, float factor) { axpby((*this)[row], factor, (*this)[row], 0, packets()); }

void DenseMatrix::scale(float factor) { axpby(values_.data(), factor, values_.data(), 0, rows_ * packets()); }

DenseMatrix DenseMatrix::withWidth(int width) const {
  DenseMatrix result(rows_, width);
  for (int row = 0; row < rows_; ++row) std::copy_n((*this)[row], std::min(width, width_), result[row]);
  return result;
}

float DenseMatrix::largestMagnitude() const {
  // Without its sign, a float's bits sort as its magnitude does, with NaN above everything.
  IntPacket largest{};
  for (const float* values = values_.data(); values != values_.data() + values_.size();
       values += kPacketSize) {
    const IntPacket bits = std::bit_cast<IntPacket>(load(values)) & INT32_MAX;
    largest = bits > largest ? bits : largest;
  }
  return std::bit_cast<float>(std::max({largest[0], largest[1], largest[2], largest[3]}));
}

}  // namespace latentrec
