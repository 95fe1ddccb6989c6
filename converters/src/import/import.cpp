#include "import/import.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <list>

#include "import/charred.hpp"
#include "import/checks.hpp"
#include "import/fallen.hpp"
#include "import/field_switches.hpp"
#include "import/flatten.hpp"
#include "import/followers.hpp"
#include "import/part_clips.hpp"
#include "import/signatures.hpp"
#include "import/states.hpp"
#include "import/stations.hpp"
#include "repnet/files.hpp"
#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"
#include "repnet/type_names.hpp"
#include "source/discovery.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

/// `given`, with what it leaves open taken from vehicle.toml.
PackOptions overlay(PackOptions given, const PackOptions& from_file) {
  if (given.name.empty()) given.name = from_file.name;
  if (given.entity_types.empty()) given.entity_types = from_file.entity_types;
  if (!given.metres_per_unit) given.metres_per_unit = from_file.metres_per_unit;
  if (!given.up) given.up = from_file.up;
  if (!given.forward) given.forward = from_file.forward;
  std::ranges::copy(from_file.exclude, std::back_inserter(given.exclude));
  std::ranges::copy(from_file.accept, std::back_inserter(given.accept));
  given.no_siblings = given.no_siblings || from_file.no_siblings;
  for (StateFile& state : given.states) state = {to_utf8(state.state), located(state.file)};
  return given;
}

struct MappedView {
  View view;
  PartMap parts;
};
using Levels = std::list<MappedView>;  // A list, because the part finder points into it.

struct StateLevels {
  const StateLook* look = nullptr;
  Levels visual;
  Levels infrared;
};

class Importer {
 public:
  Importer(const Settings& settings, Workspace& workspace)
      : settings_{&settings},
        workspace_{&workspace},
        scenes_{settings.options, settings.origin, workspace,
                std::bind_front(&Importer::prepare, this)},
        painter_{settings.features.liveries, result_.vehicle.images, workspace},
        lights_{settings.features.lights, workspace} {}

  Result<Import> run(const fs::path& model) {
    REPNET_TRY(looks_, gather_states(model, *settings_, scenes_, *workspace_));
    result_.model = model;
    result_.frame = scenes_.frame();
    PartFinder finder{settings_->parts, scenes_.frame()};
    for (const StateLook& look : looks_) {
      if (look.skipped) continue;
      StateLevels& state = states_.emplace_back(&look);
      REPNET_CHECK(find_parts(look.visual, finder, state.visual));
      if (look.infrared) REPNET_CHECK(find_parts(*look.infrared, finder, state.infrared));
    }
    REPNET_CHECK(check_patterns());
    REPNET_TRY(std::vector<FoundPart> parts, finder.finish());
    add_followers(parts, type_, *workspace_);
    record_parts(parts);
    check_joints(parts, model, *workspace_);
    REPNET_CHECK(describe(parts));
    REPNET_CHECK(build_states());
    REPNET_CHECK(add_features(parts));
    ImportedModel imported{.parts = parts, .frame = scenes_.frame()};
    for (const Scene& scene : scenes_.scenes()) imported.scenes.push_back(&scene);
    REPNET_CHECK(add_signatures(settings_->signatures, imported, *workspace_, result_.vehicle));
    check();
    if (settings_->derive_states) derive_states();
    return std::move(result_);
  }

 private:
  /// What must be done to each model file before its nodes are sorted into states and parts. Only
  /// the first file's clips are played.
  Result<> prepare(Scene& scene) {
    const FeatureSettings& features = settings_->features;
    std::set<const SourceClip*> played;
    const bool is_first = scenes_.scenes().empty();
    if (is_first) {
      const std::vector<EntityType>& types = settings_->options.entity_types;
      type_ = types.empty() ? settings_->type.value_or(presumed_type(scene)) : types.front();
      if (type_.is_life_form()) {
        REPNET_TRY(rig_, rig_scene(scene, features.postures, *workspace_, result_.vehicle));
      }
      REPNET_TRY(played,
                 rig_ ? rig_->clips
                      : add_part_clips(scene, features.clips, type_, *workspace_, result_.vehicle));
    }
    if (!is_first || !rig_) {
      for (Node& node : scene.nodes) {
        for (Surface& surface : node.surfaces) surface.geometry.influences.clear();
      }
    }
    check_clips(scene, played, is_first && rig_, *workspace_);
    assign_switches(scene, features.switches, type_, *workspace_);
    lights_.find_lenses(scene);
    return painter_.add_variants(scene);
  }

  Result<> find_parts(const Selection& selection, PartFinder& finder, Levels& levels) {
    for (View& view : sample_levels(*selection.scene, selection.shown)) {
      MappedView& level = levels.emplace_back(std::move(view));
      level.parts.resize(level.view.nodes.size());
      if (!rig_) finder.scan(level.view, states_.size() == 1, level.parts);
    }
    if (!levels.empty()) return {};
    return no_triangles(*selection.scene, states_.back().look->state.name);
  }

  void record_parts(const std::vector<FoundPart>& parts) {
    Words guessed;
    for (const FoundPart& found : parts) {
      result_.vehicle.description.parts.push_back(found.part);
      result_.report.parts.push_back({found.part.name, found.part.dis_class, found.origin});
      const MappedView& finest = states_.front().visual.front();
      const std::vector<std::size_t> nodes = finest.view.scene->matching(found.node);
      const auto drawn =
          std::ranges::count_if(nodes, [&](std::size_t i) { return finest.view.nodes[i]; });
      result_.parts.push_back({found.node, drawn == 1 && !found.in_pieces, found.pivot_is_guessed});
      if (found.pivot_is_guessed) guessed.push_back(found.part.name);
    }
    if (guessed.empty()) return;
    workspace_->note(
        fmt::format("guessed the pivot of {} from shape; 'repnet init' writes a "
                    "vehicle.toml in which to correct it",
                    quoted_list(guessed)));
  }

  Result<> describe(const std::vector<FoundPart>& parts) {
    Description& description = result_.vehicle.description;
    const PackOptions& options = settings_->options;
    description.name = to_utf8(options.name.empty() ? vehicle_name(result_.model) : options.name);
    description.version = settings_->version;
    description.vendor = settings_->vendor;
    description.licence = settings_->licence;
    description.entity_types = options.entity_types;
    if (options.entity_types.empty() && type_ != EntityType{}) description.conditions_for = type_;
    for (const ChannelSetting& setting : settings_->channels) {
      Channel& channel = description.channels.emplace_back(setting.channel);
      if (!setting.part) continue;
      REPNET_TRY(channel.part, part_named(parts, *setting.part, setting.where));
    }
    const Frame& frame = scenes_.frame();
    for (const MarkingSetting& setting : settings_->markings) {
      Marking& marking = description.markings.emplace_back(setting.marking);
      marking.place = {.position = frame.point(setting.position),
                       .direction = frame.direction(setting.direction)};
      // On a roof or a wing the lettering reads from behind.
      if (std::abs(marking.place.direction.y) > 0.9F) marking.up = {0, 0, 1};
      if (setting.up) marking.up = frame.direction(*setting.up);
      if (!setting.part) continue;
      REPNET_TRY(marking.place.part, part_named(parts, *setting.part, setting.where));
    }
    return {};
  }

  void add_state(SourceState state, std::string origin) {
    result_.report.states.push_back(
        {.name = state.state.name,
         .origin = std::move(origin),
         .derived = state.state.derived,
         .infrared = !state.infrared_levels.empty(),
         .source_levels = static_cast<std::uint32_t>(state.levels.size())});
    result_.vehicle.states.push_back(std::move(state));
  }

  Result<> build_states() {
    for (const Scene& scene : scenes_.scenes()) painter_.images().check_files(scene);
    std::vector<const View*> views;
    for (const StateLevels& state : states_) {
      for (const MappedView& level : state.visual) views.push_back(&level.view);
    }
    REPNET_CHECK(painter_.plan(views, type_, result_.vehicle));

    const auto flat = [&](const MappedView& level) {
      return flatten(level.view, level.parts, {settings_->signatures.zones, *level.view.scene},
                     painter_, result_.vehicle.description);
    };
    for (const auto& [look, visual, infrared] : states_) {
      SourceState state{look->state};
      for (const MappedView& level : visual) {
        auto [at_rest, additions] = flat(level);
        state.levels.push_back(std::move(at_rest));
        if (state.levels.size() == 1) state.additions = std::move(additions);
      }
      for (const MappedView& level : infrared) state.infrared_levels.push_back(flat(level).at_rest);
      if (!infrared.empty() && (rig_ || !result_.vehicle.description.switches.empty()))
        workspace_->note(
            "an infrared skin keeps its look at rest, whatever the switches and the posture");
      add_state(std::move(state), look->origin);
      if (look != &looks_.front() && look->state.when.empty()) {
        workspace_->note(fmt::format(
            "no appearance selects state '{}'; give it 'when' in vehicle.toml", look->state.name));
      }
    }
    result_.report.textures = static_cast<std::uint32_t>(result_.vehicle.images.size());
    return {};
  }

  Result<> add_features(const std::vector<FoundPart>& parts) {
    Description& description = result_.vehicle.description;
    std::vector<PartedView> levels;
    for (const MappedView& level : states_.front().visual)
      levels.push_back({&level.view, &level.parts});
    REPNET_TRY(description.lights, lights_.finish(levels, parts, scenes_.frame(), type_));
    REPNET_CHECK(
        add_stations(*settings_, levels, parts, scenes_.frame(), *workspace_, description));
    const Mesh& finest = result_.vehicle.states.front().levels.front();
    align_axles(parts, finest, description.parts);
    return add_scrolling(parts, finest, description.parts);
  }

  void derive_states() {
    const std::vector<SourceState>& states = result_.vehicle.states;
    std::optional<SourceState> burnt;
    for (const char* name : {"destroyed", "burning"}) {
      const auto is_given = [&](const StateLook& look) { return look.state.name == name; };
      if (std::ranges::any_of(looks_, is_given)) continue;
      if (type_.is_life_form()) {
        if (name == std::string_view{"destroyed"})
          add_state(fallen_state(states.front(), rig_), "fallen from intact");
        continue;
      }
      if (!burnt) burnt = charred(states.front(), result_.vehicle.images);
      burnt->state = State::named(name);
      burnt->state.derived = true;
      add_state(*burnt, "charred from intact");
    }
  }

  void check() {
    const View& with_additions = states_.front().visual.front().view;
    NodeSet at_rest = with_additions.nodes;
    for (std::size_t i = 0; i < at_rest.size(); ++i)
      at_rest[i] = at_rest[i] && !is_addition(with_additions.scene->nodes[i], type_);
    const View finest{*with_additions.scene, at_rest};
    count_triangles(finest, result_.vehicle.states.front().levels.front(), result_.report);
    const PackOptions& options = settings_->options;
    check_size(finest, scenes_.frame(), options.entity_types, *workspace_);
    if (!options.forward) check_heading(finest, scenes_.frame(), options.entity_types, *workspace_);
    for (const Scene& scene : scenes_.scenes()) {
      NodeSet shown(scene.nodes.size());
      const auto include = [&](const Selection& selection) {
        if (selection.scene != &scene) return;
        const NodeSet more = scene.reachable(selection.shown);
        for (std::size_t i = 0; i < shown.size(); ++i) shown[i] = shown[i] || more[i];
      };
      for (const StateLook& look : looks_) {
        include(look.visual);
        if (look.infrared) include(*look.infrared);
      }
      check_losses(scene, shown, moving_nodes(scene), *workspace_);
    }
  }

  [[nodiscard]] NodeSet moving_nodes(const Scene& scene) const {
    NodeSet moving(scene.nodes.size());
    const auto include = [&](const MappedView& level) {
      for (std::size_t i = 0; level.view.scene == &scene && i < moving.size(); ++i) {
        const std::optional<PartIndex> part = level.parts[i];
        if (!part) continue;
        const std::vector<Joint>& joints = result_.vehicle.description.parts[at(*part)].joints;
        const bool spins = !joints.empty() && joints.front().idle_rate != 0;
        if (spins || part != level.parts[scene.nodes[i].parent]) moving[i] = true;
      }
    };
    for (const StateLevels& state : states_) {
      std::ranges::for_each(state.visual, include);
      std::ranges::for_each(state.infrared, include);
    }
    return moving;
  }

  /// A pattern that matches nothing is a slip of the hand.
  Result<> check_patterns() {
    const auto check_one = [&](const std::string& pattern, std::string_view user) {
      Words names;
      for (const Scene& scene : scenes_.scenes()) {
        if (!scene.matching(pattern).empty()) return;
        for (const Node& node : scene.nodes) names.push_back(node.name);
      }
      workspace_->warn(loss::unused_setting, result_.model,
                       fmt::format("no node matches '{}', which {} names", pattern, user),
                       fmt::format("did you mean '{}'?", nearest(pattern, names)));
    };
    for (const std::string& pattern : settings_->options.exclude) check_one(pattern, "--exclude");
    for (const PartSetting& part : settings_->parts) {
      for (const std::string& pattern : part.nodes)
        check_one(pattern, "a [[part]] of vehicle.toml");
    }
    if (rig_ && !(settings_->parts.empty() && settings_->features.clips.empty())) {
      workspace_->warn(loss::unused_setting, result_.model,
                       "a model with postures is moved by its bones alone",
                       "remove each [[part]] and [[clip]] from vehicle.toml");
    }
    for (const SwitchSetting& setting : settings_->features.switches) {
      for (const std::string& pattern : setting.nodes.list) {
        const auto has_it = [&](const Scene& scene) { return !scene.matching(pattern).empty(); };
        if (std::ranges::none_of(scenes_.scenes(), has_it))
          return nodes_named(scenes_.scenes().front(), {pattern}, setting.nodes.where).error();
      }
    }
    return {};
  }

  const Settings* settings_;
  Workspace* workspace_;
  SceneCache scenes_;
  std::vector<StateLook> looks_;
  std::list<StateLevels> states_;
  Import result_;
  Painter painter_;
  LightFinder lights_;
  EntityType type_;  ///< Whose appearance fields it follows.
  std::optional<Rig> rig_;
};

Result<> judge_warnings(const PackOptions& options, PackReport& report) {
  std::erase_if(report.warnings, [&](const Warning& warning) {
    const bool accepted = std::ranges::count(options.accept, warning.kind) > 0;
    if (accepted) report.notes.push_back(fmt::format("{}: {}", warning.file, warning.cause));
    return accepted;
  });
  if (!options.strict || report.warnings.empty()) return {};
  Words messages;
  for (const Warning& warning : report.warnings) {
    messages.push_back(fmt::format("{} ({})", warning.cause, warning.remedy));
  }
  return Error{
      .code = Errc::refused,
      .cause = fmt::format("--strict allows no warning, but {}", fmt::join(messages, ", and ")),
      .remedy = "mend the cause, or pack without --strict"};
}

}  // namespace

Result<Import> import_vehicle(const fs::path& source, const fs::path& folder,
                              const PackOptions& options) {
  const bool is_toml = extension_of(source) == "toml";
  Settings settings;
  if (is_toml) {
    REPNET_TRY(settings, read_settings(source, options));
  }
  settings.options = overlay(options, settings.options);
  std::vector<fs::path> folders{folder};
  for (const fs::path& more : options.search) {
    if (std::error_code failure; !fs::is_directory(more, failure)) {
      return file_error(more, "search it", failure ? failure.value() : ENOTDIR);
    }
    folders.push_back(more);
  }
  for (const StateFile& state : settings.options.states)
    folders.push_back(state.file.parent_path());
  Workspace workspace{folders, options.assemble.limits};

  fs::path model = located(source);
  if (is_toml) {
    REPNET_CHECK(workspace.read(model));
    REPNET_TRY(model, find_setting_file(settings.model, workspace));
  }
  REPNET_TRY(Import imported, Importer(settings, workspace).run(model).in(source));
  PackReport& report = imported.report;
  report.name = imported.vehicle.description.name;
  report.entity_types = imported.vehicle.description.entity_types;
  REPNET_TRY(const TypeNames names, TypeNames::read(options.type_names));
  for (const EntityType& type : report.entity_types) {
    if (std::string doubt = names.doubt(type); !doubt.empty()) {
      workspace.warn(loss::unlisted_type, located(source), std::move(doubt),
                     "find its numbers with 'repnet types', or give --accept unlisted_type");
    }
  }
  workspace.fill(report);
  REPNET_CHECK(judge_warnings(settings.options, report).in(source));
  return imported;
}

}  // namespace repnet::convert
