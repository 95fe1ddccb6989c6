#include "flt/palettes.hpp"

#include <fmt/format.h>

#include <cctype>
#include <limits>

#include "repnet/digest.hpp"

namespace repnet::scene::flt {
namespace {

constexpr std::uint32_t vertex_palette_head_bytes = 8;

/// Every face has a packed colour, but readers expect this palette all the same.
Record white_palette() {
  Record record{Opcode::colour_palette, 132};
  for (int i = 0; i < 1024; ++i) record.append(packed({1, 1, 1, 1}));
  return record;
}

Record material_record(const osg::Material& material, std::int32_t index) {
  constexpr auto front = osg::Material::FRONT;
  constexpr std::uint32_t is_used = 0x8000'0000;
  Record record{Opcode::material_palette, 24};
  record.put(4, index).put_text(8, material.getName(), 12).put(20, is_used);
  for (const osg::Vec4f& colour : {material.getAmbient(front), material.getDiffuse(front),
                                   material.getSpecular(front), material.getEmission(front)})
    record.append(colour.r(), colour.g(), colour.b());
  return record.append(material.getShininess(front), material.getDiffuse(front).a(), 0);
}

/// An uncompressed SGI image: a plane for each channel, with the bottom row first as in OSG. OSG's
/// own writer misplaces fields of the header, and leaves stray bytes in it.
Bytes to_sgi(const osg::Image& image) {
  constexpr int magic = 474;
  constexpr int plain_bytes = 1;
  constexpr int dimensions = 3;
  constexpr std::size_t header_bytes = 512;
  const int channels = image.getPixelFormat() == GL_RGBA ? 4 : 3;
  Bytes file;
  ByteWriter out{file};
  for (const int field : {magic, plain_bytes, dimensions, image.s(), image.t(), channels})
    out.write(static_cast<std::uint16_t>(field));
  for (const std::int32_t least_and_most : {0, 255}) out.write(least_and_most);
  file.resize(header_bytes);
  for (int channel = 0; channel < channels; ++channel) {
    for (int row = 0; row < image.t(); ++row) {
      const std::uint8_t* texels = image.data(0, row);
      for (int x = 0; x < image.s(); ++x) file.push_back(texels[x * channels + channel]);
    }
  }
  return file;
}

/// The .attr file, which gives a texture's filters and wrapping. The rest of it may be 0.
Bytes attributes_of(const osg::Texture2D& texture) {
  constexpr std::size_t file_bytes = 1596;
  constexpr std::int32_t sgi_rgb = 4;
  constexpr std::int32_t sgi_rgba = 5;
  constexpr std::int32_t trilinear = 6;
  constexpr std::int32_t bilinear = 1;
  const auto wrap = [&](osg::Texture::WrapParameter axis) {
    const osg::Texture::WrapMode mode = texture.getWrap(axis);
    return mode == osg::Texture::REPEAT ? 0 : mode == osg::Texture::MIRROR ? 4 : 1;
  };
  const osg::Image& image = *texture.getImage();
  Bytes file;
  for (const std::int32_t field :
       {image.s(), image.t(), 0, 0, 0, 0, image.getPixelFormat() == GL_RGBA ? sgi_rgba : sgi_rgb,
        trilinear, bilinear, 0, wrap(osg::Texture::WRAP_S), wrap(osg::Texture::WRAP_T)})
    ByteWriter{file}.write(field);
  file.resize(file_bytes);
  return file;
}

/// Old image generators take short ASCII names only. The digest keeps two exports to one folder
/// from overwriting each other's textures.
std::string texture_name(std::string_view stem, std::size_t number, const Bytes& image,
                         const Bytes& attributes, bool has_alpha) {
  std::string plain{stem.substr(0, 32)};
  std::ranges::replace_if(plain, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  Bytes both = attributes;
  ByteWriter{both}.append(Digest::of(image).bytes);
  return fmt::format("{}_{}_{:.8}.{}", plain, number, Digest::of(both).hex(),
                     has_alpha ? "rgba" : "rgb");
}

}  // namespace

std::uint32_t Palettes::add(const Vertex& vertex) {
  constexpr std::uint16_t no_colour = 0x2000;
  constexpr std::uint16_t packed_colour = 0x1000;
  Record record{vertex.uv ? Opcode::vertex_with_normal_and_uv : Opcode::vertex_with_normal};
  record.put(6, vertex.colour ? packed_colour : no_colour).put_point(8, vertex.position);
  record.append(vertex.normal.x(), vertex.normal.y(), vertex.normal.z());
  if (vertex.uv) record.append(vertex.uv->x(), vertex.uv->y());
  record.append(packed(vertex.colour.value_or(osg::Vec4f{1, 1, 1, 1})), -1, 0);

  Bytes bytes;
  record.write_to(bytes);
  const auto [known, is_new] = vertex_offsets_.try_emplace(
      std::string{as_text(bytes)},
      vertex_palette_head_bytes + static_cast<std::uint32_t>(vertices_.size()));
  if (is_new) ByteWriter{vertices_}.append(bytes);
  return known->second;
}

Result<> Palettes::write_to(Draft& draft, std::string_view stem) const {
  if (std::max(materials_.entries.size(), textures_.entries.size()) >
          std::size_t{std::numeric_limits<std::int16_t>::max()} ||
      vertices_.size() > std::size_t{std::numeric_limits<std::int32_t>::max()}) {
    return Error{.code = Errc::limit_exceeded,
                 .cause = "it has more materials, textures or vertices than OpenFlight can list",
                 .remedy = "export one state or level at a time, or an .osgb"};
  }
  white_palette().write_to(draft.content);
  for (std::int32_t index = 0; const osg::Material* material : materials_.entries)
    material_record(*material, index++).write_to(draft.content);
  for (std::int32_t index = 0; const osg::Texture2D* texture : textures_.entries) {
    Bytes image = to_sgi(*texture->getImage());
    Bytes attributes = attributes_of(*texture);
    const std::string name = texture_name(stem, index, image, attributes,
                                          texture->getImage()->getPixelFormat() == GL_RGBA);
    Record{Opcode::texture_palette, 216}
        .put_text(4, name, 200)
        .put(204, index++)
        .write_to(draft.content);
    draft.beside.push_back({name, std::move(image)});
    draft.beside.push_back({name + ".attr", std::move(attributes)});
  }
  Record{Opcode::vertex_palette}
      .append(vertex_palette_head_bytes + static_cast<std::uint32_t>(vertices_.size()))
      .write_to(draft.content);
  ByteWriter{draft.content}.append(vertices_);
  return {};
}

}  // namespace repnet::scene::flt
