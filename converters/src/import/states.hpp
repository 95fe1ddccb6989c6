#pragma once

#include <list>

#include <functional>
#include "import/frame.hpp"
#include "import/settings.hpp"
#include "import/switches.hpp"

namespace repnet::convert {

/// The model files of one vehicle, each read once, pruned and placed in model axes.
class SceneCache {
 public:
  /// @param origin In the first file's axes and units, if the user gives one.
  /// @param prepare Gets each scene once it is placed, and may change it.
  SceneCache(const PackOptions& options, const std::optional<glm::dvec3>& origin,
             Workspace& workspace, std::function<Result<>(Scene&)> prepare)
      : options_{options}, origin_{origin}, workspace_{&workspace}, prepare_{std::move(prepare)} {}

  Result<const Scene*> load(const std::filesystem::path& file);

  [[nodiscard]] const std::list<Scene>& scenes() const { return scenes_; }
  /// That of the first file. Others of its format get the same.
  [[nodiscard]] const Frame& frame() const { return frame_; }

 private:
  PackOptions options_;
  std::optional<glm::dvec3> origin_;
  Workspace* workspace_;
  std::function<Result<>(Scene&)> prepare_;
  std::list<Scene> scenes_;
  Frame frame_;
};

/// A choice of nodes in one of the files.
struct Selection {
  const Scene* scene = nullptr;
  NodeSet shown;  ///< Each node's own flag.
};

struct StateLook {
  State state;
  std::string origin;
  Selection visual;
  std::optional<Selection> infrared;
  bool skipped = false;  ///< The user does not want it, so its nodes are not lost.
};

/// A vehicle's states, "intact" first: from the model's switches, then its sibling files, then
/// vehicle.toml, then the options, each overriding those before.
Result<std::vector<StateLook>> gather_states(const std::filesystem::path& model,
                                             const Settings& settings, SceneCache& scenes,
                                             Workspace& workspace);

/// The nodes that the patterns name. One that names none is an error, which `where` is blamed for.
Result<std::vector<std::size_t>> nodes_named(const Scene& scene,
                                             const std::vector<std::string>& patterns,
                                             const std::string& where);

/// The file that a key of vehicle.toml names.
Result<std::filesystem::path> find_setting_file(const FileSetting& file, Workspace& workspace);

}  // namespace repnet::convert
