#pragma once

#include <algorithm>

#include "repnet/mesh.hpp"

namespace repnet::lod {

/// `clean` without the checks, for meshes that this library made.
[[nodiscard]] Mesh tidy(const Mesh& mesh);

template <class Value>
std::uint32_t find_or_add(std::vector<Value>& values, const Value& value) {
  const auto place = static_cast<std::uint32_t>(std::ranges::find(values, value) - values.begin());
  if (place == values.size()) values.push_back(value);
  return place;
}

}  // namespace repnet::lod
