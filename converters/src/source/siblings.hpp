#pragma once

#include <span>

#include "repnet/convert/pack.hpp"

namespace repnet::convert {

/// A model's name, taken apart: "t72_desert_damaged_ir" is the infrared skin of the damaged state
/// of t72, in its desert paint.
struct ModelName {
  explicit ModelName(const std::filesystem::path& model);

  std::filesystem::path file;
  std::string vehicle;    ///< "t72_desert"
  std::string key;        ///< The vehicle, folded.
  std::string unpainted;  ///< The key without the words for its paint: "t72".
  std::string state = "intact";
  bool infrared = false;
};

/// Whether the name is that of a file or folder that a system keeps for itself.
[[nodiscard]] bool is_hidden(const std::filesystem::path& path);

[[nodiscard]] std::vector<ModelName> models_in(const std::filesystem::path& folder);

/// As state_siblings(), with the folder's models at hand.
[[nodiscard]] std::vector<StateFile> siblings_among(const ModelName& model,
                                                    std::span<const ModelName> others);

}  // namespace repnet::convert
