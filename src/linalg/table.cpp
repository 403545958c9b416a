#include "linalg/table.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace latentrec {

Table::Table(int rows, int width) : width_(width) { resize(rows); }
Table::Table(const Table&) = default;
Table& Table::operator=(const Table&) = default;
Table::~Table() = default;

Table Table::unset(int rows, int width) {
  Table table(0, width);
  table.reshape(rows);
  return table;
}

void Table::resize(int rows) {
  const int kept = std::min(rows, rows_);
  reshape(rows);
  std::fill((*this)[kept], (*this)[rows], 0.0F);
}

void Table::reshape(int rows) {
  const uint64_t size = static_cast<uint64_t>(rows) * stride();
  if (size > values_.max_size()) throw std::bad_alloc();
  values_.resize(size);
  rows_ = rows;
}

void Table::assign(int row, const float* values) { std::copy_n(values, width_, (*this)[row]); }

void Table::clear(int row) { std::fill_n((*this)[row], width_, 0.0F); }

void Table::scale(int row, float factor) { blend((*this)[row], factor, (*this)[row], 0, lanes()); }

void Table::scale(float factor) { blend(values_.data(), factor, values_.data(), 0, rows_ * lanes()); }

Table Table::withWidth(int width) const {
  Table result(rows_, width);
  for (int row = 0; row < rows_; ++row) std::copy_n((*this)[row], std::min(width, width_), result[row]);
  return result;
}

float Table::largestMagnitude() const {
  // Without its sign, a float's bits sort as its magnitude does, with NaN above everything.
  Integers largest{};
  for (const float* values = values_.data(); values != values_.data() + values_.size();
       values += kLaneWidth) {
    const Integers bits = std::bit_cast<Integers>(load(values)) & INT32_MAX;
    largest = bits > largest ? bits : largest;
  }
  return std::bit_cast<float>(std::max({largest[0], largest[1], largest[2], largest[3]}));
}

}  // namespace latentrec
