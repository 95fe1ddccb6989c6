// Input: a model or an image, given to each parser that the converter has of its own for the
// formats that Assimp and OpenSceneGraph read.

#include "fuzz/target.hpp"
#include "scene/ac3d.hpp"
#include "scene/collada.hpp"
#include "scene/dds.hpp"
#include "scene/fbx_outline.hpp"
#include "scene/flt_rewrite.hpp"
#include "scene/images.hpp"
#include "scene/mtl.hpp"
#include "scene/obj_text.hpp"
#include "scene/ply_reader.hpp"
#include "source/flt_records.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet::fuzz {
namespace {

using namespace convert;

bool reads_as_obj(std::string_view text) {
  const Result<TidyObj> obj = tidy_obj(text);
  if (!accepted(obj)) return false;
  const Result<TidyObj> again = tidy_obj(obj->text);
  require(again && again->triangles == obj->triangles, "a tidy OBJ file has the same faces");
  return obj->triangles > 0;
}

bool reads_as_ply(ByteView input) {
  Workspace workspace{{"."}, small_limits};
  const Result<Scene> scene = read_ply(input, "model.ply", workspace);
  if (!accepted(scene)) return false;
  require(scene->declared_triangles == scene->added_triangles, "every face is read");
  return true;
}

bool reads_as_flt(ByteView input) {
  const Result<FltOutline> outline = outline_flt(input);
  if (!accepted(outline)) return false;
  const std::string restated = restate_flt(input, outline->metres_per_unit);
  require(static_cast<bool>(outline_flt(as_bytes(restated))), "a restated file is still whole");
  return true;
}

bool reads_as_dds(ByteView input) {
  if (!is_dds(input) || !is_modern_dds(input)) return false;
  const Result<Image> image = decode_image(input, small_limits);
  if (!accepted(image)) return false;
  require(image->rgba.size() == 4ULL * image->width * image->height, "an image has all its pixels");
  return true;
}

bool run(ByteView input) {
  const std::string_view text = as_text(input);
  const std::array outcomes{reads_as_obj(text),
                            !read_mtl(text).materials.empty(),
                            accepted(mark_ac3d_faces(text)),
                            accepted(outline_collada(text)),
                            !outline_fbx(read_fbx_records(input)).empty(),
                            reads_as_ply(input),
                            reads_as_flt(input),
                            reads_as_dds(input)};
  return outcomes != decltype(outcomes){};
}

std::vector<Bytes> seeds() {
  std::vector<Bytes> files;
  for (const char* name :
       {"obj_number_forms/line_comments.obj", "obj_map_scale/m.mtl", "ac_version_c/truck.ac",
        "dae_hole/truck.dae", "fbx_lod_group/truck.fbx", "ply_seams/truck.ply",
        "flt_significant_size/sigsize.flt", "flt_layers/priority.flt", "dds_dx10/chart.dds"}) {
    files.push_back(test::must(read_file(test::source_path("tests/converters/cases") / name)));
  }
  return files;
}

const Registration registration{{"model_file", run, seeds}};

}  // namespace
}  // namespace repnet::fuzz
