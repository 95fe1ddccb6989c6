#pragma once

#include <glm/vec4.hpp>

#include "scene/gltf/document.hpp"

namespace repnet::convert::gltf_file {

/// An accessor's values, with normalised integers scaled.
struct Column {
  std::size_t width = 1;
  std::vector<double> values;

  [[nodiscard]] std::size_t size() const noexcept { return values.size() / width; }
  /// Components that it lacks are those of `rest`.
  [[nodiscard]] glm::dvec4 at(std::size_t row, glm::dvec4 rest = {0, 0, 0, 1}) const;
};

[[nodiscard]] Column read_accessor(Document& document, const Json& index);

/// A primitive's vertices and indices, out of Draco if they are in it.
struct Vertices {
  std::map<std::string, Column> attributes;  ///< All of one size.
  std::vector<std::uint32_t> indices;        ///< In range.

  /// Null if it is absent.
  [[nodiscard]] const Column* find(const std::string& name) const;
};

/// @pre It has positions.
[[nodiscard]] Vertices read_vertices(Document& document, const Json& primitive);

}  // namespace repnet::convert::gltf_file
