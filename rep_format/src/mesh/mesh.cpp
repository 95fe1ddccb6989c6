#include "repnet/mesh.hpp"
#include <algorithm>
#include <cmath>
#include <map>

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

Influence Influence::heaviest(std::vector<std::pair<std::uint8_t, float>> shares) {
  std::map<std::uint8_t, float> by_bone;
  for (const auto& [bone, weight] : shares) by_bone[bone] += weight;
  shares.assign(by_bone.begin(), by_bone.end());
  std::ranges::stable_sort(shares, std::greater{}, [](const auto& share) { return share.second; });
  shares.resize(4);

  float total = 0;
  for (const auto& [bone, weight] : shares) total += weight;
  Influence influence{.bones = {shares[0].first}, .weights = {255}};
  for (std::size_t i = 1; i < 4; ++i) {
    const auto weight = static_cast<std::uint8_t>(std::lround(255 * shares[i].second / total));
    if (weight == 0) break;
    influence.bones.at(i) = shares[i].first;
    influence.weights.at(i) = weight;
    influence.weights[0] -= weight;
  }
  return influence;
}

}  // namespace repnet
