#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "scene/gltf/clips.hpp"
#include "scene/gltf/meshes.hpp"
#include "scene/gltf/omissions.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace gltf_file {
namespace {

glm::dmat4 transform_of(const glm::dvec3& translation, const glm::dvec4& rotation,
                        const glm::dvec3& scale) {
  const glm::dquat turn =
      glm::normalize(glm::dquat{rotation.w, rotation.x, rotation.y, rotation.z});
  return glm::scale(glm::translate(glm::dmat4{1}, translation) * glm::mat4_cast(turn), scale);
}

glm::dmat4 local_transform(const Json& node) {
  const std::span matrix = rows(node, "matrix");
  if (matrix.empty()) {
    return transform_of(numbers(node, "translation", glm::dvec3{0}),
                        numbers(node, "rotation", glm::dvec4{0, 0, 0, 1}),
                        numbers(node, "scale", glm::dvec3{1}));
  }
  require(matrix.size() == 16, "a node's matrix does not have 16 numbers");
  glm::dmat4 local;
  std::ranges::transform(matrix, glm::value_ptr(local), real);
  return local;
}

constexpr const char* khr_lights = "KHR_lights_punctual";

/// A node's extras can hold the comments that OpenFlight nodes do.
std::string comment_of(const Json& node) {
  std::string comment;
  for (const Json& value : member(node, "extras")) {
    if (value.is_string()) comment += value.get<std::string>() + '\n';
  }
  return comment;
}

/// Reads the default scene in three passes: it places every node, since a skin needs its joints'
/// places; it reads the skinned meshes, since their rigid pieces go to those joints; and it builds
/// the tree.
class SceneReader {
 public:
  SceneReader(Document& document, Scene& scene)
      : document_{document},
        scene_{scene},
        builder_{scene, document.limits()},
        materials_{document, scene},
        nodes_{rows(document.root(), "nodes")},
        places_(nodes_.size()),
        in_scene_(nodes_.size()) {}

  void read() {
    const std::vector<std::size_t> roots = default_roots();
    scene_.declared_triangles = 0;
    for (const Json& variant :
         rows(extension(document_.root(), "KHR_materials_variants"), "variants"))
      scene_.liveries.push_back(text(variant, "name"));
    for (const std::size_t root : roots) place(root, glm::dmat4{1}, 0);
    warn_of_other_scenes();
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (places_[i] && is_skinned(nodes_[i])) read_skinned(i);
    }
    if (roots.size() != 1) or_throw(builder_.open("", glm::dmat4{1}));
    for (const std::size_t root : roots) visit(root);
    if (roots.size() != 1) builder_.close();

    for (Node& node : scene_.nodes) {
      for (Surface& surface : node.surfaces) {
        for (std::size_t& bone : surface.bones) bone = in_scene_[bone].value_or(0);
      }
    }
    scene_.clips = read_clips(document_, in_scene_);
  }

 private:
  static bool is_skinned(const Json& node) {
    return node.contains("mesh") && node.contains("skin");
  }

  [[nodiscard]] std::vector<std::size_t> nodes_in(const Json& owner, const char* key) const {
    std::vector<std::size_t> indices;
    for (const Json& index : rows(owner, key)) {
      static_cast<void>(document_.row("nodes", index));
      indices.push_back(whole(index));
    }
    return indices;
  }

  [[nodiscard]] std::vector<std::size_t> default_roots() const {
    const Json& root = document_.root();
    if (!rows(root, "scenes").empty())
      return nodes_in(document_.row("scenes", whole(root, "scene", 0)), "nodes");
    std::vector<bool> is_child(nodes_.size());
    for (const Json& node : nodes_) {
      for (const std::size_t child : nodes_in(node, "children")) is_child[child] = true;
    }
    std::vector<std::size_t> roots;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (!is_child[i]) roots.push_back(i);
    }
    return roots;
  }

  /// Also counts the triangles, so that too many are refused before any is copied.
  void place(std::size_t index, const glm::dmat4& above, std::size_t depth) {
    const Limits& limits = document_.limits();
    or_throw(limits.check(&Limits::nesting, depth, "the depth of its nodes"));
    require(!places_[index], "a node has two parents, or is its own ancestor");
    const Json& node = nodes_[index];
    const glm::dmat4 here = above * local_transform(node);
    places_[index] = here;
    if (node.contains("mesh")) {
      std::uint64_t copies = 1;
      for (const Json& accessor : instance_attributes(node))
        copies = whole(document_.row("accessors", accessor).at("count"));
      const std::uint64_t each =
          std::min<std::uint64_t>(count_triangles(document_, node), UINT32_MAX);
      *scene_.declared_triangles += copies * each;
      or_throw(limits.check(&Limits::source_triangles, std::max(*scene_.declared_triangles, copies),
                            "the number of its triangles"));
    }
    for (const std::size_t child : nodes_in(node, "children")) place(child, here, depth + 1);
  }

  void warn_of_other_scenes() const {
    Words names;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (places_[i] || !nodes_[i].contains("mesh")) continue;
      const std::string name = text(nodes_[i], "name");
      names.push_back(name.empty() ? fmt::format("node {}", i) : name);
    }
    if (names.empty()) return;
    document_.drop(
        fmt::format("only its default scene is carried, which lacks {}", quoted_list(names)),
        "export each scene as a file of its own");
  }

  void read_skinned(std::size_t index) {
    const Json& skin = document_.row("skins", nodes_[index].at("skin"));
    const std::vector<std::size_t> bones = nodes_in(skin, "joints");
    std::vector<glm::dmat4> joints;
    joints.reserve(bones.size());
    for (const std::size_t bone : bones)
      joints.push_back(places_[bone].value_or(local_transform(nodes_[bone])));
    if (skin.contains("inverseBindMatrices")) {
      const Column binds = read_accessor(document_, skin.at("inverseBindMatrices"));
      require(binds.width == 16 && binds.size() >= joints.size(), "a skin has too few matrices");
      for (std::size_t i = 0; i < joints.size(); ++i)
        joints[i] *= glm::make_mat4(&binds.values[16 * i]);
    }
    MeshPieces mesh = read_mesh(document_, materials_, nodes_[index], joints);
    skinned_[index].lines_and_points += mesh.lines_and_points;
    for (Piece& piece : mesh.pieces) {
      piece.surface.bones = bones;
      scene_.has_bending_skin |= !piece.bone;
      const bool is_on_bone = piece.bone && places_[bones[*piece.bone]];
      skinned_[is_on_bone ? bones[*piece.bone] : index].pieces.push_back(std::move(piece));
    }
  }

  static const Json& instance_attributes(const Json& node) {
    return member(extension(node, "EXT_mesh_gpu_instancing"), "attributes");
  }

  void add(MeshPieces mesh) {
    builder_.node().lines_and_points += mesh.lines_and_points;
    for (Piece& piece : mesh.pieces) or_throw(builder_.add(std::move(piece.surface)));
  }

  void add_instances(const MeshPieces& mesh, const Json& attributes) {
    std::map<std::string, Column> columns;
    for (const auto& item : attributes.items())
      columns[item.key()] = read_accessor(document_, item.value());
    const std::size_t count = columns.begin()->second.size();
    for (const auto& [name, column] : columns) {
      require(column.size() == count, "the attributes of its instances differ in length");
      if (!among(name, "TRANSLATION ROTATION SCALE"))
        document_.drop(fmt::format("the instance attribute {} is not carried", name),
                       "export without instancing");
    }
    for (std::size_t i = 0; i < count; ++i) {
      const auto value = [&](const char* name, const glm::dvec4& otherwise) {
        return columns.contains(name) ? columns.at(name).at(i) : otherwise;
      };
      or_throw(builder_.open(
          "", transform_of(value("TRANSLATION", glm::dvec4{0}), value("ROTATION", {0, 0, 0, 1}),
                           value("SCALE", glm::dvec4{1}))));
      add(mesh);
      builder_.close();
    }
  }

  void add_light(const Json& json) {
    if (text(json, "type") == "directional") {
      builder_.node().dropped.emplace_back("a light with no position");
      return;
    }
    Light light{.place = {.direction = {0, 0, -1}},
                .colour = glm::clamp(numbers(json, "color", glm::vec3{1}), 0.0F, 1.0F),
                .intensity_cd = std::clamp(numbers(json, "intensity", 1.0F), 0.0F, 1e9F),
                .is_beam = text(json, "type") == "spot"};
    const float outer = numbers(member(json, "spot"), "outerConeAngle", glm::radians(45.0F));
    if (light.is_beam) light.cone_deg = std::clamp(2 * glm::degrees(outer), 0.0F, 180.0F);
    builder_.node().lights.push_back({light, text(json, "name")});
  }

  void visit(std::size_t index) {
    const Json& node = nodes_[index];
    std::string name = text(node, "name");
    const bool has_mesh = node.contains("mesh") && !is_skinned(node);
    if (name.empty() && has_mesh) name = text(document_.row("meshes", node.at("mesh")), "name");
    or_throw(builder_.open(name, local_transform(node)));
    in_scene_[index] = scene_.nodes.size() - 1;
    builder_.node().comment = comment_of(node);
    if (const Json& lamp = extension(node, khr_lights); !lamp.is_null())
      add_light(extension(document_.root(), khr_lights).at("lights").at(whole(lamp.at("light"))));
    builder_.node().shown = member(extension(node, "KHR_node_visibility"), "visible") != false;
    if (has_mesh) {
      MeshPieces mesh = read_mesh(document_, materials_, node, {});
      const Json& instances = instance_attributes(node);
      instances.empty() ? add(std::move(mesh)) : add_instances(mesh, instances);
    }
    if (auto posed = skinned_.extract(index)) {
      or_throw(builder_.open("", glm::dmat4{1}));
      builder_.node().to_file = glm::dmat4{1};  // Its joints have placed it already.
      add(std::move(posed.mapped()));
      builder_.close();
    }
    for (const std::size_t child : nodes_in(node, "children")) visit(child);
    builder_.close();
  }

  Document& document_;
  Scene& scene_;
  SceneBuilder builder_;
  Materials materials_;
  std::span<const Json> nodes_;
  std::vector<std::optional<glm::dmat4>> places_;     ///< Of the nodes in the default scene.
  std::vector<std::optional<std::size_t>> in_scene_;  ///< Their positions among its nodes.
  std::map<std::size_t, MeshPieces> skinned_;         ///< By the node that is to hold them.
};

}  // namespace
}  // namespace gltf_file

Result<Scene> read_gltf(const std::filesystem::path& file, Workspace& workspace) {
  try {
    gltf_file::Document document{file, workspace};
    if (document.is_first_version()) {
      document.note("it is glTF 1, whose shaders are not carried");
      return read_with_assimp(file, workspace);
    }
    gltf_file::account_for_omissions(document);
    Scene scene{.file = file, .metres_per_unit = 1, .axes_are_customary = true};
    gltf_file::SceneReader{document, scene}.read();
    return scene;
  } catch (const gltf_file::Failure& failure) {
    return failure.error;
  } catch (const nlohmann::json::exception& failure) {
    const std::string_view said = failure.what();
    return gltf_file::invalid(said.substr(said.find("] ") + 2));
  }
}

}  // namespace repnet::convert
