#pragma once

#include <embree.hpp>

#include <array>
#include <memory>
#include <optional>

#include "repnet/reflection/target.hpp"

namespace repnet::reflection {

using Triangle = std::array<glm::dvec3, 3>;

[[nodiscard]] inline glm::dvec3 centre_of(const Triangle& corners) noexcept {
  return (corners[0] + corners[1] + corners[2]) / 3.0;
}

struct Facet {
  Triangle corners;
  glm::dvec3 normal{0};
  double area = 0;
  double reflectance = 1;  ///< A share of amplitude.
  // Modellers double faces, to show both sides or to lay a decal. Only one of them may reflect.
  bool has_front = true;
  bool has_back = true;
};

/// A mesh's triangles, about its centre, and the means to cast rays at them from any thread.
class Facets {
 public:
  static Result<Facets> create(const Mesh& mesh, std::span<const Reflector> reflectors, Kind kind);

  [[nodiscard]] std::span<const Facet> all() const noexcept { return facets_; }

  // Rays start on a surface, whose `normal` is on their side of it.
  [[nodiscard]] bool is_clear(const glm::dvec3& from, const glm::dvec3& normal,
                              const glm::dvec3& direction) const noexcept;
  [[nodiscard]] const Facet* first_hit(const glm::dvec3& from, const glm::dvec3& normal,
                                       const glm::dvec3& direction) const noexcept;

 private:
  Facets() = default;
  [[nodiscard]] bool build_scene();
  void yield_to_twins(Facet& facet) const;

  std::vector<Facet> facets_;
  double clearance_m_ = 0;  ///< More than the ray tracer's rounding error.
  std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> device_{nullptr, rtcReleaseDevice};
  std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_{nullptr, rtcReleaseScene};
};

}  // namespace repnet::reflection
