#pragma once

#include <map>
#include <optional>
#include <osg/Material>
#include <osg/Texture2D>
#include <vector>

#include "flt/record.hpp"
#include "repnet/scene/export.hpp"

namespace repnet::scene::flt {

struct Vertex {
  osg::Vec3f position;
  osg::Vec3f normal;
  std::optional<osg::Vec2f> uv;
  std::optional<osg::Vec4f> colour;
};

/// The lists at the head of a file, to which its nodes refer. Each thing is listed once.
class Palettes {
 public:
  /// Its index, or -1 for null.
  [[nodiscard]] std::int16_t add(const osg::Material* material) { return materials_.add(material); }
  [[nodiscard]] std::int16_t add(const osg::Texture2D* texture) { return textures_.add(texture); }
  /// Its offset in the vertex palette.
  [[nodiscard]] std::uint32_t add(const Vertex& vertex);

  /// Appends the palettes to the draft, and puts an SGI image and an attribute file beside it for
  /// each texture, with names made from `stem`.
  Result<> write_to(Draft& draft, std::string_view stem) const;

 private:
  template <class Entry>
  struct Indexed {
    std::vector<const Entry*> entries;
    std::map<const Entry*, std::int16_t> indices;

    std::int16_t add(const Entry* entry) {
      if (entry == nullptr) return -1;
      const auto [known, is_new] =
          indices.try_emplace(entry, static_cast<std::int16_t>(entries.size()));
      if (is_new) entries.push_back(entry);
      return known->second;
    }
  };

  Indexed<osg::Material> materials_;
  Indexed<osg::Texture2D> textures_;
  Bytes vertices_;
  std::map<std::string, std::uint32_t> vertex_offsets_;  ///< By the bytes of their records.
};

}  // namespace repnet::scene::flt
