#include "scene/assimp_nodes.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "scene/assimp_surfaces.hpp"
#include "scene/shading.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

/// Marks the helper nodes that Assimp makes of an FBX node's transform.
constexpr std::string_view fbx_helper_mark = "_$AssimpFbx$_";

/// FBX user properties can hold the comments that OpenFlight nodes do.
std::string text_in(const aiMetadata* metadata) {
  std::string text;
  for (unsigned i = 0; metadata != nullptr && i < metadata->mNumProperties; ++i) {
    if (aiString value; metadata->Get(i, value)) text += to_utf8(value.C_Str()) + '\n';
  }
  return text;
}

/// Exporters also write keys for nodes that never move.
bool has_movement(const aiNodeAnim& channel) {
  const auto varies = [](const auto* keys, unsigned count) {
    return std::any_of(keys, keys + count,
                       [&](const auto& key) { return !key.mValue.Equal(keys->mValue, 1e-4F); });
  };
  return varies(channel.mPositionKeys, channel.mNumPositionKeys) ||
         varies(channel.mRotationKeys, channel.mNumRotationKeys) ||
         varies(channel.mScalingKeys, channel.mNumScalingKeys);
}

bool holds_a_mesh(const aiNode& node) {
  return node.mNumMeshes > 0 ||
         std::any_of(node.mChildren, node.mChildren + node.mNumChildren,
                     [](const aiNode* child) { return holds_a_mesh(*child); });
}

class AssimpNodeReader {
 public:
  AssimpNodeReader(const aiScene& imported, const AssimpSource& source, Scene& scene,
                   const Limits& limits)
      : imported_{&imported}, source_{&source}, scene_{&scene}, builder_{scene, limits} {
    for (const NodeDetails& details : source.nodes) details_[details.name].push_back(&details);
    for (const aiLight* light : std::span{imported.mLights, imported.mNumLights}) {
      dropped_[light->mName.C_Str()].emplace("a light source");
    }
    for (const aiAnimation* clip : std::span{imported.mAnimations, imported.mNumAnimations}) {
      for (const aiNodeAnim* channel : std::span{clip->mChannels, clip->mNumChannels}) {
        if (!has_movement(*channel)) continue;
        const std::string name = channel->mNodeName.C_Str();
        dropped_[name.substr(0, name.find(fbx_helper_mark))].emplace("keyframe animation");
      }
    }
    // A camera is no part of the vehicle, and nor is its flight.
    for (const aiCamera* camera : std::span{imported.mCameras, imported.mNumCameras}) {
      const aiNode* const node = imported.mRootNode->FindNode(camera->mName);
      if (node != nullptr && holds_a_mesh(*node)) continue;
      const std::string name = camera->mName.C_Str();
      dropped_.erase(name);
      dropped_.erase(name + ".Target");
    }
  }

  /// `above` and `pivot` come from the helper nodes.
  Result<> visit(const aiNode& node, const glm::dmat4& above, std::optional<glm::dvec4> pivot) {
    const glm::dmat4 local = above * matrix_of(node.mTransformation);
    const std::string_view name = node.mName.C_Str();
    const std::span children{node.mChildren, node.mNumChildren};
    if (name.find(fbx_helper_mark) != std::string_view::npos && !scene_->nodes.empty()) {
      if (name.ends_with("$_Translation") || name.ends_with("$_RotationPivot")) pivot = local[3];
      for (const aiNode* child : children) REPNET_CHECK(visit(*child, local, pivot));
      return {};
    }
    // An OBJ's root has the file's name, which is no part's.
    REPNET_CHECK(builder_.open(name == scene_->file.filename() ? "" : name, local));
    Node& opened = builder_.node();
    opened.comment = text_in(node.mMetaData);
    if (pivot) opened.origin = scene_->nodes[opened.parent].to_file * *pivot;
    for (const unsigned index : std::span{node.mMeshes, node.mNumMeshes}) {
      const aiMesh& mesh = *imported_->mMeshes[index];
      REPNET_CHECK(add_assimp_mesh(node, mesh, paint_of(mesh), source_->format, builder_));
    }
    add_details(node, opened);
    for (const aiNode* child : children) REPNET_CHECK(visit(*child, glm::dmat4{1}, std::nullopt));
    builder_.close();
    return {};
  }

  /// Gives the root whatever belongs to a node that was not met.
  void finish() {
    for (const auto& [name, things] : dropped_) {
      if (met_.contains(name)) continue;
      std::ranges::copy(things, std::back_inserter(scene_->nodes.front().dropped));
    }
  }

 private:
  const SourcePaint& paint_of(const aiMesh& mesh) {
    const unsigned index = mesh.mMaterialIndex;
    if (!paints_.contains(index)) {
      paints_[index] = read_assimp_material(*imported_, index, *source_, *scene_, builder_);
    }
    return paints_[index];
  }

  void add_details(const aiNode& from, Node& node) {
    const std::string name = from.mName.C_Str();
    if (const auto things = dropped_.find(name); things != dropped_.end()) {
      std::ranges::copy(things->second, std::back_inserter(node.dropped));
      met_.insert(name);
    }
    // Namesakes come in the same order in both lists. AC3D's objects are all listed without names.
    const bool is_fbx = source_->format == "fbx";
    const auto queue = details_.find(is_fbx ? name : "");
    if (queue == details_.end() || queue->second.empty() || (is_fbx && !from.mParent)) return;
    const NodeDetails& details = *queue->second.front();
    queue->second.pop_front();
    node.comment += details.comment;
    node.shown = details.shown;
    node.distances = details.distances;
    node.unsupported = details.unsupported;
    std::ranges::copy(details.dropped, std::back_inserter(node.dropped));
    // At the usual angle, normals need not be stored.
    if (details.crease_angle_deg && *details.crease_angle_deg != Mesh{}.crease_angle_deg) {
      smooth_within(node.surfaces, *details.crease_angle_deg);
    }
  }

  const aiScene* imported_;
  const AssimpSource* source_;
  Scene* scene_;
  SceneBuilder builder_;
  std::map<unsigned, SourcePaint> paints_;
  std::map<std::string, std::deque<const NodeDetails*>> details_;
  std::map<std::string, std::set<std::string>> dropped_;  ///< By the node's name.
  std::set<std::string> met_;
};

/// With each instance of a mesh counted, so that too many are refused before any is copied.
std::uint64_t count_instanced_triangles(const aiScene& imported) {
  std::vector<std::uint64_t> by_mesh;
  for (const aiMesh* mesh : std::span{imported.mMeshes, imported.mNumMeshes}) {
    std::uint64_t& count = by_mesh.emplace_back();
    for (const aiFace& face : std::span{mesh->mFaces, mesh->mNumFaces}) {
      count += std::max(face.mNumIndices, 2U) - 2;
    }
  }
  std::uint64_t triangles = 0;
  for (std::vector<const aiNode*> pending{imported.mRootNode}; !pending.empty();) {
    const aiNode& node = *pending.back();
    pending.pop_back();
    pending.insert(pending.end(), node.mChildren, node.mChildren + node.mNumChildren);
    for (const unsigned index : std::span{node.mMeshes, node.mNumMeshes}) {
      triangles += by_mesh.at(index);
    }
  }
  return triangles;
}

}  // namespace

Result<> add_assimp_nodes(const aiScene& imported, const AssimpSource& source,
                          const glm::dmat4& root_transform, Scene& scene, const Limits& limits) {
  REPNET_CHECK(limits.check(&Limits::source_triangles, count_instanced_triangles(imported),
                            "the number of its triangles"));
  AssimpNodeReader reader{imported, source, scene, limits};
  REPNET_CHECK(reader.visit(*imported.mRootNode, root_transform, {}));
  reader.finish();
  return {};
}

}  // namespace repnet::convert
