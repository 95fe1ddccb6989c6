#include "converters/open_flight.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace repnet::test::flt {
namespace {

constexpr std::size_t vertex_palette_bytes = 8;

/// A record of zeros, whose big-endian fields are set by their offsets.
struct Record {
  Record(std::uint16_t opcode, std::size_t length) : bytes(length, '\0') {
    set(0, opcode, static_cast<std::uint16_t>(length));
  }

  template <class... Fields>
  Record& set(std::size_t offset, Fields... fields) {
    const auto put = [&](auto field) {
      const auto raw = std::bit_cast<std::array<char, sizeof field>>(field);
      std::ranges::reverse_copy(raw, &bytes.at(offset));
      offset += raw.size();
    };
    (put(fields), ...);
    return *this;
  }

  Record& text(const std::string& text) {
    bytes.replace(4, text.size(), text);
    return *this;
  }

  Records bytes;
};

Records text_record(std::uint16_t opcode, const std::string& text) {
  return text.empty() ? "" : Record{opcode, (text.size() + 8) / 4 * 4}.text(text).bytes;
}

Records level(const Records& children) {
  return children.empty() ? "" : Record{10, 4}.bytes + children + Record{11, 4}.bytes;
}

/// A name of more than seven letters goes in a record of its own.
Records node(Record record, const std::string& name, const Records& children,
             const std::string& comment) {
  return record.text(name.substr(0, 7)).bytes + text_record(33, name.size() > 7 ? name : "") +
         text_record(31, comment) + level(children);
}

}  // namespace

Records Database::box(const glm::dvec3& min, const glm::dvec3& max, const Paint& paint) {
  constexpr std::uint32_t packed_face_colour = 0x1000'0000;
  constexpr std::uint16_t packed_vertex_colour = 0x1000;
  constexpr std::int16_t none = -1;
  // A corner's bits 0, 1 and 2 choose the high end of x, y and z.
  constexpr std::array<std::array<int, 4>, 6> sides{
      {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {3, 2, 6, 7}, {2, 0, 4, 6}, {1, 3, 7, 5}}};
  Records faces;
  for (const auto& side : sides) {
    Record list{72, 20};
    for (std::size_t i = 0; i < side.size(); ++i) {
      const auto at = [&](int axis) {
        return (side.at(i) >> axis & 1) != 0 ? max[axis] : min[axis];
      };
      list.set(4 + 4 * i, static_cast<std::uint32_t>(vertex_palette_bytes + vertices.size()));
      vertices += Record{71, 48}
                      .set(6, packed_vertex_colour, at(0), at(1), at(2))
                      .set(32, i == 1 || i == 2 ? 1.0F : 0.0F, i > 1 ? 1.0F : 0.0F)
                      .set(40, side.at(i) < 4 ? 0xFF00'00FFU : 0xFFFF'0000U)
                      .bytes;
    }
    faces += Record{5, 80}
                 .set(18, paint.two_sided)
                 .set(26, none, paint.texture, none)
                 .set(40, paint.transparency)
                 .set(44, packed_face_colour, paint.vertex_colours)
                 .set(56, 0xFFFF'FFFFU)
                 .set(78, none)
                 .bytes;
    faces += level(list.bytes);
  }
  return node({4, 28}, "", faces, "");
}

Records Database::light(const std::string& name, const glm::dvec3& position, float period_s) {
  constexpr std::uint16_t packed_vertex_colour = 0x1000;
  constexpr std::int32_t one_way = 1;
  constexpr std::uint32_t flashing = 0x40'0000;
  const Records list =
      Record{72, 8}
          .set(4, static_cast<std::uint32_t>(vertex_palette_bytes + vertices.size()))
          .bytes;
  vertices += Record{69, 56}
                  .set(6, packed_vertex_colour, position.x, position.y, position.z)
                  .set(32, 0.0F, 1.0F, 0.0F, 0xFF00'00FFU)
                  .bytes;
  return node(Record{111, 156}
                  .set(24, 1.0F)
                  .set(64, 0.2F)
                  .set(96, one_way, 60.0F, 60.0F)
                  .set(120, period_s, 0.0F, period_s / 4)
                  .set(140, period_s > 0 ? flashing : 0),
              name, list, "");
}

std::string Database::file(const Records& nodes) const {
  std::string out = Record{1, 324}.text("db").set(12, 1600).set(60, std::int16_t{1}, units).bytes;
  for (std::uint32_t i = 0; i < textures.size(); ++i) {
    out += Record{64, 216}.text(textures[i]).set(204, i).bytes;
  }
  const auto palette_bytes = static_cast<std::uint32_t>(vertex_palette_bytes + vertices.size());
  return out + Record{67, vertex_palette_bytes}.set(4, palette_bytes).bytes + vertices +
         level(nodes);
}

Records group(const std::string& name, const Records& children, const std::string& comment) {
  return node({2, 44}, name, children, comment);
}

Records flip_book(const std::string& name, const Records& frames) {
  constexpr std::uint32_t forward_animation = 0x4000'0000;
  return node(Record{2, 44}.set(16, forward_animation), name, frames, "");
}

Records dof(const std::string& name, const Hinge& hinge, const Records& children,
            const std::string& comment) {
  Record record{14, 384};
  std::size_t offset = 16;
  for (const glm::dvec3& point :
       {hinge.origin, hinge.origin + hinge.x_axis, hinge.origin + hinge.y_axis}) {
    record.set(offset, point.x, point.y, point.z);
    offset += 24;
  }
  record.set(184, hinge.pitch.min, hinge.pitch.max).set(248, hinge.yaw.min, hinge.yaw.max);
  for (const std::size_t scale : {280, 312, 344}) record.set(scale, 1.0, 1.0, 1.0);
  return node(record, name, children, comment);
}

Records lod(double near, double far, const Records& children) {
  return node(Record{73, 80}.set(16, far, near), "", children, "");
}

Records choice(const std::string& name, int count, const Records& children,
               const std::string& comment) {
  Record record{96, 28 + 4UL * count};
  record.set(20, count, 1);
  for (int i = 0; i < count; ++i) record.set(28 + 4UL * i, 1U << i);
  return node(record, name, children, comment);
}

Records reference(const std::string& path, const glm::vec3& offset) {
  constexpr std::uint32_t own_palettes = 0xFF00'0000;
  Record matrix{49, 68};
  for (const std::size_t diagonal : {4, 24, 44, 64}) matrix.set(diagonal, 1.0F);
  return Record{63, 216}.text(path).set(208, own_palettes).bytes +
         matrix.set(52, offset.x, offset.y, offset.z).bytes;
}

}  // namespace repnet::test::flt
