#include "scene/assimp_source.hpp"

#include <fmt/format.h>

#include "repnet/try.hpp"
#include "scene/ac3d.hpp"
#include "scene/collada.hpp"
#include "scene/fbx_outline.hpp"
#include "scene/obj_materials.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

void warn_of_unread(const std::set<std::string>& unread, const Scene& scene, Workspace& workspace) {
  for (const std::string& what : unread) {
    workspace.warn(loss::dropped_feature, scene.file, fmt::format("its {} are not carried", what),
                   "export it again as plain polygons, or give --accept dropped_feature");
  }
}

Result<> prepare_ac3d(ByteView bytes, Scene& scene, Workspace& workspace, AssimpSource& source) {
  REPNET_TRY(MarkedAc3d marked, mark_ac3d_faces(decode_text(bytes)));
  if (marked.absent_objects > 0) {
    workspace.warn(loss::dropped_node, scene.file,
                   fmt::format("it holds {} fewer objects than it counts, so it may be truncated",
                               marked.absent_objects),
                   "export it again or, if it looks whole, give --accept dropped_node");
  }
  source.content = std::move(marked.text);
  source.nodes = std::move(marked.objects);
  scene.declared_triangles = marked.triangles;
  scene.forward = Axis::minus_x;
  scene.axes_are_customary = true;
  return {};
}

Result<> prepare_obj(ByteView bytes, Scene& scene, Workspace& workspace, AssimpSource& source) {
  REPNET_TRY(TidyObj obj, tidy_obj(decode_text(bytes)));
  if (obj.paints.empty() && obj.vertices > 0) {
    const std::string points = fmt::format("{} points", obj.vertices);
    return Error{.code = Errc::unsupported,
                 .cause = fmt::format("it has no faces, but only {}",
                                      obj.unread.empty() ? points : *obj.unread.begin()),
                 .remedy = "export it again, whole and as polygons"};
  }
  warn_of_unread(obj.unread, scene, workspace);
  scene.declared_triangles = obj.triangles;
  source.materials = load_obj_materials(obj, scene.file, workspace);
  source.paints = std::move(obj.paints);
  source.content = std::move(obj.text);
  return {};
}

Result<> prepare_collada(ByteView bytes, Scene& scene, Workspace& workspace, AssimpSource& source) {
  REPNET_TRY(ColladaOutline outline, outline_collada(decode_text(bytes)));
  warn_of_unread(outline.unread, scene, workspace);
  scene.metres_per_unit = outline.metres_per_unit;
  scene.declared_triangles = outline.triangles;
  scene.up = outline.up;
  if (scene.up == Axis::z) scene.forward = Axis::minus_y;
  source.content = std::move(outline.text);
  source.is_sound = true;
  return {};
}

Result<> prepare_fbx(ByteView bytes, AssimpSource& source) {
  constexpr unsigned fbx_2011 = 7100;
  const FbxRecords fbx = read_fbx_records(bytes);
  if (fbx.version != 0 && fbx.version < fbx_2011) {
    return Error{.code = Errc::unsupported,
                 .cause = fmt::format("it is FBX {}.{}, which is too old for the importer",
                                      fbx.version / 1000, fbx.version / 100 % 10),
                 .remedy = "save it as FBX 2011 or later"};
  }
  source.nodes = outline_fbx(fbx);
  source.is_sound = fbx.is_whole && !source.nodes.empty();
  source.content = as_text(bytes);
  return {};
}

}  // namespace

Result<AssimpSource> prepare_for_assimp(Scene& scene, Workspace& workspace) {
  REPNET_TRY(const Bytes bytes, workspace.read(scene.file));
  AssimpSource source{extension_of(scene.file)};
  if (among(source.format, "ac ac3d")) {
    REPNET_CHECK(prepare_ac3d(bytes, scene, workspace, source));
  } else if (source.format == "obj") {
    REPNET_CHECK(prepare_obj(bytes, scene, workspace, source));
  } else if (source.format == "dae") {
    REPNET_CHECK(prepare_collada(bytes, scene, workspace, source));
  } else if (source.format == "fbx") {
    REPNET_CHECK(prepare_fbx(bytes, source));
  } else if (among(source.format, "gltf glb")) {  // Only glTF 1 comes here.
    source.content = source.format == "gltf" ? decode_text(bytes) : std::string{as_text(bytes)};
    scene.metres_per_unit = 1;
    scene.axes_are_customary = true;
  } else {  // 3DS and STL.
    source.content = as_text(bytes);
    scene.up = Axis::z;
    scene.forward = Axis::minus_y;
  }
  return source;
}

}  // namespace repnet::convert
