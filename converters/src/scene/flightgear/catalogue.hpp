#pragma once

#include <map>
#include <span>

#include "source/workspace.hpp"

namespace repnet::convert::flightgear {

[[nodiscard]] inline bool is_xml(const std::filesystem::path& file) {
  return extension_of(file) == "xml";
}

[[nodiscard]] inline bool is_ac3d(const std::filesystem::path& file) {
  return extension_of(file) == "ac" || extension_of(file) == "ac3d";
}

/// The files that one XML file names.
struct Outline {
  std::optional<Error> failure;
  /// It names a model or a sub-model. If it cannot be read, it looks as though it does.
  bool is_model = false;
  std::string model_name;  ///< The last step of its <path>.
  std::optional<std::filesystem::path> model;
  std::vector<std::filesystem::path> sub_models;  ///< Those that were found.
  std::vector<std::filesystem::path> included;
};

/// Tells how FlightGear's files use each other, without reading any geometry. Paths are located().
class Catalogue {
 public:
  explicit Catalogue(const Workspace& workspace) : workspace_{&workspace} {}

  const Outline& outline(const std::filesystem::path& xml);

  /// The models and sub-models under `xml` at any depth, each once, its own model first.
  std::vector<std::filesystem::path> pieces(const std::filesystem::path& xml);

  /// The XML files beside an AC3D model that describe it, the likeliest first.
  std::vector<std::filesystem::path> side_files(const std::filesystem::path& model);

  /// An XML file beside `piece` that has it, at any depth, among its sub-models.
  std::optional<std::filesystem::path> whole_of(const std::filesystem::path& piece);

 private:
  const Workspace* workspace_;
  std::map<std::filesystem::path, Outline> outlines_;
};

/// Orders the XML files that draw one model: its namesake, then a "default", then by name, and
/// wrecks last.
void sort_by_preference(std::span<std::filesystem::path> files, const std::filesystem::path& model);

}  // namespace repnet::convert::flightgear
