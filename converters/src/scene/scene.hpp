#pragma once

#include <array>
#include <filesystem>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "repnet/features.hpp"
#include "repnet/part.hpp"
#include "scene/source_clip.hpp"
#include "scene/surface.hpp"
#include "source/workspace.hpp"

namespace repnet::convert {

/// How a node moves, in the file's axes and units. The joints' metrics are settled later, unless
/// they are Metric::position.
struct Motion {
  glm::dvec3 pivot{0};
  std::vector<Joint> joints;
  std::string origin;  ///< "DOF", "side XML" or "clip".
  std::string hint;    ///< Words that say what it is, if its name does not.
  /// A DOF's own x, y and z, as axes of right-handed turns. Otherwise they are zero.
  glm::dmat3 axes{0};
  /// False for a DOF that switches on none of its ranges of turn. They may be meant, or left over.
  bool turns_are_stated = true;
  /// The appearance fields, as in FieldTest, that take its position from 0 to 1. With none, a joint
  /// that has a position is landing gear.
  std::string follows;
  std::optional<std::uint32_t> dis_class;  ///< If it is known.
};

/// The viewing distances at which a node is drawn. Only their order matters.
struct Distances {
  double from = 0;
  double to = std::numeric_limits<double>::infinity();
  bool operator==(const Distances&) const = default;
};

/// One setting of a switch.
struct SwitchMask {
  std::string name;
  std::vector<bool> children;
};

/// A test of the appearance, made before the vehicle's type is known.
struct FieldTest {
  std::string fields;  ///< Parted by spaces. The first that the type has is meant.
  std::string value = "true";
};

/// It holds if all the tests of any one of its rows do.
using Rule = std::vector<std::vector<FieldTest>>;

struct SourceLight {
  Light light;       ///< Its place is in the node's coordinates, until the scene is placed.
  std::string hint;  ///< Words that say what it is for, besides the names of its nodes.
};

struct Node {
  enum class Kind : std::uint8_t { group, choice, flip_book };

  std::string name;
  std::string comment;
  Kind kind = Kind::group;
  std::size_t parent = 0;  ///< The root is its own.
  std::size_t end = 0;     ///< Its descendants are the nodes after it and before this one.
  glm::dmat4 to_file{1};   ///< From its own coordinates to the file's.
  std::optional<glm::dvec3> origin;  ///< In the file's coordinates, if it has one of its own.
  Distances distances;
  bool shown = true;      ///< As the file was saved.
  bool excluded = false;  ///< By the user, who thereby emptied it.
  std::vector<SwitchMask> masks;
  std::optional<Motion> motion;
  std::vector<Surface> surfaces;
  Bounds bounds;  ///< Of its own surfaces, once the scene is placed in model axes.
  std::size_t non_finite_triangles = 0;  ///< Dropped when it was placed.
  std::size_t lines_and_points = 0;
  std::optional<std::array<glm::dvec3, 2>> line;  ///< One of them, in the node's coordinates.
  std::string unsupported;  ///< What it draws that repnet cannot hold, such as "Text".
  /// What else it has that is not carried, such as "a light source". Each gets a warning.
  std::vector<std::string> dropped;
  std::vector<SourceLight> lights;
  std::vector<Rule> rules;         ///< It is shown only while all hold.
  std::optional<Switch> shown_by;  ///< Stands for those, and its ancestors', once they are read.
};

/// One flag for each node of a scene.
using NodeSet = std::vector<bool>;

/// A model file as every reader gives it: a tree with instances and external references expanded.
struct Scene {
  std::filesystem::path file;
  std::vector<Node> nodes;  ///< Each before its descendants; the first is the root.
  std::vector<Texture> textures;
  std::optional<double> metres_per_unit;  ///< If the file or its format states it.
  Axis up = Axis::y;
  Axis forward = Axis::z;
  bool axes_are_customary = false;  ///< Files of this format seldom differ from these two.
  bool forward_is_y_when_z_is_up = false;
  /// How a side file has moved the model file that the user named. The nodes have it already.
  glm::dmat4 offsets{1};
  /// The triangles of all its nodes by the file's own count, if the reader can tell.
  std::optional<std::uint64_t> declared_triangles;
  std::uint64_t added_triangles = 0;  ///< By a SceneBuilder, before any node was excluded.
  std::vector<std::string> liveries;  ///< The names of its surfaces' variants.
  std::vector<SourceClip> clips;
  bool has_bending_skin = false;
  glm::dmat4 to_model{1};  ///< From the file's coordinates, once it is placed.

  [[nodiscard]] std::vector<std::size_t> children(std::size_t node) const;

  /// The nodes that a pattern names: "wheel_*", or "left/wheel" for one under another.
  [[nodiscard]] std::vector<std::size_t> matching(std::string_view pattern) const;

  /// The group of a FlightGear animation takes the name of its first object, which is the one
  /// meant.
  [[nodiscard]] bool borrows_its_name(std::size_t index) const;

  /// The node's name, or that of its nearest ancestor that has one.
  [[nodiscard]] std::string label(std::size_t node) const;

  /// Each node's own `shown` flag.
  [[nodiscard]] NodeSet as_saved() const;

  /// `set` without the nodes whose ancestors it lacks.
  [[nodiscard]] NodeSet reachable(NodeSet set) const;
};

/// Grows a scene depth first, within the limits.
class SceneBuilder {
 public:
  SceneBuilder(Scene& scene, const Limits& limits) : scene_{&scene}, limits_{limits} {}

  /// Adds a child of the open node, with that node's transform times `local`, and opens it.
  Result<> open(std::string_view name, const glm::dmat4& local);
  void close();

  /// The open node. The reference lasts until the next open().
  [[nodiscard]] Node& node() { return scene_->nodes[path_.back()]; }

  /// Gives the open node a surface, after checking its indices.
  Result<> add(Surface surface);

  /// The position of a texture, which is added unless one of that name is there.
  std::uint32_t texture_named(const std::string& name, const std::filesystem::path& model);

 private:
  Scene* scene_;
  Limits limits_;
  std::vector<std::size_t> path_;
  std::uint64_t triangles_ = 0;
};

/// Multiplies how far a joint moves for each value.
void stretch(Joint& joint, float factor) noexcept;

/// The surface's paint in a livery, which starts as its own. The reference lasts until the next
/// call.
Surface& variant_of(Surface& surface, const std::string& livery);

/// Linear light from the display-referred colour of a legacy format.
[[nodiscard]] glm::vec4 linear_colour(const glm::vec4& srgb);

/// Reads any model file, with its FlightGear side file if it has one.
Result<Scene> read_scene(const std::filesystem::path& file, Workspace& workspace);

// The readers behind read_scene().
inline constexpr std::string_view osg_extensions = "flt ive osg osgt osgb";
inline constexpr std::string_view assimp_extensions = "gltf glb obj fbx dae 3ds ac ac3d stl ply";
Result<Scene> read_gltf(const std::filesystem::path& file, Workspace& workspace);
Result<Scene> read_with_osg(const std::filesystem::path& file, Workspace& workspace);
Result<Scene> read_with_assimp(const std::filesystem::path& file, Workspace& workspace);

}  // namespace repnet::convert
