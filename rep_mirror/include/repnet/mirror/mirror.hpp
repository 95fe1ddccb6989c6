#pragma once

#include <filesystem>
#include <memory>

#include "repnet/mirror/source.hpp"
#include "repnet/mirror/table.hpp"
#include "repnet/scene/export.hpp"
#include "repnet/signing.hpp"

namespace repnet::mirror {

struct MirrorOptions {
  std::filesystem::path folder;
  std::string format;  ///< "glb", "osgb" or "flt".
  scene::FltGeometry geometry = scene::FltGeometry::meshes;
  std::vector<Table> tables{Table::csv()};
  Trust trust;
  Limits limits;
  /// Called after each change, while the folder stands still. If it fails, or the process dies
  /// first, the next run calls it again.
  std::function<Result<>()> on_change;
  bool prune = false;  ///< Remove the models that no row names any longer.
  Log log = discard_log;
  StopCheck is_over = [] { return false; };
};

/// Keeps a folder of exported models, and tables of them by entity type, up to date.
///
/// Every file appears whole. A model's images come before the model, and the model before its row,
/// so a reader may look at any moment and the process may die at any moment. A model's file is
/// named by its checksum, and is never replaced. A table is replaced only while it is as a mirror
/// wrote it.
class Mirror {
 public:
  /// Fails if another mirror has the folder, or if somebody else's file has a table's name.
  static Result<Mirror> open(MirrorOptions options);
  Mirror(Mirror&&) noexcept;
  Mirror& operator=(Mirror&&) = delete;
  ~Mirror();

  /// A place within the folder for a client's cache.
  [[nodiscard]] std::filesystem::path cache_folder() const;

  /// Gives each type the best of its candidates that can be written, or else the model that it has.
  /// What goes wrong is logged, and does not stop the rest.
  void update(Source& source, Time now);

  /// Fails if the latest update left something undone that it should have done.
  Result<> outcome() const;

 private:
  class State;
  explicit Mirror(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

/// Runs a command line of the user's with /bin/sh, and stops it after `patience`. It is given the
/// folder as $REPNET_MIRROR, and nothing from any model.
Result<> run_command(const std::string& command, const std::filesystem::path& folder,
                     Duration patience);

}  // namespace repnet::mirror
