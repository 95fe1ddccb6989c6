#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "repnet/ig/band.hpp"
#include "repnet/ig/feed.hpp"
#include "repnet/ig/thermal.hpp"
#include "repnet/sound/mixer.hpp"

namespace repnet::ig {

struct ViewerOptions {
  std::uint32_t width = 1280;
  std::uint32_t height = 800;
  Band band = Band::visual;
  std::string follow;                ///< An entity's marking or ID. Empty for the overview.
  std::optional<Duration> duration;  ///< How long to watch.
  Thermal thermal;
  sound::Mixer* mixer = nullptr;  ///< If set, it plays what a window shows.

  std::function<bool()> should_stop = [] { return false; };
  std::function<void(const std::filesystem::path&)> on_saved = [](const auto&) {};
  Warn warn = [](const Error&) {};
  bool night = false;
};

/// Draws the feed in a window, until that is closed or the time is up.
Result<> show_window(Feed& feed, const ViewerOptions& options);

/// Watches with no display, until the time is up or the feed is over. Then it saves an overview
/// and a close-up of each of up to 12 vehicles, or of the followed one. Fails if there is none.
Result<> save_pictures(Feed& feed, const std::filesystem::path& folder,
                       const ViewerOptions& options);

}  // namespace repnet::ig
