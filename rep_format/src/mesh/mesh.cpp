#include "repnet/mesh.hpp"

namespace repnet {

std::size_t Mesh::triangle_count() const noexcept {
  std::size_t count = 0;
  for (const Primitive& primitive : primitives) count += primitive.triangle_count();
  return count;
}

Bounds Mesh::bounds() const noexcept {
  Bounds box;
  for (const Primitive& primitive : primitives) {
    for (const glm::vec3& position : primitive.positions) box.include(position);
  }
  return box;
}

}  // namespace repnet
