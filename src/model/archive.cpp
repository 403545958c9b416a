#include "model/archive.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <stdexcept>

namespace latentrec {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class Element>
constexpr const char* kTypeName = std::is_same_v<Element, int8_t>     ? "int8"
                                  : std::is_same_v<Element, uint8_t>  ? "uint8"
                                  : std::is_same_v<Element, uint16_t> ? "uint16"
                                  : std::is_same_v<Element, int>      ? "int32"
                                  : std::is_same_v<Element, float>    ? "float32"
                                                                      : "float64";

// About what a further array adds to the header.
constexpr size_t kBytesPerArray = 100;

bool isZero(const uint8_t* value, size_t size) {
  return std::all_of(value, value + size, [](uint8_t byte) { return byte == 0; });
}

// Leaves the zeros out of `bytes`, whose values are `size` long. Returns a mask with a bit for each value,
// set where it was kept, and then one more set bit to mark the end.
std::vector<uint8_t> dropZeros(std::vector<uint8_t>& bytes, size_t size) {
  const size_t count = bytes.size() / size;
  std::vector<uint8_t> mask(count / 8 + 1);
  size_t kept = 0;
  for (size_t at = 0; at <= count; ++at) {
    if (at < count && isZero(&bytes[at * size], size)) continue;
    mask[at / 8] |= 1 << at % 8;
    if (at < count) std::memmove(&bytes[size * kept++], &bytes[size * at], size);
  }
  bytes.resize(size * kept);
  return mask;
}

// The reverse of `dropZeros`. Returns whether the mask fits the values.
bool restoreZeros(std::vector<uint8_t>& bytes, size_t size, const std::vector<uint8_t>& mask) {
  uint64_t set = 0;
  for (const uint8_t bits : mask) set += std::popcount(bits);
  if (mask.back() == 0 || (set - 1) * size != bytes.size()) return false;
  const uint64_t count = 8 * uint64_t{mask.size()} - std::countl_zero(mask.back()) - 1;
  if (count * size > bytes.max_size()) throw std::bad_alloc();
  std::vector<uint8_t> whole(count * size);
  for (size_t at = 0, kept = 0; at < count; ++at) {
    if ((mask[at / 8] >> at % 8 & 1) != 0) std::memcpy(&whole[size * at], &bytes[size * kept++], size);
  }
  bytes.swap(whole);
  return true;
}

// Each row becomes whole multiples of its own scale, from −most to most.
void quantize(const DenseMatrix& matrix, int most, std::vector<int8_t>& rounded, Vector& scales) {
  rounded.resize(static_cast<size_t>(matrix.rows()) * matrix.width());
  int8_t* next = rounded.data();
  for (int row = 0; row < matrix.rows(); ++row) {
    const std::span values(matrix[row], matrix.width());
    float largest = 1e-30F;
    for (const float value : values) largest = std::max(largest, std::abs(value));
    const float scale = scales.emplace_back(largest / static_cast<float>(most));
    for (const float value : values) *next++ = static_cast<int8_t>(std::rint(value / scale));
  }
}

// Each two rows become one, with the first in the low four bits.
std::vector<uint8_t> packRows(const std::vector<int8_t>& values, size_t rows, size_t width) {
  std::vector<uint8_t> packed((rows + 1) / 2 * width);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < width; ++column)
      packed[row / 2 * width + column] |= (values[row * width + column] & 15) << row % 2 * 4;
  }
  return packed;
}

// The reverse of `packRows`. Empty unless `packed` holds that many rows.
std::vector<int8_t> unpackRows(const std::vector<uint8_t>& packed, size_t rows, size_t width) {
  if (packed.size() != uint64_t{(rows + 1) / 2} * width) return {};
  std::vector<int8_t> values(rows * width);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t column = 0; column < width; ++column)
      values[row * width + column] =
          static_cast<int8_t>(((packed[row / 2 * width + column] >> row % 2 * 4 & 15) ^ 8) - 8);
  }
  return values;
}

}  // namespace

Archive::Group::Group(Archive& archive, const std::string& name)
    : archive_(archive), length_(archive.prefix_.size()) {
  archive.prefix_.append(name).append(".");
}

bool Archive::hasGroup(const char* name) const {
  const std::string start = prefix_ + name + ".";
  return std::any_of(arrays_.begin(), arrays_.end(),
                     [&](const Array& array) { return array.name.starts_with(start); });
}

void Archive::require(bool holds, const char* part) const {
  if (isLoading() && !holds)
    throw std::invalid_argument("The saved model is damaged: its \"" + prefix_ + part +
                                "\" does not fit the rest.");
}

Array* Archive::find(const std::string& name) {
  const std::string wanted = prefix_ + name;
  for (Array& array : arrays_) {
    if (array.name == wanted) return &array;
  }
  return nullptr;
}

bool Archive::hasType(const std::string& name, const char* type) {
  const Array* array = find(name);
  return array != nullptr && array->type == type;
}

// `data` has `count` values of `size` bytes. An empty array is left out, and so are the zeros if that makes a
// smaller file.
void Archive::put(const std::string& name, const char* type, int columns, const void* data, size_t count,
                  size_t size, size_t zeros) {
  if (count == 0) return;
  const auto* first = static_cast<const uint8_t*>(data);
  std::vector<uint8_t> bytes(first, first + count * size);
  std::vector<uint8_t> mask;
  if (zeros * size >= 2 * (count / 8 + kBytesPerArray)) mask = dropZeros(bytes, size);
  arrays_.push_back({prefix_ + name, type, columns, std::move(bytes)});
  if (!mask.empty()) arrays_.push_back({prefix_ + name + ".mask", kTypeName<uint8_t>, 1, std::move(mask)});
}

Array Archive::take(const std::string& name, const char* type, size_t size) {
  Array* const found = find(name);
  if (found == nullptr) return {};
  Array array = std::exchange(*found, {});
  const Array mask = take(name + ".mask", kTypeName<uint8_t>, 1);
  require(array.type == type && (mask.bytes.empty() || restoreZeros(array.bytes, size, mask.bytes)) &&
              array.columns >= 1 && array.bytes.size() % (uint64_t{size} * array.columns) == 0,
          name.c_str());
  return array;
}

// Returns the number of columns.
template <class Element>
int Archive::list(const std::string& name, std::vector<Element>& values, int columns) {
  if (!isLoading()) {
    put(name, kTypeName<Element>, columns, values.data(), values.size(), sizeof(Element),
        std::ranges::count(values, Element{}));
    return columns;
  }
  const Array array = take(name, kTypeName<Element>, sizeof(Element));
  values.resize(array.bytes.size() / sizeof(Element));
  if (!values.empty()) std::memcpy(values.data(), array.bytes.data(), array.bytes.size());
  return array.columns;
}

double Archive::numberIn(const char* name, double value, double least, double most) {
  std::vector<double> values(value != 0 ? 1 : 0, value);
  list(name, values);
  require(values.empty() || (values.size() == 1 && values[0] >= least && values[0] <= most), name);
  return values.empty() ? 0 : values[0];
}

void Archive::floats(const char* name, Vector& values, int size) {
  const auto all = [&](auto test) { return std::all_of(values.begin(), values.end(), test); };
  if (!isLoading() && size != kAnySize && all([](float value) { return value == 0; })) return;
  list(name, values);
  if (isLoading() && values.empty() && size != kAnySize) values.resize(size);
  require((size == kAnySize || std::ssize(values) == size) &&
              all([](float value) { return std::isfinite(value); }),
          name);
}

void Archive::integers(const char* name, std::vector<int>& values, int size, int most) {
  const auto listAs = [&]<class Narrow>(std::vector<Narrow> narrow) {
    narrow.assign(values.begin(), values.end());
    list(name, narrow);
    if (isLoading()) values.assign(narrow.begin(), narrow.end());
  };
  const int largest = values.empty() ? 0 : *std::max_element(values.begin(), values.end());
  if (!isLoading() && size != kAnySize && largest == 0) return;
  if (isLoading() ? hasType(name, kTypeName<uint8_t>) : largest <= UINT8_MAX) {
    listAs(std::vector<uint8_t>());
  } else if (isLoading() ? hasType(name, kTypeName<uint16_t>) : largest <= UINT16_MAX) {
    listAs(std::vector<uint16_t>());
  } else {
    list(name, values);
  }
  if (isLoading() && values.empty() && size != kAnySize) values.resize(size);
  require((size == kAnySize || std::ssize(values) == size) &&
              std::all_of(values.begin(), values.end(),
                          [most](int value) { return value >= 0 && value <= most; }),
          name);
}

// Code c above zero stands for largest × 2^((c − 255) / kCodesPerDoubling), so a value moves by at most 2.2%.
void Archive::magnitudes(const char* name, Vector& values, int size) {
  constexpr float kCodesPerDoubling = 16;
  const std::string codesName = std::string(name) + ".codes";
  float largest = 0;
  for (const float value : values) largest = options_.bits < 32 ? std::max(largest, value) : 0;
  number((codesName + ".largest").c_str(), largest);
  if (largest == 0) {
    floats(name, values, size);
  } else {
    std::vector<int> codes;
    for (size_t at = 0; at < values.size() && !isLoading(); ++at) {
      const float code = UINT8_MAX + std::rint(kCodesPerDoubling * std::log2(values[at] / largest));
      codes.push_back(code > 0 ? static_cast<int>(code) : 0);
    }
    integers(codesName.c_str(), codes, size, UINT8_MAX);
    if (!isLoading()) return;
    float levels[UINT8_MAX + 1] = {};
    for (int code = 1; code <= UINT8_MAX; ++code)
      levels[code] = largest * std::pow(2.0F, static_cast<float>(code - UINT8_MAX) / kCodesPerDoubling);
    values.resize(size);
    for (int at = 0; at < size; ++at) values[at] = levels[codes[at]];
  }
  require(std::all_of(values.begin(), values.end(), [](float value) { return value >= 0; }), name);
}

void Archive::matrix(const char* name, DenseMatrix& matrix, int rows, int width) {
  anyMatrix(name, matrix, rows, width, 32);
}

void Archive::largeMatrix(const char* name, DenseMatrix& matrix, int rows, int width) {
  const int stored = hasType(name, kTypeName<int8_t>) ? 8 : hasType(name, kTypeName<uint8_t>) ? 4 : 32;
  anyMatrix(name, matrix, rows, width, isLoading() ? stored : options_.bits);
}

void Archive::anyMatrix(const char* name, DenseMatrix& matrix, int rows, int width, int bits) {
  const bool isQuantized = bits < 32;
  Vector values;
  Vector scales;
  std::vector<int8_t> rounded;
  std::vector<uint8_t> packed;
  if (!isLoading() && matrix.width() == 0) return;
  if (!isLoading() && isQuantized) quantize(matrix, (1 << (bits - 1)) - 1, rounded, scales);
  if (!isLoading() && bits == 4) packed = packRows(rounded, matrix.rows(), matrix.width());
  for (int row = 0; row < matrix.rows() && !isLoading() && !isQuantized; ++row)
    values.insert(values.end(), matrix[row], matrix[row] + matrix.width());
  const int columns = bits == 4   ? list(name, packed, matrix.width())
                      : bits == 8 ? list(name, rounded, matrix.width())
                                  : list(name, values, matrix.width());
  if (isQuantized) list(std::string(name) + ".scales", scales);
  if (!isLoading()) return;

  if (bits == 4) rounded = unpackRows(packed, scales.size(), columns);
  const size_t count = values.size() + rounded.size();
  require(count == 0 || width == kAnySize || columns == width, name);
  width = count > 0 ? columns : 0;
  if (rows == kAnySize) rows = static_cast<int>(count / columns);
  require(count == static_cast<uint64_t>(rows) * width && (!isQuantized || std::ssize(scales) == rows), name);
  matrix = DenseMatrix(rows, width);
  for (size_t row = 0; row < count / columns; ++row) {
    float* const out = matrix[static_cast<int>(row)];
    if (!isQuantized) std::copy_n(&values[row * width], width, out);
    for (int column = 0; column < width && isQuantized; ++column)
      out[column] = static_cast<float>(rounded[row * width + column]) * scales[row];
  }
  require(std::isfinite(matrix.largestMagnitude()), name);
}

void Archive::entries(Entries& entries) {
  integers("indices", entries.indices);
  list("ratings", entries.ratings);
  list("weights", entries.weights);
  list("times", entries.times);
  const auto all = [](const auto& column, auto test) {
    return std::all_of(column.begin(), column.end(), test);
  };
  if (!isLoading()) return;
  require(all(entries.ratings, [](float rating) { return !std::isinf(rating); }), "ratings");
  require(all(entries.weights, [](float weight) { return weight > 0 && std::isfinite(weight); }), "weights");
  require(all(entries.times, [](double time) { return !std::isinf(time); }), "times");
}

std::shared_ptr<CsrMatrix> Archive::rows(const char* name, int rows, int columns, bool mayRepeat,
                                         Callback<Row(int)> rowAt) {
  auto matrix = std::make_shared<CsrMatrix>();
  for (int row = 0; row < rows && !isLoading(); ++row) matrix->pushRow(rowAt(row));
  sparse(name, *matrix, rows, columns, mayRepeat);
  return matrix;
}

void Archive::store(const char* name, RowStore& store, int rows, int columns) {
  auto matrix = this->rows(name, rows, columns, false, [&](int row) { return store[row]; });
  if (isLoading()) store = RowStore(std::move(matrix));
}

void Archive::sparse(const char* name, CsrMatrix& matrix, int rows, int columns, bool mayRepeat) {
  const Group group(*this, name);
  entries(matrix);
  std::vector<int> sizes = matrix.counts();
  integers("sizes", sizes, rows, static_cast<int>(matrix.size()));
  if (!isLoading()) return;
  matrix.columns = columns;
  matrix.starts.assign(1, 0);
  for (const int size : sizes) matrix.starts.push_back(matrix.starts.back() + size);
  require(matrix.isValid(mayRepeat), "indices");
}

}  // namespace latentrec
