#pragma once

// Writes OpenFlight records from the specification (version 16), as Creator lays them out, so that
// the fixtures owe nothing to the library that reads them. Axes are x right, y forward and z up.

#include <cstdint>
#include <glm/vec3.hpp>
#include <string>
#include <vector>

namespace repnet::test::flt {

using Records = std::string;

enum class Units : std::uint8_t { metres = 0, feet = 4, inches = 5 };

struct Paint {
  std::int16_t texture = -1;  ///< A position in Database::textures.
  bool two_sided = false;
  std::uint16_t transparency = 0;  ///< 65535 is clear.
  bool vertex_colours = false;     ///< Red at the bottom and blue at the top.
};

struct Degrees {
  double min = 0;
  double max = 0;
};

/// A degree-of-freedom record's own frame, and its ranges about that frame's axes.
struct Hinge {
  glm::dvec3 origin{0};
  glm::dvec3 x_axis{1, 0, 0};
  glm::dvec3 y_axis{0, 1, 0};
  Degrees pitch;
  Degrees yaw;
};

/// The palettes of one file.
struct Database {
  Units units = Units::metres;
  std::vector<std::string> textures;
  Records vertices;

  /// Six faces, and so twelve triangles.
  Records box(const glm::dvec3& min, const glm::dvec3& max, const Paint& paint = {});

  /// A red light point that shines forward over 60 degrees. With a period it flashes, for a quarter
  /// of that.
  Records light(const std::string& name, const glm::dvec3& position, float period_s = 0);

  /// @pre box() of this database made every face in `nodes`.
  [[nodiscard]] std::string file(const Records& nodes) const;
};

Records group(const std::string& name, const Records& children, const std::string& comment = "");
Records dof(const std::string& name, const Hinge& hinge, const Records& children,
            const std::string& comment = "");
Records flip_book(const std::string& name, const Records& frames);
Records lod(double near, double far, const Records& children);

/// A switch with a mask for each of its `count` children. The first is on.
Records choice(const std::string& name, int count, const Records& children,
               const std::string& comment = "");

Records reference(const std::string& path, const glm::vec3& offset = {});

}  // namespace repnet::test::flt
