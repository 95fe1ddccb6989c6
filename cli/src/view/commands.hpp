#pragma once

#include "common/command.hpp"
#include "repnet/ig/thermal.hpp"

namespace repnet::cli {

[[nodiscard]] Command render_command();
[[nodiscard]] Command listen_command();
[[nodiscard]] Command view_command();

/// Adds --ambient, --sun, --extinction and --black-hot.
void add_thermal_options(Command& command, ig::Thermal& thermal);

struct PictureSize {
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  /// "1280x800"
  static Result<PictureSize> parse(std::string_view text);
};

}  // namespace repnet::cli
