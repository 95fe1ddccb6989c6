#include "scene/flightgear/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "repnet/try.hpp"
#include "scene/flightgear/animations.hpp"
#include "scene/flightgear/catalogue.hpp"
#include "scene/flightgear/paths.hpp"
#include "scene/flightgear/scene_writer.hpp"
#include "scene/flightgear/situation.hpp"
#include "scene/read_scene.hpp"

namespace repnet::convert::flightgear {
namespace {

namespace fs = std::filesystem;

// An airliner with a whole cockpit has about a thousand, and a few tens of thousands of nodes.
constexpr std::size_t most_sub_models = 10'000;
constexpr std::size_t most_nodes = 500'000;

constexpr std::array<std::pair<std::string_view, std::string_view>, 5> uncarried_elements{{
    {"particlesystem", "particles"},
    {"light", "light sources"},
    {"text", "text"},
    {"panel", "instrument panel"},
    {"nasal", "Nasal script"},
}};

/// Builds the tree of pieces that an XML file stands for. It owns the geometry that they point to.
class TreeReader {
 public:
  explicit TreeReader(Workspace& workspace) : workspace_{&workspace} {}

  /// @param model Stands in for the file's own <path>.
  Result<Piece> read_xml(const fs::path& file, const Property& overlay,
                         const std::optional<fs::path>& model) {
    REPNET_CHECK(check_no_loop(file));
    REPNET_TRY(const std::shared_ptr<const PropertyList> list, load_list(file, overlay));
    open_.push_back(file);
    Result<Piece> piece = assemble(list->root, file, model);
    open_.pop_back();
    return piece;
  }

  /// Warns of what was not found. Fails if that is all there was to draw.
  Result<> report(const fs::path& xml) const {
    if (triangles_ == 0 && first_missing_) return first_missing_->in(xml);
    if (scenes_.empty()) {
      return Error{.code = Errc::malformed,
                   .file = xml,
                   .cause = "it names no model, in <path> or in a <model>",
                   .remedy = "name the vehicle's own XML file, which is usually under Models"};
    }
    if (!absent_.empty()) {
      workspace_->warn(
          loss::missing_file, xml,
          "sub-models and includes that are not in the source are left out: " +
              quoted_list(absent_),
          "give the folder that their paths start from with --search, or --accept missing_file");
    }
    return {};
  }

 private:
  Result<> check_no_loop(const fs::path& file) const {
    REPNET_CHECK(
        workspace_->limits().check(&Limits::nesting, open_.size(), "the depth of its sub-models"));
    if (std::ranges::count(open_, file) == 0) return {};
    return Error{
        .code = Errc::limit_exceeded,
        .file = open_.back(),
        .cause = fmt::format("its sub-models form a loop, through '{}'", workspace_->shown(file)),
        .remedy = "remove that <model>"};
  }

  Result<> check_growth() const {
    if (sub_models_ <= most_sub_models && nodes_ <= most_nodes) {
      return workspace_->limits().check(&Limits::source_triangles, triangles_,
                                        "the number of its triangles");
    }
    return Error{.code = Errc::limit_exceeded,
                 .file = open_.front(),
                 .cause = fmt::format("its sub-models multiply to more than {}, or {} nodes",
                                      most_sub_models, most_nodes),
                 .remedy = "use each sub-model fewer times"};
  }

  Result<std::shared_ptr<const PropertyList>> load_list(const fs::path& file,
                                                        const Property& overlay) {
    const bool is_plain = overlay.children.empty();
    if (is_plain && lists_.contains(file)) return lists_[file];
    workspace_->depend_on(file);
    REPNET_TRY(PropertyList list, read_property_list(file, *workspace_, overlay));
    for (const fs::path& included : list.included) workspace_->depend_on(included);
    for (const auto& [name, error] : list.missing) record_absence(name, error);
    auto shared = std::make_shared<const PropertyList>(std::move(list));
    if (is_plain) lists_[file] = shared;
    return shared;
  }

  void record_absence(const std::string& name, const Error& error) {
    add_once(absent_, name);
    if (!first_missing_) first_missing_ = error;
  }

  Result<Piece> read_any(const fs::path& file, ModelUse use, const Property& overlay) {
    if (is_xml(file)) return read_xml(file, overlay, std::nullopt);
    if (!scenes_.contains(file)) {
      REPNET_TRY(Scene scene, read_model_file(file, *workspace_));
      scenes_.emplace(file, std::move(scene));
    }
    use.scene = &scenes_.at(file);
    Piece piece = piece_of(use);
    triangles_ += piece.triangles();
    nodes_ += use.scene->nodes.size();
    return piece;
  }

  ModelUse livery_of(const Property& list, const fs::path& file) {
    const std::string& name = list["texture-path"].value;
    if (name.empty()) return {.livery = file.parent_path()};
    const Result<fs::path> folder = locate(name, file.parent_path(), *workspace_);
    if (!folder) {
      workspace_->warn(loss::missing_texture, file, "its texture-path " + folder.error().cause,
                       folder.error().remedy);
      return {.livery = file.parent_path()};
    }
    std::error_code ignored;
    return {.livery = fs::is_directory(*folder, ignored) ? *folder : folder->parent_path(),
            .livery_is_stated = true};
  }

  Result<Piece> assemble(const Property& list, const fs::path& file,
                         std::optional<fs::path> model) {
    Piece whole{.placement = placement_of(list["offsets"])};
    const ModelUse use = livery_of(list, file);
    if (const std::string& name = list["path"].value; !model && !name.empty()) {
      const Result<fs::path> found = locate(name, file.parent_path(), *workspace_);
      if (!found && open_.size() == 1) return found.error().in(file);
      found ? static_cast<void>(model = *found) : record_absence(name, found.error());
    }
    if (model) {
      REPNET_TRY(Piece body, read_any(*model, use, {}));
      whole.children.push_back(std::move(body));
    }
    for (const Property* sub_model : list.all("model")) {
      REPNET_CHECK(add_sub_model(whole, *sub_model, file));
    }
    for (const auto& [element, meaning] : uncarried_elements) {
      if (list.has(element)) whole.lost_effects.emplace_back(meaning);
    }
    animate(whole, list, file, use.livery, *workspace_);
    return whole;
  }

  Result<> add_sub_model(Piece& whole, const Property& sub_model, const fs::path& from) {
    const std::string& name = sub_model["path"].value;
    if (name.empty()) return {};
    ++sub_models_;
    REPNET_CHECK(check_growth());
    const Result<fs::path> file = locate(name, from.parent_path(), *workspace_);
    if (!file) {
      record_absence(name, file.error());
      return {};
    }
    Result<Piece> content = read_any(*file, {}, sub_model["overlay"]);
    if (!content) {
      const Error error = content.error().in(*file);
      if (error.code == Errc::limit_exceeded) return error;
      workspace_->warn(loss::missing_file, error.file, "this sub-model is left out: " + error.cause,
                       error.remedy + ", or give --accept missing_file");
      if (!first_missing_) first_missing_ = error;
      return {};
    }
    Piece& placed = whole.children.emplace_back();
    placed.name = sub_model["name"].value;
    placed.label = file->stem();
    placed.placement = placement_of(sub_model["offsets"]);
    if (sub_model.has("condition") && !placed.show_while(sub_model["condition"]))
      placed.lost_animations = {"condition"};
    placed.children.push_back(*std::move(content));
    return {};
  }

  Workspace* workspace_;
  std::map<fs::path, Scene> scenes_;
  std::map<fs::path, std::shared_ptr<const PropertyList>> lists_;
  std::vector<fs::path> open_;
  std::size_t sub_models_ = 0;
  std::size_t nodes_ = 0;
  std::uint64_t triangles_ = 0;
  Words absent_;
  std::optional<Error> first_missing_;
};

/// A condition on all of a vehicle says whether there is one, which is for its host to say.
void show_whole(Piece& piece, std::uint64_t triangles) {
  if (triangles == 0 || piece.triangles() < triangles) return;
  piece.is_hidden = false;
  piece.rules.clear();
  std::erase(piece.lost_animations, "select");
  for (Piece& child : piece.children) show_whole(child, triangles);
}

Result<Scene> read_vehicle(const fs::path& file, const fs::path& xml,
                           const std::optional<fs::path>& model, Workspace& workspace) {
  TreeReader reader{workspace};
  REPNET_TRY(Piece root, reader.read_xml(xml, {}, model));
  REPNET_CHECK(reader.report(xml));
  show_whole(root, root.triangles());
  root.label = xml.stem();
  if (root.placement != glm::dmat4{1}) {
    workspace.note(fmt::format("the offsets in {} place the model", workspace.shown(xml)));
  }
  REPNET_TRY(Scene scene, write_scene(root, file, xml, workspace));
  if (!is_xml(file)) scene.offsets = root.placement;
  return scene;
}

}  // namespace

Result<Scene> read(const fs::path& file, Workspace& workspace) {
  if (is_xml(file)) return read_vehicle(file, file, std::nullopt, workspace);

  Catalogue catalogue{workspace};
  const std::vector<fs::path> side_files = catalogue.side_files(file);
  const std::optional<fs::path> whole = catalogue.whole_of(file);
  const bool whole_is_side = whole && !side_files.empty() && *whole == side_files.front();
  if (whole_is_side) return read_vehicle(file, *whole, std::nullopt, workspace);
  if (whole) {
    workspace.depend_on(*whole);
    workspace.warn(loss::dropped_node, file,
                   fmt::format("it is only one of the sub-models of '{}'", workspace.shown(*whole)),
                   "pack that file for the whole vehicle, or give --accept dropped_node");
  }
  if (side_files.empty()) return read_model_file(file, workspace);

  const fs::path& xml = side_files.front();
  const std::optional<Error>& failure = catalogue.outline(xml).failure;
  if (failure && failure->code != Errc::limit_exceeded) {
    workspace.depend_on(xml);
    workspace.depend_on(failure->file);
    workspace.warn(loss::missing_file, failure->file, failure->cause + ", so its parts are lost",
                   "mend or remove it, or give --accept missing_file");
    return read_model_file(file, workspace);
  }
  if (side_files.size() > 1) {
    workspace.note(fmt::format("{} describes the model; to have another do so, pack that one",
                               workspace.shown(xml)));
  }
  return read_vehicle(file, xml, file, workspace);
}

void share_offsets(const Scene& vehicle, Scene& state, const Workspace& workspace) {
  const glm::dmat4& offsets = vehicle.nodes.front().to_file;
  if (offsets == glm::dmat4{1} || !is_ac3d(state.file)) return;
  Catalogue catalogue{workspace};
  const auto has_xml = [&](const fs::path& file) {
    return is_xml(file) || (is_ac3d(file) && !catalogue.side_files(file).empty());
  };
  if (!has_xml(vehicle.file) || has_xml(state.file)) return;
  for (Node& node : state.nodes) {
    node.to_file = offsets * node.to_file;
    if (node.origin) node.origin = offsets * glm::dvec4{*node.origin, 1};
  }
}

}  // namespace repnet::convert::flightgear
