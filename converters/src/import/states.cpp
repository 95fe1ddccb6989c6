#include "import/states.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"
#include "scene/flightgear/reader.hpp"
#include "scene/texture_slots.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

std::set<std::uint32_t> textures_in_use(const Scene& scene) {
  std::set<std::uint32_t> used;
  for (const Node& node : scene.nodes) {
    for (const Surface& surface : node.surfaces) {
      for_each_texture_slot(surface, [&](std::uint32_t slot) { used.insert(slot); });
    }
  }
  return used;
}

/// Empties the nodes that the patterns name, and forgets the textures that only they used.
void exclude(Scene& scene, const std::vector<std::string>& patterns) {
  std::set<std::uint32_t> orphans = textures_in_use(scene);
  for (const std::string& pattern : patterns) {
    for (const std::size_t root : scene.matching(pattern)) {
      if (scene.borrows_its_name(root)) continue;
      for (std::size_t i = root; i < scene.nodes[root].end; ++i) {
        Node& node = scene.nodes[i];
        node = {.name = node.name,
                .comment = node.comment,
                .parent = node.parent,
                .end = node.end,
                .shown = node.shown,
                .excluded = true};
      }
    }
  }
  for (const std::uint32_t texture : textures_in_use(scene)) orphans.erase(texture);
  for (const std::uint32_t texture : orphans) scene.textures[texture] = {};
}

std::string canonical_name(std::string_view name) {
  return std::string{state_for_word(to_lower(name)).value_or(name)};
}

/// Shows a node, and so its ancestors; under a switch, in place of the others.
void show(const Scene& scene, const std::vector<std::size_t>& nodes, NodeSet& shown) {
  for (const bool on : {false, true}) {
    for (std::size_t node : nodes) {
      for (; node != 0; node = scene.nodes[node].parent) {
        const std::size_t parent = scene.nodes[node].parent;
        if (on) shown[node] = true;
        if (on || scene.nodes[parent].kind == Node::Kind::group) continue;
        for (const std::size_t sibling : scene.children(parent)) shown[sibling] = false;
      }
    }
  }
}

class StateGatherer {
 public:
  StateGatherer(SceneCache& scenes, Workspace& workspace)
      : scenes_{&scenes}, workspace_{&workspace} {}

  Result<> start(const fs::path& model) {
    REPNET_TRY(const Scene* scene, scenes_->load(model));
    for (SwitchState& found : states_from_switches(*scene)) {
      if (found.origin.empty()) found.origin = workspace_->shown(model);
      looks.push_back({found.state, found.origin, {scene, found.shown}});
    }
    return {};
  }

  /// Infrared skins go last, because each needs its state.
  Result<> add_files(std::vector<StateFile> files) {
    const auto is_visual = [](const StateFile& file) {
      return file.state != "ir" && !file.state.ends_with("_ir");
    };
    std::ranges::stable_partition(files, is_visual);
    for (const StateFile& file : files) {
      if (is_visual(file)) {
        REPNET_CHECK(set_visual(canonical_name(file.state), file.file));
        continue;
      }
      const std::string state =
          file.state == "ir" ? "intact" : file.state.substr(0, file.state.size() - 3);
      REPNET_CHECK(set_infrared(canonical_name(state), file.file));
    }
    return {};
  }

  /// What one state alone shows is hidden in the rest.
  void reserve_nodes(const StateSetting& setting) {
    const Scene& scene = *looks.front().visual.scene;
    if (setting.file || canonical_name(setting.name) == "intact") return;
    for (const std::string& pattern : setting.show) {
      for (const std::size_t node : scene.matching(pattern)) {
        if (scene.nodes[scene.nodes[node].parent].kind != Node::Kind::group) continue;
        for (StateLook& look : looks) {
          if (look.visual.scene == &scene) look.visual.shown[node] = false;
        }
      }
    }
  }

  Result<> apply(const StateSetting& setting) {
    const std::string name = canonical_name(setting.name);
    if (setting.file) {
      REPNET_TRY(const fs::path file, find_setting_file(*setting.file, *workspace_));
      REPNET_CHECK(set_visual(name, file));
    }
    const bool chooses_nodes = !setting.show.empty() || !setting.hide.empty();
    if (setting.skip ? name == "intact" : find(name) == nullptr && !chooses_nodes) {
      return Error{.file = setting.where,
                   .cause = fmt::format("state '{}' has no look", name),
                   .remedy = "give it a file, or nodes to show or hide, and do not skip it"};
    }
    StateLook& look = find_or_add(name);
    const Scene& scene = *look.visual.scene;
    REPNET_TRY(const auto shown, nodes_named(scene, setting.show, setting.where));
    REPNET_TRY(const auto hidden, nodes_named(scene, setting.hide, setting.where));
    show(scene, shown, look.visual.shown);
    for (const std::size_t node : hidden) look.visual.shown[node] = false;
    if (chooses_nodes) look.origin = "vehicle.toml";
    look.skipped = setting.skip;
    if (setting.when && look.state.when.empty()) look.state.priority = 1;
    look.state.when = setting.when.value_or(look.state.when);
    look.state.priority = setting.priority.value_or(look.state.priority);
    if (!setting.infrared) return {};
    REPNET_TRY(const fs::path file, find_setting_file(*setting.infrared, *workspace_));
    return set_infrared(name, file);
  }

  std::vector<StateLook> looks;

 private:
  StateLook* find(const std::string& name) {
    const auto found =
        std::ranges::find(looks, name, [](const StateLook& look) { return look.state.name; });
    return found == looks.end() ? nullptr : &*found;
  }

  StateLook& find_or_add(const std::string& name) {
    if (StateLook* look = find(name)) return *look;
    return looks.emplace_back(
        StateLook{.state = State::named(name), .visual = looks.front().visual});
  }

  /// A state's own file may have the vendor's whole switch in it.
  Result<Selection> select(const std::string& name, const fs::path& file) {
    REPNET_TRY(const Scene* scene, scenes_->load(file));
    const std::vector<SwitchState> states = states_from_switches(*scene);
    const auto found =
        std::ranges::find(states, name, [](const SwitchState& s) { return s.state.name; });
    return Selection{scene, (found == states.end() ? states.front() : *found).shown};
  }

  Result<> set_visual(const std::string& name, const fs::path& file) {
    StateLook& look = find_or_add(name);
    REPNET_TRY(look.visual, select(name, file));
    look.origin = workspace_->shown(file);
    look.skipped = false;
    return {};
  }

  Result<> set_infrared(const std::string& name, const fs::path& file) {
    StateLook* const look = find(name);
    if (look == nullptr) {
      workspace_->warn(
          loss::unused_setting, file,
          fmt::format("it is the infrared skin of a state '{}', but there is none", name),
          fmt::format("give --state {}=FILE, or --no-siblings", name));
      return {};
    }
    REPNET_TRY(look->infrared, select(name, file));
    // The skin's file may hold the other states' skins too.
    const Scene* scene = look->infrared->scene;
    for (const SwitchState& state : states_from_switches(*scene)) {
      StateLook* const other = find(state.state.name);
      if (name == "intact" && other && !other->infrared) other->infrared = {scene, state.shown};
    }
    return {};
  }

  SceneCache* scenes_;
  Workspace* workspace_;
};

/// The model's siblings, less those that the user gives another file for or skips.
std::vector<StateFile> wanted_siblings(const fs::path& model, const Settings& settings,
                                       Workspace& workspace) {
  if (settings.options.no_siblings) return {};
  std::set<std::string> overridden;
  for (const StateFile& file : settings.options.states)
    overridden.insert(canonical_name(file.state));
  for (const StateSetting& state : settings.states) {
    const std::string name = canonical_name(state.name);
    if (state.file || state.skip) overridden.insert(name);
    if (state.infrared || state.skip) overridden.insert(name == "intact" ? "ir" : name + "_ir");
  }
  std::vector<StateFile> siblings = state_siblings(model);
  std::erase_if(siblings, [&](const StateFile& sibling) {
    if (overridden.contains(sibling.state)) return true;
    const Result<> permitted = workspace.permit(sibling.file);
    if (!permitted) {
      workspace.warn(loss::missing_file, model, permitted.error().cause, permitted.error().remedy);
    }
    return !permitted;
  });
  return siblings;
}

}  // namespace

Result<const Scene*> SceneCache::load(const fs::path& file) {
  const auto known = std::ranges::find(scenes_, file, &Scene::file);
  if (known != scenes_.end()) return &*known;
  REPNET_TRY(Scene scene, read_scene(file, *workspace_));
  if (!scenes_.empty()) flightgear::share_offsets(scenes_.front(), scene, *workspace_);
  exclude(scene, options_.exclude);
  PackOptions options = options_;
  if (!scenes_.empty() && extension_of(file) == extension_of(scenes_.front().file) &&
      scene.up == scenes_.front().up) {
    options.up = frame_.up;  // A wreck's shape says nothing about its axes.
    options.forward = frame_.forward;
  }
  REPNET_TRY(Frame frame, choose_frame(scene, options, *workspace_));
  frame.datum = scenes_.empty() ? choose_datum(scene, frame, origin_, *workspace_) : frame_.datum;
  if (scenes_.empty()) {
    frame_ = frame;
    frame_.offsets = scene.offsets;
  }
  place_in_model_axes(scene, frame);
  REPNET_CHECK(prepare_(scene));
  return &scenes_.emplace_back(std::move(scene));
}

Result<fs::path> find_setting_file(const FileSetting& file, Workspace& workspace) {
  return workspace.find(file.name, file.folder).in(file.where);
}

Result<std::vector<StateLook>> gather_states(const fs::path& model, const Settings& settings,
                                             SceneCache& scenes, Workspace& workspace) {
  StateGatherer gatherer{scenes, workspace};
  REPNET_CHECK(gatherer.start(model));
  // A sibling skin may belong to a state that only a later source gives.
  std::vector<StateFile> early = wanted_siblings(model, settings, workspace);
  std::vector<StateFile> late = settings.options.states;
  const auto is_skin = [](const StateFile& file) { return file.state.ends_with("ir"); };
  std::ranges::copy_if(early, std::back_inserter(late), is_skin);
  std::erase_if(early, is_skin);
  REPNET_CHECK(gatherer.add_files(early));
  for (const StateSetting& setting : settings.states) gatherer.reserve_nodes(setting);
  for (const StateSetting& setting : settings.states) REPNET_CHECK(gatherer.apply(setting));
  REPNET_CHECK(gatherer.add_files(late));
  // The order must not depend on which source gave each state.
  std::stable_sort(
      gatherer.looks.begin() + 1, gatherer.looks.end(),
      [](const StateLook& a, const StateLook& b) { return a.state.priority < b.state.priority; });
  return std::move(gatherer.looks);
}

Result<std::vector<std::size_t>> nodes_named(const Scene& scene, const Words& patterns,
                                             const std::string& where) {
  std::vector<std::size_t> nodes;
  for (const std::string& pattern : patterns) {
    const std::vector<std::size_t> found = scene.matching(pattern);
    nodes.insert(nodes.end(), found.begin(), found.end());
    if (!found.empty()) continue;
    Words names;
    for (const Node& node : scene.nodes) names.push_back(node.name);
    return Error{.code = Errc::not_found,
                 .file = where,
                 .cause = fmt::format("no node matches '{}'", pattern),
                 .remedy = fmt::format("did you mean '{}'?", nearest(pattern, names))};
  }
  return nodes;
}

}  // namespace repnet::convert
