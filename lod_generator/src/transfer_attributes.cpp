#include "transfer_attributes.hpp"

#include <limits>

#include "groups.hpp"
#include "tidy.hpp"

namespace repnet::lod {
namespace {

/// Faces that were smoothed across a bevel now meet at its whole angle, and would shade in blots.
constexpr float widest_crease_deg = 60;

/// A wedge of the simplified shape, and the nearest point on the source found for it so far.
struct Anchor {
  glm::vec3 place{0};
  std::uint32_t face = no_index;
  glm::vec3 weights{0};
  float gap_squared = std::numeric_limits<float>::max();

  void consider(const Surface& source, std::uint32_t candidate) {
    const Triangle triangle = source.triangle(source.faces[candidate]);
    const glm::vec3 nearest = nearest_weights(triangle, place);
    const float gap = length_squared(interpolate(triangle, nearest) - place);
    if (gap < gap_squared) *this = {place, candidate, nearest, gap};
  }

  /// Walks downhill over faces that share wedges, so never across a seam.
  void descend(const Surface& source, const Incidence& wedge_faces) {
    constexpr int most_steps = 16;
    std::uint32_t from = no_index;
    for (int step = 0; step < most_steps && from != face; ++step) {
      from = face;
      for (int corner = 0; corner < 3; ++corner) {
        if (weights[corner] == 0 && from == face) continue;
        for (const std::uint32_t next : wedge_faces[source.faces[from].wedges[corner]]) {
          consider(source, next);
        }
      }
    }
  }
};

bool has_attributes(const Primitive& primitive) {
  return !primitive.uvs.empty() || !primitive.second_uvs.empty() || !primitive.colours.empty();
}

class Anchors {
 public:
  Anchors(const Shape& shape, const Surface& source, std::span<const std::uint32_t> merged_wedges)
      : slots_(merged_wedges.size(), no_index) {
    for (const Face& face : shape.faces) {
      if (!has_attributes(source.primitive(face))) continue;
      for (std::size_t corner = 0; corner < 3; ++corner) {
        std::uint32_t& slot = slots_[face.wedges[corner]];
        if (slot != no_index) continue;
        slot = static_cast<std::uint32_t>(anchors_.size());
        anchors_.push_back({.place = shape.points[face.points[corner]]});
      }
    }
    if (anchors_.empty()) return;

    for (std::uint32_t face = 0; face < source.faces.size(); ++face) {
      std::uint32_t last = no_index;
      for (const std::uint32_t slot :
           gather(slots_, gather(merged_wedges, source.faces[face].wedges))) {
        if (slot != no_index && slot != last) anchors_[slot].consider(source, face);
        last = slot;
      }
    }
    const Incidence wedge_faces{merged_wedges.size(), source.faces, &Face::wedges};
    for (Anchor& anchor : anchors_) anchor.descend(source, wedge_faces);
  }

  [[nodiscard]] const Anchor& of(std::uint32_t wedge) const { return anchors_[slots_[wedge]]; }

 private:
  std::vector<std::uint32_t> slots_;
  std::vector<Anchor> anchors_;
};

void add_attributes(const Anchor& anchor, const Surface& source, Primitive& to) {
  const Face& face = source.faces[anchor.face];
  const Primitive& from = source.primitive(face);
  const Corners vertices = gather(source.wedge_vertices, face.wedges);
  if (!from.uvs.empty()) to.uvs.push_back(interpolate(gather(from.uvs, vertices), anchor.weights));
  if (!from.second_uvs.empty()) {
    to.second_uvs.push_back(interpolate(gather(from.second_uvs, vertices), anchor.weights));
  }
  if (keeps_normals(from, *source.mesh)) {
    to.normals.push_back(interpolate(gather(from.normals, vertices), anchor.weights));
  }
  if (!from.colours.empty()) {
    to.colours.push_back(interpolate(gather(from.colours, vertices), anchor.weights));
  }
}

}  // namespace

Mesh transfer_attributes(const Shape& shape, const Surface& source,
                         std::span<const std::uint32_t> merged_wedges) {
  // Each of the source's primitives has a one-sided and a two-sided heir; `tidy` drops the unused.
  Mesh mesh{.crease_angle_deg = std::min(source.mesh->crease_angle_deg, widest_crease_deg)};
  for (const Primitive& from : source.mesh->primitives) {
    for (const bool two_sided : {false, true}) {
      mesh.primitives.push_back(
          {static_cast<std::uint32_t>(mesh.materials.size()), from.part, from.zone});
      mesh.materials.emplace_back(source.mesh->materials[from.material]).two_sided = two_sided;
    }
  }

  const Anchors anchors{shape, source, merged_wedges};
  for (const Face& face : shape.faces) {
    Primitive& to = mesh.primitives[2 * face.primitive + (face.two_sided ? 1 : 0)];
    for (std::size_t corner = 0; corner < 3; ++corner) {
      to.indices.push_back(static_cast<std::uint32_t>(to.positions.size()));
      to.positions.push_back(source.frame.to_metres(shape.points[face.points[corner]]));
      if (!has_attributes(source.primitive(face))) continue;
      add_attributes(anchors.of(face.wedges[corner]), source, to);
    }
  }
  return tidy(mesh);
}

}  // namespace repnet::lod
