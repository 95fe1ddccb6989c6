#include "common/log.hpp"

#include <spdlog/cfg/env.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <array>

#include "repnet/index.hpp"

namespace repnet::cli {

Log console_log() {
  static const std::shared_ptr<spdlog::logger> logger = [] {
    spdlog::cfg::load_env_levels();
    auto made = spdlog::stderr_color_mt("repnet");
    made->set_pattern("%Y-%m-%d %H:%M:%S.%e %^%l%$: %v");
    return made;
  }();
  return [](Severity severity, std::string_view line) {
    constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn};
    logger->log(levels[at(severity)], spdlog::string_view_t{line.data(), line.size()});
  };
}

}  // namespace repnet::cli
