#include "flt/surfaces.hpp"

#include <meshoptimizer.h>

#include <cmath>

namespace repnet::scene::flt {
namespace {

using Indices = std::vector<std::uint32_t>;

class SurfaceWriter {
 public:
  SurfaceWriter(const osg::Geometry& geometry, Palettes& palettes, Bytes& file)
      : state_{*geometry.getStateSet()},
        triangles_{*geometry.getPrimitiveSet(0)},
        positions_{dynamic_cast<const osg::Vec3Array&>(*geometry.getVertexArray())},
        colours_{dynamic_cast<const osg::Vec4Array&>(*geometry.getColorArray())},
        normals_{dynamic_cast<const osg::Vec3Array*>(geometry.getNormalArray())},
        texture_{dynamic_cast<const osg::Texture2D*>(
            state_.getTextureAttribute(0, osg::StateAttribute::TEXTURE))},
        uvs_{texture_ != nullptr ? dynamic_cast<const osg::Vec2Array*>(geometry.getTexCoordArray(0))
                                 : nullptr},
        has_vertex_colours_{colours_.getBinding() == osg::Array::BIND_PER_VERTEX},
        palettes_{palettes},
        file_{file} {}

  /// OSG lights a face by its own colour and ignores those of its vertices, so each face is given
  /// their mean. It is rounded to five bits, since each colour costs a draw call.
  [[nodiscard]] std::map<std::uint32_t, Indices> triangles_by_colour() const {
    constexpr float steps = 31;
    std::map<std::uint32_t, Indices> groups;
    for (unsigned i = 0; i + 2 < triangles_.getNumIndices(); i += 3) {
      const std::array corners{triangles_.index(i), triangles_.index(i + 1),
                               triangles_.index(i + 2)};
      osg::Vec4f colour = colours_.front();
      for (int c = 0; has_vertex_colours_ && c < 4; ++c) {
        const float sum =
            colours_[corners[0]][c] + colours_[corners[1]][c] + colours_[corners[2]][c];
        colour[c] = std::round(sum / 3 * steps) / steps;
      }
      Indices& group = groups[packed(colour)];
      group.insert(group.end(), corners.begin(), corners.end());
    }
    return groups;
  }

  void write_faces(std::uint32_t colour, const Indices& corners) {
    const Record face = surface_record(Opcode::face, colour);
    for (std::size_t i = 0; i < corners.size(); i += 3) {
      face.write_to(file_);
      Record list{Opcode::vertex_list};
      for (const std::uint32_t corner : std::span{corners}.subspan(i, 3))
        list.append(palettes_.add(vertex(corner)));
      write_as_child(list, file_);
    }
  }

  /// One strip, joined by triangles of no area, since readers make a draw call of each strip.
  void write_mesh(std::uint32_t colour, Indices corners) {
    constexpr std::int16_t triangle_strip = 1;
    surface_record(Opcode::mesh, colour).write_to(file_);
    std::map<std::uint32_t, std::uint32_t> places;
    Indices used;
    for (std::uint32_t& corner : corners) {
      const auto [place, is_new] = places.try_emplace(corner, used.size());
      if (is_new) used.push_back(corner);
      corner = place->second;
    }
    vertex_pool(used).write_to(file_);

    Indices strip(meshopt_stripifyBound(corners.size()));
    strip.resize(meshopt_stripify(strip.data(), corners.data(), corners.size(), used.size(), 0));
    const std::uint16_t index_bytes = used.size() <= 0x7FFF ? 2 : 4;
    Record primitive{Opcode::mesh_primitive};
    primitive.append(triangle_strip, index_bytes, static_cast<std::uint32_t>(strip.size()));
    for (const std::uint32_t index : strip)
      index_bytes == 2 ? primitive.append(static_cast<std::uint16_t>(index))
                       : primitive.append(index);
    write_as_child(primitive, file_);
  }

 private:
  [[nodiscard]] Vertex vertex(std::uint32_t i) const {
    Vertex one{positions_[i], normals_ != nullptr ? (*normals_)[i] : osg::Z_AXIS};
    if (uvs_ != nullptr) one.uv = (*uvs_)[i];
    if (has_vertex_colours_) one.colour = colours_[i];
    return one;
  }

  [[nodiscard]] Record vertex_pool(const Indices& used) const {
    constexpr std::uint32_t has_position_and_normal = 0x9000'0000;
    constexpr std::uint32_t has_rgba = 0x2000'0000;
    constexpr std::uint32_t has_uv = 0x0800'0000;
    Record pool{Opcode::local_vertex_pool};
    pool.append(static_cast<std::uint32_t>(used.size()), has_position_and_normal |
                                                             (has_vertex_colours_ ? has_rgba : 0) |
                                                             (uvs_ != nullptr ? has_uv : 0));
    for (const std::uint32_t i : used) {
      const auto [position, normal, uv, colour] = vertex(i);
      pool.append(double{position.x()}, double{position.y()}, double{position.z()});
      if (colour) pool.append(packed(*colour));
      pool.append(normal.x(), normal.y(), normal.z());
      if (uv) pool.append(uv->x(), uv->y());
    }
    return pool;
  }

  /// A mesh has a face's fields, each four bytes further on.
  [[nodiscard]] Record surface_record(Opcode opcode, std::uint32_t colour) {
    constexpr std::uint32_t packed_with_no_alternate = 0x3000'0000;
    constexpr std::int16_t none = -1;
    const auto is_on = [&](GLenum mode) { return state_.getMode(mode) == osg::StateAttribute::ON; };
    const bool is_lit = is_on(GL_LIGHTING);
    const auto* material =
        dynamic_cast<const osg::Material*>(state_.getAttribute(osg::StateAttribute::MATERIAL));
    const bool is_blended = is_on(GL_BLEND) || is_on(GL_ALPHA_TEST);
    const std::uint32_t transparency = is_blended ? 0xFFFF - 0x101 * (colour >> 24) : 0;

    const std::size_t shift = opcode == Opcode::mesh ? 4 : 0;
    return Record{opcode, 80 + shift}
        .put(18 + shift, !is_on(GL_CULL_FACE))
        .put(25 + shift, is_blended)
        .put(26 + shift, none, palettes_.add(texture_), palettes_.add(is_lit ? material : nullptr))
        .put(40 + shift, static_cast<std::uint16_t>(transparency))
        .put(44 + shift, packed_with_no_alternate)
        .put(48 + shift,
             static_cast<std::uint8_t>((is_lit ? 2 : 0) + (has_vertex_colours_ ? 1 : 0)))
        .put(56 + shift, colour)
        .put(64 + shift, none)    // Texture mapping.
        .put(68 + shift, -1, -1)  // Indexed colours.
        .put(78 + shift, none);   // Shader.
  }

  const osg::StateSet& state_;
  const osg::PrimitiveSet& triangles_;
  const osg::Vec3Array& positions_;
  const osg::Vec4Array& colours_;
  const osg::Vec3Array* normals_;
  const osg::Texture2D* texture_;
  const osg::Vec2Array* uvs_;
  bool has_vertex_colours_;
  Palettes& palettes_;
  Bytes& file_;
};

}  // namespace

void write_object(const osg::Geometry& geometry, FltGeometry kind, Palettes& palettes,
                  Bytes& file) {
  Record{Opcode::object, 28}.write_to(file);
  SurfaceWriter writer{geometry, palettes, file};
  write_children(file, [&] {
    for (const auto& [colour, corners] : writer.triangles_by_colour()) {
      if (kind == FltGeometry::meshes) {
        writer.write_mesh(colour, corners);
      } else {
        writer.write_faces(colour, corners);
      }
    }
  });
}

}  // namespace repnet::scene::flt
