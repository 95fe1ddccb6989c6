#pragma once

#include <osg/Vec3d>
#include <osg/Vec4f>
#include <string_view>

#include "repnet/byte_io.hpp"

// OpenFlight 16.1. Offsets are from the start of a record, as its specification gives them.
namespace repnet::scene::flt {

enum class Opcode : std::uint16_t {
  header = 1,
  group = 2,
  object = 4,
  face = 5,
  push_level = 10,
  pop_level = 11,
  dof = 14,
  continuation = 23,
  comment = 31,
  colour_palette = 32,
  long_id = 33,
  matrix = 49,
  instance_reference = 61,
  instance_definition = 62,
  texture_palette = 64,
  vertex_palette = 67,
  vertex_with_normal = 69,
  vertex_with_normal_and_uv = 70,
  vertex_list = 72,
  lod = 73,
  mesh = 84,
  local_vertex_pool = 85,
  mesh_primitive = 86,
  switch_node = 96,
  light_point = 111,
  material_palette = 113,
  indexed_string = 132,
};

/// Alpha, blue, green and red, from the top byte down.
[[nodiscard]] std::uint32_t packed(const osg::Vec4f& colour);

/// A record whose fields are 0 until they are set. It grows to hold what is put past its end.
class Record {
 public:
  explicit Record(Opcode opcode, std::size_t length = 4) : opcode_{opcode}, bytes_(length) {}

  /// Values that follow one another from `offset`.
  template <WireScalar... Values>
  Record& put(std::size_t offset, Values... values) {
    Bytes field;
    (ByteWriter{field}.write(values), ...);
    return put_bytes(offset, field);
  }

  template <WireScalar... Values>
  Record& append(Values... values) {
    (ByteWriter{bytes_}.write(values), ...);
    return *this;
  }

  Record& put_point(std::size_t offset, const osg::Vec3d& point) {
    return put(offset, point.x(), point.y(), point.z());
  }

  /// As much as leaves room for a closing zero within `room` bytes.
  Record& put_text(std::size_t offset, std::string_view text, std::size_t room = 4096);

  /// Padded to a multiple of four bytes, and followed by continuation records if it needs them.
  void write_to(Bytes& file) const;

 private:
  Record& put_bytes(std::size_t offset, ByteView field);

  Opcode opcode_;
  Bytes bytes_;
};

/// What `write` appends to the file lies under the node that was written last.
template <class Write>
void write_children(Bytes& file, Write write) {
  Record{Opcode::push_level}.write_to(file);
  write();
  Record{Opcode::pop_level}.write_to(file);
}

inline void write_as_child(const Record& record, Bytes& file) {
  write_children(file, [&] { record.write_to(file); });
}

}  // namespace repnet::scene::flt
