#pragma once

#include "boundary.hpp"
#include "repnet/client.hpp"
#include "repnet/live_effects.hpp"
#include "repnet/soundscape.hpp"

/// What a repnet_client pointer owns.
struct repnet_client {  // NOLINT(readability-identifier-naming): C names it.
 public:
  repnet_client(repnet::Client opened, const repnet::ClientOptions& options)
      : client{std::move(opened)},
        senses{options.senses},
        replay_speed_{options.replay ? options.replay->speed : 1} {}

  void poll();
  void set_time(std::optional<repnet::Time> time) { time_ = time; }
  /// The moment that poses are for.
  [[nodiscard]] repnet::Time now() const { return time_ ? *time_ : repnet::Clock::now(); }
  repnet::Result<const repnet::Entity*> find(repnet_id id) const;

  /// The entities, shots and effects of this frame. They are worked out at the first call after
  /// each poll, so a program that wants none pays for none.
  const repnet::Soundscape::Scene& scene();
  /// Counts the scenes that have been worked out.
  [[nodiscard]] std::uint64_t scene_number() const noexcept { return scene_number_; }

  repnet::Client client;
  repnet::Senses senses;
  std::span<const repnet::Event> events;
  std::string message;
  std::vector<glm::mat4> transforms;  ///< Scratch, as is `lights`.
  std::vector<repnet::LitLight> lights;

 private:
  double replay_speed_;
  std::optional<repnet::Time> time_;
  std::vector<repnet::Event> waiting_shots_;  ///< That no scene has had yet.
  std::vector<repnet::Event> scene_shots_;
  repnet::LiveEffects effects_;
  std::optional<repnet::Soundscape::Scene> scene_;
  std::uint64_t scene_number_ = 0;
};
