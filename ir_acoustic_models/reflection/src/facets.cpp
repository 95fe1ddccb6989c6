#include "facets.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <limits>
#include <numeric>

namespace repnet::reflection {
namespace {

RTCRay make_ray(const glm::vec3& from, const glm::vec3& direction,
                float length = std::numeric_limits<float>::infinity()) {
  return {.org_x = from.x,
          .org_y = from.y,
          .org_z = from.z,
          .dir_x = direction.x,
          .dir_y = direction.y,
          .dir_z = direction.z,
          .tfar = length,
          .mask = ~0U};
}

double reflectance_of(const Material& material, std::span<const Reflector> reflectors, Kind kind) {
  const auto found = std::ranges::find(reflectors, material.name, &Reflector::material);
  if (found == reflectors.end()) return 1;
  return kind == Kind::radar ? found->radar : found->sonar;
}

}  // namespace

Result<Facets> Facets::create(const Mesh& mesh, std::span<const Reflector> reflectors, Kind kind) {
  Facets made;
  const Bounds bounds = mesh.bounds();
  const glm::dvec3 centre = bounds.centre();
  made.clearance_m_ = 2e-6 * glm::length(glm::dvec3{bounds.size()});
  made.facets_.reserve(mesh.triangle_count());
  for (const Primitive& primitive : mesh.primitives) {
    Facet facet{.reflectance =
                    reflectance_of(mesh.materials[primitive.material], reflectors, kind)};
    for (std::size_t first = 0; first + 3 <= primitive.indices.size(); first += 3) {
      auto& [a, b, c] = facet.corners;
      for (std::size_t i = 0; i < 3; ++i) {
        facet.corners[i] = glm::dvec3{primitive.positions[primitive.indices[first + i]]} - centre;
      }
      const glm::dvec3 across = glm::cross(b - a, c - a);
      facet.area = glm::length(across) / 2;
      if (!(facet.area > 0)) continue;
      facet.normal = across / (2 * facet.area);
      made.facets_.push_back(facet);
    }
  }
  if (!made.build_scene()) {
    return Error{.code = Errc::limit_exceeded,
                 .cause = "the ray tracer cannot hold the mesh",
                 .remedy = "free some memory, or use a coarser level"};
  }
  for (Facet& facet : made.facets_) made.yield_to_twins(facet);
  return made;
}

bool Facets::build_scene() {
  // With one thread the tree is always the same, and so is the choice between coincident faces.
  device_.reset(rtcNewDevice("threads=1"));
  if (!device_) return false;
  scene_.reset(rtcNewScene(device_.get()));
  rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST | embree::takes_filter);
  if (!facets_.empty()) {
    const std::unique_ptr<RTCGeometryTy, void (*)(RTCGeometry)> geometry{
        rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry};
    const std::size_t count = facets_.size();
    auto* vertices = static_cast<glm::vec3*>(
        rtcSetNewGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                sizeof(glm::vec3), 3 * count));
    auto* indices = static_cast<unsigned*>(rtcSetNewGeometryBuffer(
        geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(unsigned), count));
    if (vertices == nullptr || indices == nullptr) return false;
    for (const Facet& facet : facets_) vertices = std::ranges::copy(facet.corners, vertices).out;
    std::iota(indices, indices + 3 * count, 0U);
    rtcCommitGeometry(geometry.get());
    rtcAttachGeometry(scene_.get(), geometry.get());
  }
  rtcCommitScene(scene_.get());
  return rtcGetDeviceError(device_.get()) == RTC_ERROR_NONE;
}

/// Looks at every face that lies on this one's centre. Each side goes to a face that fronts it, and
/// among equals to the largest, then the first.
void Facets::yield_to_twins(Facet& facet) const {
  struct Search : embree::Context {
    const Facet* all;
    Facet* self;
  } search{embree::plain_context(), facets_.data(), &facet};
  const auto filter = [](const RTCFilterFunctionNArguments* hit) {
    const auto* known = static_cast<const Search*>(hit->context);
    Facet* self = known->self;
    const Facet& other = known->all[RTCHitN_primID(hit->hit, hit->N, 0)];
    const double alignment = glm::dot(other.normal, self->normal);
    const bool is_senior = other.area > self->area || (other.area == self->area && &other < self);
    if (alignment > 0.9999 && is_senior) self->has_front = self->has_back = false;
    if (alignment < -0.9999) self->has_back = false;
    hit->valid[0] = 0;  // The search goes on.
  };
  RTCRay ray = make_ray(centre_of(facet.corners) - clearance_m_ * facet.normal, facet.normal,
                        static_cast<float>(2 * clearance_m_));
  embree::test_occlusion(scene_.get(), ray, search, filter);
}

bool Facets::is_clear(const glm::dvec3& from, const glm::dvec3& normal,
                      const glm::dvec3& direction) const noexcept {
  embree::Context context = embree::plain_context();
  RTCRay ray = make_ray(from + clearance_m_ * normal, direction);
  embree::test_occlusion(scene_.get(), ray, context);
  return ray.tfar > 0;
}

const Facet* Facets::first_hit(const glm::dvec3& from, const glm::dvec3& normal,
                               const glm::dvec3& direction) const noexcept {
  RTCRayHit cast{.ray = make_ray(from + clearance_m_ * normal, direction),
                 .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
  embree::intersect(scene_.get(), cast);
  return cast.hit.geomID == RTC_INVALID_GEOMETRY_ID ? nullptr : &facets_[cast.hit.primID];
}

}  // namespace repnet::reflection
