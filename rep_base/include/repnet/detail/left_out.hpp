#pragma once

#include "repnet/error.hpp"

namespace repnet {

/// The error of a feature that this build lacks. `action` completes "cannot ...".
[[nodiscard]] inline Error left_out(const std::string& action, const std::string& library,
                                    const std::string& cmake_option) {
  return {.code = Errc::unsupported,
          .cause = "this build of repnet cannot " + action,
          .remedy = "install " + library + ", and build repnet with -D" + cmake_option + "=ON"};
}

}  // namespace repnet
