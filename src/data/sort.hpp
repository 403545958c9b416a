#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace latentrec {

// A heap sort. Nothing that is sorted here is large, and each use of std::sort adds kilobytes to the
// download.
template <class Element, class IsBefore = std::less<>>
void sortAll(std::vector<Element>& elements, IsBefore isBefore = {}) {
  std::make_heap(elements.begin(), elements.end(), isBefore);
  std::sort_heap(elements.begin(), elements.end(), isBefore);
}

}  // namespace latentrec
