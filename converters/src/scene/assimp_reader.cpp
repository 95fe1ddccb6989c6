#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <fmt/core.h>

#include <assimp/Importer.hpp>
#include <fstream>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <list>
#include <pugixml.hpp>
#include <set>

#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"
#include "scene/ac3d.hpp"
#include "scene/assimp_surfaces.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

Result<std::string> read_ac3d(ByteView bytes, const fs::path& file, Workspace& workspace) {
  REPNET_TRY(MarkedAc3d marked, mark_ac3d_faces(decode_text(bytes)));
  if (marked.absent_objects > 0) {
    workspace.warn(loss::dropped_node, file,
                   fmt::format("it holds {} fewer objects than it counts, so it may be truncated",
                               marked.absent_objects),
                   "export it again or, if it looks whole, give --accept dropped_node");
  }
  return std::move(marked.text);
}

Result<std::string> read_content(const fs::path& file, Workspace& workspace) {
  REPNET_TRY(const Bytes bytes, workspace.read(file));
  const std::string format = extension_of(file);
  if (among(format, "ac ac3d")) return read_ac3d(bytes, file, workspace);
  if (among(format, "dae gltf")) return decode_text(bytes);
  // Assimp skips a last line that has no end, and takes a very short file for a broken one.
  if (among(format, "obj mtl")) return decode_text(bytes) + std::string(32, '\n');
  return std::string{as_text(bytes)};
}

/// The faces of an STL, PLY or OBJ file, or 0 if that is not known. Scans and CAD exports come in
/// these, and Assimp would take gigabytes to find that one is too large.
std::uint64_t count_faces(const fs::path& file) {
  std::error_code irregular;
  const std::uint64_t size = fs::file_size(file, irregular);
  if (irregular) return 0;
  std::ifstream in{file, std::ios::binary};
  const std::string format = extension_of(file);
  std::uint64_t faces = 0;
  if (format == "stl") {
    std::array<char, 84> header{};
    in.read(header.data(), header.size());
    for (std::size_t i = header.size(); i-- > 80;) {
      faces = faces << 8 | static_cast<std::uint8_t>(header.at(i));
    }
    return size == header.size() + 50 * faces ? faces : 0;  // Otherwise it is text.
  }
  if (!among(format, "ply obj")) return 0;
  constexpr std::string_view ply_count = "element face ";
  for (std::string line; std::getline(in, line) && !line.starts_with("end_header");) {
    if (line.starts_with("f ")) ++faces;
    if (line.starts_with(ply_count)) return std::strtoull(&line[ply_count.size()], nullptr, 10);
  }
  return faces;
}

/// Gives Assimp the model from memory, and other files only through the workspace.
class GuardedFiles : public Assimp::IOSystem {
 public:
  GuardedFiles(fs::path model, std::string_view content, Workspace& workspace)
      : model_{std::move(model)}, content_{content}, workspace_{&workspace} {}

  bool Exists(const char* name) const override {
    return name == model_.filename() || static_cast<bool>(find(name));
  }

  char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char*) override {
    if (name == model_.filename()) return stream_over(content_);
    const Result<fs::path> file = find(name);
    Result<std::string> content = file ? read_content(*file, *workspace_) : file.error();
    if (content) return stream_over(others_.emplace_back(*std::move(content)));
    // Assimp tries again under other names; the first is the one that the model gives.
    if (!missing_) missing_ = content.error();
    return nullptr;
  }

  [[nodiscard]] const std::optional<Error>& missing() const { return missing_; }
  [[nodiscard]] const std::list<std::string>& others() const { return others_; }

 private:
  Result<fs::path> find(const char* name) const {
    return workspace_->find(name, model_.parent_path());
  }
  static Assimp::IOStream* stream_over(std::string_view content) {
    return new Assimp::MemoryIOStream{as_bytes(content).data(), content.size()};
  }

  fs::path model_;
  std::string_view content_;
  Workspace* workspace_;
  std::list<std::string> others_;
  std::optional<Error> missing_;
};

/// What follows `keyword` on each line that it begins.
std::set<std::string_view> values_of(std::string_view keyword, std::string_view text) {
  std::set<std::string_view> values;
  for (std::size_t at = 0; (at = text.find(keyword, at)) != std::string_view::npos;
       at += keyword.size()) {
    const std::size_t start = text.rfind('\n', at) + 1;
    const std::string_view line = trim(text.substr(start, text.find('\n', at) - start));
    if (line.starts_with(keyword)) values.insert(trim(line.substr(keyword.size())));
  }
  return values;
}

/// Assimp paints an undefined material grey, and says nothing.
void check_obj_materials(std::string_view model, const std::list<std::string>& libraries,
                         const fs::path& file, Workspace& workspace) {
  std::set<std::string_view> wanted = values_of("usemtl", model);
  // Exporters give these names to faces that have no material.
  std::erase_if(wanted, [](std::string_view name) {
    return name.empty() || among(to_lower(name), "none (null) default");
  });
  for (const std::string& library : libraries) {
    for (const std::string_view name : values_of("newmtl", library)) wanted.erase(name);
  }
  if (wanted.empty()) return;
  workspace.warn(loss::missing_file, file,
                 fmt::format("no material file defines {}, so those faces are plain",
                             quoted_list(Words(wanted.begin(), wanted.end()))),
                 "export the .mtl file again, or give --accept missing_file");
}

/// Assimp 5.2 reads these as garbage and reports success.
Result<> refuse_packed_gltf(std::string_view content) {
  const std::size_t key = content.find("\"extensionsRequired\"");
  if (key == std::string_view::npos) return {};
  const std::string_view required = content.substr(key, content.find(']', key) - key);
  for (const std::string_view name : {"EXT_meshopt_compression", "KHR_mesh_quantization"}) {
    if (required.find(name) == std::string_view::npos) continue;
    return Error{.code = Errc::unsupported,
                 .cause = fmt::format("it requires the glTF extension {}", name),
                 .remedy = "pack the file that it was made from, or run 'gltfpack -noq' on it"};
  }
  return {};
}

void read_collada_asset(std::string_view text, Scene& scene) {
  pugi::xml_document document;
  document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  const pugi::xml_node asset = document.document_element().child("asset");
  const double unit = asset.child("unit").attribute("meter").as_double(1);
  scene.metres_per_unit = unit > 0 ? unit : 1;
  const std::string_view up = trim(asset.child_value("up_axis"));
  if (up == "X_UP") scene.up = Axis::x;
  if (up == "Z_UP") {
    scene.up = Axis::z;
    scene.forward = Axis::minus_y;
  }
}

void read_fbx_settings(const aiMetadata& settings, Scene& scene) {
  const auto axis = [&](const std::string& key, Axis fallback) {
    std::int32_t index = -1;
    std::int32_t sign = 1;
    settings.Get(key, index);
    settings.Get(key + "Sign", sign);
    return index < 0 || index > 2 ? fallback : static_cast<Axis>(index + (sign < 0 ? 3 : 0));
  };
  scene.up = axis("UpAxis", scene.up);
  scene.forward = axis("FrontAxis", scene.forward);
  float centimetres = 1;
  if (double wide = 1; settings.Get("UnitScaleFactor", wide))
    centimetres = static_cast<float>(wide);
  settings.Get("UnitScaleFactor", centimetres);
  if (centimetres > 0) scene.metres_per_unit = centimetres / 100.0;
}

/// Sets the scene's units and axes. Returns the transform that undoes what Assimp did about them,
/// so that the user's options and pivots mean what they mean in the modelling tool.
glm::dmat4 read_conventions(const aiScene& source, std::string_view content, Scene& scene) {
  const std::string format = extension_of(scene.file);
  if (among(format, "gltf glb")) {
    scene.metres_per_unit = 1;
    scene.axes_are_customary = true;
  } else if (among(format, "ac ac3d")) {
    scene.forward = Axis::minus_x;
    scene.axes_are_customary = true;
  } else if (format == "fbx" && source.mMetaData != nullptr) {
    read_fbx_settings(*source.mMetaData, scene);
  } else if (format == "dae") {
    read_collada_asset(content, scene);
    return glm::scale(glm::dmat4{1}, glm::dvec3{1 / *scene.metres_per_unit});
  } else if (among(format, "3ds stl")) {
    scene.up = Axis::z;
    scene.forward = Axis::minus_y;
    if (format == "3ds") return {1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1};
  }
  return glm::dmat4{1};
}

/// FBX user properties and glTF extras can hold the comments that OpenFlight nodes do.
std::string text_in(const aiMetadata* metadata) {
  std::string text;
  for (unsigned i = 0; metadata != nullptr && i < metadata->mNumProperties; ++i) {
    if (aiString value; metadata->Get(i, value)) text += to_utf8(value.C_Str()) + '\n';
  }
  return text;
}

class NodeReader {
 public:
  NodeReader(const aiScene& source, Scene& scene, const Limits& limits)
      : source_{&source}, scene_{&scene}, builder_{scene, limits} {}

  /// `above` and `pivot` come from the helper nodes that Assimp makes of an FBX node's transform.
  Result<> visit(const aiNode& node, const glm::dmat4& above, std::optional<glm::dvec4> pivot) {
    const glm::dmat4 local =
        above * glm::dmat4{glm::transpose(glm::make_mat4(&node.mTransformation.a1))};
    std::string_view name = node.mName.C_Str();
    const std::span children{node.mChildren, node.mNumChildren};
    if (name.find("_$AssimpFbx$_") != std::string_view::npos && !scene_->nodes.empty()) {
      if (name.ends_with("$_Translation") || name.ends_with("$_RotationPivot")) pivot = local[3];
      for (const aiNode* child : children) REPNET_CHECK(visit(*child, local, pivot));
      return {};
    }
    if (name == scene_->file.filename()) name = "";  // An OBJ's root: the file's name is no part's.
    REPNET_CHECK(builder_.open(name, local));
    Node& opened = builder_.node();
    opened.comment = text_in(node.mMetaData);
    if (pivot) opened.origin = scene_->nodes[opened.parent].to_file * *pivot;
    for (const unsigned mesh : std::span{node.mMeshes, node.mNumMeshes}) {
      REPNET_CHECK(add_assimp_mesh(*source_, *source_->mMeshes[mesh], *scene_, builder_));
    }
    for (const aiNode* child : children) REPNET_CHECK(visit(*child, glm::dmat4{1}, std::nullopt));
    builder_.close();
    return {};
  }

 private:
  const aiScene* source_;
  Scene* scene_;
  SceneBuilder builder_;
};

/// With each instance of a mesh counted, so that too many are refused before any is copied.
std::uint64_t count_instanced_triangles(const aiScene& source) {
  std::uint64_t triangles = 0;
  for (std::vector<const aiNode*> pending{source.mRootNode}; !pending.empty();) {
    const aiNode& node = *pending.back();
    pending.pop_back();
    pending.insert(pending.end(), node.mChildren, node.mChildren + node.mNumChildren);
    for (const unsigned index : std::span{node.mMeshes, node.mNumMeshes}) {
      if (index >= source.mNumMeshes) continue;
      const aiMesh& mesh = *source.mMeshes[index];
      const bool has_others =
          (mesh.mPrimitiveTypes & (aiPrimitiveType_POINT | aiPrimitiveType_LINE)) != 0;
      triangles += has_others ? 0 : mesh.mNumFaces;
    }
  }
  return triangles;
}

}  // namespace

Result<Scene> read_with_assimp(const fs::path& file, Workspace& workspace) {
  REPNET_CHECK(workspace.limits().check(&Limits::source_triangles, count_faces(file),
                                        "the number of its faces"));
  REPNET_TRY(const std::string content, read_content(file, workspace));
  if (among(extension_of(file), "gltf glb")) REPNET_CHECK(refuse_packed_gltf(content));
  Assimp::Importer importer;
  auto* const files = new GuardedFiles{file, content, workspace};
  importer.SetIOHandler(files);  // Takes ownership.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* source = importer.ReadFile(file.filename().string(), aiProcess_Triangulate);
  if (source == nullptr || source->mRootNode == nullptr) {
    if (files->missing()) return *files->missing();
    const std::string_view reason = trim(importer.GetErrorString());
    if (reason.find("bad_alloc") != std::string_view::npos) throw std::bad_alloc{};
    return Error{.code = Errc::malformed,
                 .cause = fmt::format("it is empty, truncated or damaged (Assimp: {})", reason),
                 .remedy = "copy or export it again"};
  }
  if (const std::optional<Error>& missing = files->missing()) {
    workspace.warn(loss::missing_file, file, missing->cause, missing->remedy);
  } else if (extension_of(file) == "obj") {
    check_obj_materials(content, files->others(), file, workspace);
  }
  if (source->mNumAnimations > 0 && extension_of(file) != "3ds") {
    workspace.note("keyframe animations are not carried; parts move by DIS articulation");
  }
  REPNET_CHECK(workspace.limits().check(&Limits::source_triangles,
                                        count_instanced_triangles(*source),
                                        "the number of its triangles"));
  Scene scene{.file = file};
  const glm::dmat4 undo = read_conventions(*source, content, scene);
  REPNET_CHECK(NodeReader(*source, scene, workspace.limits()).visit(*source->mRootNode, undo, {}));
  return scene;
}

}  // namespace repnet::convert
