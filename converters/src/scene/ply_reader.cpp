#include "scene/ply_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <map>

#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "scene/ply_file.hpp"
#include "scene/polygon.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

float narrowed(double value) {
  return std::abs(value) <= FLT_MAX ? static_cast<float>(value) : NAN;
}

/// Up to four properties of an element that make one vector.
struct PlyVector {
  std::array<const PlyColumn*, 4> columns{};

  PlyVector(const PlyElement& element, std::initializer_list<std::string_view> names) {
    std::ranges::transform(names, columns.begin(), [&](auto name) { return element.column(name); });
  }

  explicit operator bool() const { return columns[0] != nullptr; }

  /// What it lacks is (0, 0, 0, 1).
  [[nodiscard]] glm::vec4 at(std::size_t row, bool is_colour = false) const {
    glm::vec4 vector{0, 0, 0, 1};
    for (int i = 0; i < 4; ++i) {
      const PlyColumn* const column = columns.at(i);
      if (column == nullptr || column->row(row).empty()) continue;
      vector[i] = narrowed(column->row(row)[0] / (is_colour ? column->full_scale : 1));
    }
    return vector;
  }
};

PlyVector ply_colours(const PlyElement& element) {
  return {
      element,
      {"red r diffuse_red", "green g diffuse_green", "blue b diffuse_blue", "alpha diffuse_alpha"}};
}

class PlyFaces {
 public:
  explicit PlyFaces(const PlyFile& ply)
      : ply_{&ply},
        vertices_{&ply.element("vertex")},
        positions_{*vertices_, {"x", "y", "z"}},
        normals_{*vertices_, {"nx", "ny", "nz"}},
        uvs_{*vertices_, {"s u tx texture_u texture_s", "t v ty texture_v texture_t"}},
        colours_{ply_colours(*vertices_)} {}

  Result<> read(const PlyElement& element) {
    const PlyColumn* const lists = element.column("vertex_indices vertex_index");
    if (lists == nullptr) return {};
    const PlyColumn* const face_uvs = element.column("texcoord");
    const PlyVector colours = ply_colours(element);
    const PlyVector numbers{element, {"texnumber", "material_index"}};
    const PlyElement& materials = ply_->element("material");
    const PlyVector material_colours = ply_colours(materials);
    for (std::size_t row = 0; row < element.rows; ++row) {
      const glm::vec4 number = numbers.at(row);
      Face face{.corners = lists->row(row),
                .texture = position_in(number.x, ply_->textures.size())};
      if (face_uvs != nullptr) face.uvs = face_uvs->row(row);
      if (colours) {
        face.colour = colours.at(row, true);
      } else if (const auto paint = position_in(number.y, materials.rows);
                 paint && material_colours) {
        face.colour = material_colours.at(*paint, true);
      }
      REPNET_CHECK(element.name == "tristrips" ? add_strips(face) : add(face));
    }
    return {};
  }

  std::map<std::optional<std::size_t>, Primitive> by_texture;
  std::size_t lines_and_points = 0;
  std::uint64_t declared_triangles = 0;

 private:
  struct Face {
    std::span<const double> corners;
    std::span<const double> uvs;
    std::optional<std::size_t> texture;
    std::optional<glm::vec4> colour;
  };

  static std::optional<std::size_t> position_in(double index, std::size_t count) {
    if (!(index >= 0 && index < static_cast<double>(count))) return std::nullopt;
    return static_cast<std::size_t>(index);
  }

  /// An index of -1 ends one strip and begins the next.
  Result<> add_strips(Face face) {
    const std::span<const double> strip = face.corners;
    for (std::size_t i = 0, start = 0; i < strip.size(); ++i) {
      if (strip[i] < 0) start = i + 1;
      if (i < start + 2) continue;
      std::array corners{strip[i - 2], strip[i - 1], strip[i]};
      if ((i - start) % 2 != 0) std::swap(corners[0], corners[1]);
      REPNET_CHECK(add({.corners = corners, .texture = face.texture, .colour = face.colour}));
    }
    return {};
  }

  Result<> add(const Face& face) {
    if (face.corners.size() < 3) {
      ++lines_and_points;
      return {};
    }
    declared_triangles += face.corners.size() - 2;
    Primitive& out = by_texture[face.texture];
    std::vector<std::uint32_t> corners;
    for (const double index : face.corners) {
      const std::optional<std::size_t> vertex = position_in(index, vertices_->rows);
      if (!vertex) {
        return Error{.code = Errc::malformed,
                     .cause = "it is damaged: a face names a vertex that does not exist",
                     .remedy = "export the model again"};
      }
      if (face.texture) {
        glm::vec2 uv = uvs_.at(*vertex);
        const std::size_t first = 2 * corners.size();
        const bool is_per_face = face.uvs.size() == 2 * face.corners.size();
        if (is_per_face) uv = {narrowed(face.uvs[first]), narrowed(face.uvs[first + 1])};
        if (is_per_face || uvs_) {
          out.uvs.resize(out.positions.size());
          out.uvs.emplace_back(uv.x, 1 - uv.y);
        }
      }
      if (colours_ || face.colour) {
        out.colours.resize(out.positions.size(), glm::vec4{1});
        out.colours.push_back(linear_colour(colours_ ? colours_.at(*vertex, true) : *face.colour));
      }
      if (normals_) out.normals.emplace_back(normals_.at(*vertex));
      corners.push_back(static_cast<std::uint32_t>(out.positions.size()));
      out.positions.emplace_back(positions_.at(*vertex));
    }
    append_face(out.positions, corners, out.indices);
    return {};
  }

  const PlyFile* ply_;
  const PlyElement* vertices_;
  PlyVector positions_;
  PlyVector normals_;
  PlyVector uvs_;
  PlyVector colours_;
};

}  // namespace

Result<Scene> read_ply(ByteView bytes, const std::filesystem::path& file, Workspace& workspace) {
  REPNET_TRY(const PlyFile ply, parse_ply(bytes));
  PlyFaces faces{ply};
  REPNET_CHECK(faces.read(ply.element("face")));
  REPNET_CHECK(faces.read(ply.element("tristrips")));

  Scene scene{.file = file, .declared_triangles = faces.declared_triangles};
  SceneBuilder builder{scene, workspace.limits()};
  REPNET_CHECK(builder.open("", glm::dmat4{1}));
  Node& root = builder.node();
  root.lines_and_points = faces.lines_and_points + ply.element("edge").rows;
  if (faces.by_texture.empty()) root.lines_and_points += ply.element("vertex").rows;
  for (const PlyElement& element : ply.elements) {
    if (element.rows > 0 && !among(element.name, "vertex face tristrips edge material camera")) {
      root.dropped.push_back(fmt::format("the element '{}'", to_utf8(element.name)));
    }
  }
  for (auto& [texture, geometry] : faces.by_texture) {
    if (!geometry.uvs.empty()) geometry.uvs.resize(geometry.positions.size());
    if (!geometry.colours.empty()) geometry.colours.resize(geometry.positions.size(), glm::vec4{1});
    // A scan's faces wind either way.
    Surface surface{.material = {.two_sided = true}, .geometry = std::move(geometry)};
    if (texture) surface.material.texture = builder.texture_named(ply.textures[*texture], file);
    REPNET_CHECK(builder.add(std::move(surface)));
  }
  builder.close();
  return scene;
}

}  // namespace repnet::convert
