#include <fmt/format.h>

#include "repnet/ig/feed.hpp"
#include "repnet/try.hpp"

namespace repnet::ig {
namespace {

std::string name_source(const ClientOptions& options, const NetworkOptions& network) {
  if (options.replay) return "Replay of " + options.replay->file.filename().string();
  return fmt::format("Exercise {} on {}", network.exercise, to_string(*network.dis));
}

class ExerciseFeed : public Feed {
 public:
  ExerciseFeed(Client client, const ClientOptions& options, Warn warn)
      : client_{std::move(client)},
        warn_{std::move(warn)},
        source_{name_source(options, client_.network())},
        speed_{options.replay ? options.replay->speed : 1} {}

  Situation poll(const std::optional<Viewpoint>& viewpoint, Time /*now*/) override {
    if (viewpoint) client_.set_viewpoints({&*viewpoint, 1});
    const std::span<const Event> events = client_.poll();
    for (const Event& event : events) note(event);
    return {.entities = client_.entities(),
            .fetches = client_.status().fetches,
            .heading = source_ + (is_over_ ? " (ended)" : ""),
            .speed = is_over_ ? 0 : speed_,  // With no more updates, all would drift off.
            .is_over = is_over_,
            .events = events};
  }

 private:
  void note(const Event& event) {
    if (const auto* warning = event.as<Warning>()) warn_(warning->error);
    if (const auto* unavailable = event.as<Unavailable>()) warn_(unavailable->reason);
    if (const auto* ended = event.as<ReplayEnded>()) {
      is_over_ = true;
      if (ended->error) warn_(*ended->error);
    }
  }

  Client client_;
  Warn warn_;
  std::string source_;
  double speed_;
  bool is_over_ = false;
};

}  // namespace

Result<std::unique_ptr<Feed>> open_exercise(const ClientOptions& options, Warn warn) {
  ClientOptions plain = options;
  plain.texture_form = {.mipmaps = false};  // OpenSceneGraph takes RGBA, and has the GPU make them.
  REPNET_TRY(Client client, Client::open(plain));
  return std::make_unique<ExerciseFeed>(std::move(client), options, std::move(warn));
}

}  // namespace repnet::ig
