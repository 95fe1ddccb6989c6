#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "repnet/convert/assemble.hpp"

namespace repnet::convert {

/// A direction in a source file's own coordinates.
enum class Axis : std::uint8_t { x, y, z, minus_x, minus_y, minus_z };

/// Reads "z", "+Z" or "-y".
Result<Axis> parse_axis(std::string_view text);

[[nodiscard]] std::string_view to_string(Axis axis) noexcept;

/// Metres in one unit, from a name ("m", "cm", "ft", "inches") or from that number itself.
Result<double> parse_units(std::string_view text);

/// A model file that shows one state of a vehicle.
struct StateFile {
  std::string state;
  std::filesystem::path file;
};

/// Checks that `text` is a kind of Warning. The error lists them.
Result<std::string> parse_warning_kind(std::string_view text);

/// What is set here overrides vehicle.toml, which overrides what the model says.
struct PackOptions {
  std::string name;
  std::vector<EntityType> entity_types;
  std::vector<StateFile> states;
  std::optional<double> metres_per_unit;
  std::optional<Axis> up;
  std::optional<Axis> forward;
  std::vector<std::string> exclude;  ///< Patterns of node names, with * and ?, in any case.
  /// Folders besides the source's own in which files are looked for, and may be read.
  std::vector<std::filesystem::path> search;
  std::vector<std::string> accept;  ///< Kinds of Warning that are only noted.
  bool no_siblings = false;         ///< Takes no states from the files beside the model.
  bool strict = false;              ///< A warning is an error.
  AssembleOptions assemble;         ///< Its limits bound the import too.
  /// The program that does the work. Empty means repnet-convert, beside the running program.
  std::filesystem::path worker;
  bool keep_levels = false;  ///< The modeller's coarser levels stay, however poor they are.
  std::filesystem::path
      type_names;  ///< The SISO-REF-010 XML, if types are to be checked against it.
};

/// Something that was lost, or that is probably wrong.
struct Warning {
  std::string kind;  ///< For programs: "missing_texture", "dropped_node", "implausible_size", ...
  std::string file;  ///< Relative to the source's folder.
  std::string cause;
  std::string remedy;  ///< Names the option that mends it.

  /// "file: cause; remedy", on one line and safe to print.
  [[nodiscard]] std::string message() const;
  bool operator==(const Warning&) const = default;
};

/// What a source kept and lost. Its text comes from the source, so print it with printable().
struct PackReport {
  struct StateSummary {
    std::string name;
    std::string origin;  ///< The file or the switch that it came from.
    bool derived = false;
    bool infrared = false;
    std::uint64_t triangles = 0;      ///< At level 0.
    std::uint32_t source_levels = 0;  ///< The modeller's own.
    std::uint32_t levels = 0;         ///< As packed.
  };
  struct PartSummary {
    std::string name;
    std::uint32_t dis_class = 0;
    std::string
        origin;  ///< "comment", "name", "DOF", "flip-book", "side XML", "clip" or "vehicle.toml".
  };

  std::string name;
  std::vector<EntityType> entity_types;
  Checksum checksum;
  std::uint64_t bytes = 0;  ///< The description and all blobs.
  glm::vec3 extent_m{0};    ///< Length, width and height.
  std::vector<StateSummary> states;
  std::vector<PartSummary> parts;
  std::uint32_t textures = 0;

  // Of the first state's level 0. The source's count includes the three that follow it.
  std::uint64_t source_triangles = 0;
  std::uint64_t degenerate_triangles = 0;
  std::uint64_t repeated_triangles = 0;
  std::uint64_t non_finite_triangles = 0;

  std::vector<std::string> notes;  ///< Choices made and harmless omissions; never an error.
  std::vector<Warning> warnings;
  /// Absolute and sorted. An archive stands for the files inside it.
  std::vector<std::filesystem::path> files_read;
  bool lacked_a_file = false;  ///< Also if the warning about it was accepted.
};

/// Packs a model file, a FlightGear XML file, a vehicle.toml, or an archive that holds one, into
/// the .rep file `output`. After an error there is no new file. The importers run in a child
/// process, under the limits importer_bytes and importer_seconds. Safe to call from several threads
/// at once.
Result<PackReport> pack(const std::filesystem::path& source, const std::filesystem::path& output,
                        const PackOptions& options = {});

/// The text of a commented vehicle.toml that says what pack() finds in `model`. Its paths are
/// relative to `folder`, where it is to be saved.
Result<std::string> draft_vehicle_toml(const std::filesystem::path& model,
                                       const std::filesystem::path& folder,
                                       const PackOptions& options = {});

/// The worker's main() calls this first. If the arguments are those that pack() starts a worker
/// with, it does that work and returns the exit status.
[[nodiscard]] std::optional<int> serve_as_worker(int argc, char** argv);

/// Whether the file's name ends as that of a model that pack() reads.
[[nodiscard]] bool is_model(const std::filesystem::path& file);

/// The files beside `model` that pack() takes as its other states: tank_destroyed.flt for tank.flt
/// or tank_good.flt. An infrared skin has the state "ir", or "damaged_ir" and so on.
[[nodiscard]] std::vector<StateFile> state_siblings(const std::filesystem::path& model);

/// One source for each vehicle under `folder`, sorted: every vehicle.toml (or NAME.vehicle.toml),
/// and every model that is not named by one, a state sibling of another, or an external reference
/// of an OpenFlight file. A FlightGear vehicle is one source, whatever its sub-models and liveries.
/// Hidden files and links to folders are passed over.
Result<std::vector<std::filesystem::path>> find_sources(const std::filesystem::path& folder);

}  // namespace repnet::convert
