#pragma once

#include "common/command.hpp"

namespace repnet::cli {

[[nodiscard]] Command render_command();
[[nodiscard]] Command view_command();

struct PictureSize {
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  /// "1280x800"
  static Result<PictureSize> parse(std::string_view text);
};

}  // namespace repnet::cli
