#include "transfer_attributes.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>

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
  return !primitive.uvs.empty() || !primitive.second_uvs.empty() || !primitive.colours.empty() ||
         !primitive.influences.empty();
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
    wedge_faces_.emplace(merged_wedges.size(), source.faces, &Face::wedges);
    for (Anchor& anchor : anchors_) anchor.descend(source, *wedge_faces_);
  }

  /// The source's normal for a corner of a simplified face. The corner may lie on a rolled edge or
  /// a bevel that has gone, whose normal would streak the whole face. So it is checked against the
  /// trend of the normals further in, and that trend is taken if they disagree.
  [[nodiscard]] glm::vec3 normal_at(std::uint32_t wedge, const Triangle& simplified,
                                    const Surface& source) const {
    constexpr float least_agreement = 0.85F;  // The cosine of 32 degrees.
    constexpr float least_likeness = 0.996F;  // Of 5 degrees.
    const glm::vec3 facing = direction(area_normal(simplified));
    const glm::vec3 middle = interpolate(simplified, glm::vec3{1.0F / 3});
    Anchor anchor = of(wedge);
    const auto normal_inwards = [&](float share) -> std::optional<glm::vec3> {
      if (share > 0) {
        const std::uint32_t start = anchor.face;
        anchor = {.place = glm::mix(of(wedge).place, middle, share)};
        anchor.consider(source, start);
        anchor.descend(source, *wedge_faces_);
      }
      const Face& face = source.faces[anchor.face];
      if (glm::dot(direction(area_normal(source.triangle(face))), facing) < least_agreement)
        return std::nullopt;
      const Corners vertices = gather(source.wedge_vertices, face.wedges);
      return direction(
          interpolate(gather(source.primitive(face).normals, vertices), anchor.weights));
    };

    const std::optional<glm::vec3> at_corner = normal_inwards(0);
    if (at_corner && glm::dot(*at_corner, facing) >= least_likeness) return *at_corner;
    const std::optional<glm::vec3> half_way = normal_inwards(0.5F);
    const std::optional<glm::vec3> at_middle = normal_inwards(1);
    if (!half_way || !at_middle)
      return half_way.value_or(
          at_middle.value_or(facing == glm::vec3{0} ? glm::vec3{0, 1, 0} : facing));
    const glm::vec3 trend = direction(2.0F * *half_way - *at_middle);
    if (at_corner && glm::dot(*at_corner, trend) >= least_likeness) return *at_corner;
    return glm::dot(trend, facing) >= least_agreement ? trend : *half_way;
  }

  [[nodiscard]] const Anchor& of(std::uint32_t wedge) const { return anchors_[slots_[wedge]]; }

 private:
  std::vector<std::uint32_t> slots_;
  std::vector<Anchor> anchors_;
  std::optional<Incidence> wedge_faces_;
};

void add_attributes(const Anchor& anchor, const Surface& source, Primitive& to) {
  const Face& face = source.faces[anchor.face];
  const Primitive& from = source.primitive(face);
  const Corners vertices = gather(source.wedge_vertices, face.wedges);
  if (!from.uvs.empty()) to.uvs.push_back(interpolate(gather(from.uvs, vertices), anchor.weights));
  if (!from.second_uvs.empty()) {
    to.second_uvs.push_back(interpolate(gather(from.second_uvs, vertices), anchor.weights));
  }
  if (!from.colours.empty()) {
    to.colours.push_back(interpolate(gather(from.colours, vertices), anchor.weights));
  }
  if (from.influences.empty()) return;
  // Those of one corner, since a blend would seldom repeat, and so would cost far more bytes.
  const glm::vec3& shares = anchor.weights;
  const int nearest = shares.x >= std::max(shares.y, shares.z) ? 0 : shares.y >= shares.z ? 1 : 2;
  to.influences.push_back(from.influences[vertices.at(nearest)]);
}

/// A normal for each corner of the faces that keep theirs. Corners of one wedge share a normal, and
/// so a vertex, where theirs would be much alike. The largest face has its way, since it shows
/// most.
std::vector<Triangle> corner_normals(const Shape& shape, const Surface& source,
                                     const Anchors& anchors) {
  constexpr float least_likeness = 0.94F;  // The cosine of 20 degrees.
  constexpr std::size_t most_kept = 16;
  std::vector<std::pair<float, std::size_t>> largest_first;
  for (std::size_t i = 0; i < shape.faces.size(); ++i) {
    const Primitive& primitive = source.primitive(shape.faces[i]);
    if (has_attributes(primitive) && keeps_normals(primitive, *source.mesh))
      largest_first.emplace_back(-length_squared(area_normal(shape.triangle(shape.faces[i]))), i);
  }
  std::ranges::sort(largest_first);

  std::vector<Triangle> normals(largest_first.empty() ? 0 : shape.faces.size());
  std::unordered_map<std::uint32_t, std::vector<glm::vec3>> by_wedge;
  for (const auto& [area, index] : largest_first) {
    const Face& face = shape.faces[index];
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const glm::vec3 own = anchors.normal_at(face.wedges[corner], shape.triangle(face), source);
      std::vector<glm::vec3>& known = by_wedge[face.wedges[corner]];
      const auto like = std::ranges::find_if(
          known, [&](const glm::vec3& other) { return glm::dot(other, own) >= least_likeness; });
      normals[index][corner] = like != known.end() ? *like : own;
      if (like == known.end() && known.size() < most_kept) known.push_back(own);
    }
  }
  return normals;
}

}  // namespace

Mesh transfer_attributes(const Shape& shape, const Surface& source,
                         std::span<const std::uint32_t> merged_wedges) {
  // Each of the source's primitives has a one-sided and a two-sided heir; `tidy` drops the unused.
  Mesh mesh{.crease_angle_deg = std::min(source.mesh->crease_angle_deg, widest_crease_deg)};
  for (const Primitive& from : source.mesh->primitives) {
    for (const bool two_sided : {false, true}) {
      mesh.primitives.push_back({.material = static_cast<std::uint32_t>(mesh.materials.size()),
                                 .part = from.part,
                                 .zone = from.zone,
                                 .shown_by = from.shown_by});
      mesh.materials.emplace_back(source.mesh->materials[from.material]).two_sided = two_sided;
    }
  }

  const Anchors anchors{shape, source, merged_wedges};
  const std::vector<Triangle> normals = corner_normals(shape, source, anchors);
  for (const Face& face : shape.faces) {
    Primitive& to = mesh.primitives[2 * face.primitive + (face.two_sided ? 1 : 0)];
    for (std::size_t corner = 0; corner < 3; ++corner) {
      to.indices.push_back(static_cast<std::uint32_t>(to.positions.size()));
      to.positions.push_back(source.frame.to_metres(shape.points[face.points[corner]]));
      if (!has_attributes(source.primitive(face))) continue;
      add_attributes(anchors.of(face.wedges[corner]), source, to);
      if (keeps_normals(source.primitive(face), *source.mesh))
        to.normals.push_back(normals[&face - shape.faces.data()][corner]);
    }
  }
  return tidy(mesh);
}

}  // namespace repnet::lod
