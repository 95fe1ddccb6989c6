#include "client_handle.hpp"

#include "values.hpp"

using namespace repnet;

void repnet_client::poll() {
  scene_.reset();
  events = {};
  events = client.poll();

  // A shot waits through a few polls that had no scene, but is not shown long after.
  const Time oldest = Clock::now() - std::chrono::seconds{1};
  const auto recent =
      std::ranges::find_if(waiting_shots_, [&](const Event& shot) { return shot.time >= oldest; });
  waiting_shots_.erase(waiting_shots_.begin(), recent);
  for (const Event& event : events) {
    const bool is_shot = event.as<dis::Fire>() != nullptr || event.as<dis::Detonation>() != nullptr;
    if (is_shot && waiting_shots_.size() < LiveEffects::max_count) waiting_shots_.push_back(event);
  }
}

Result<const Entity*> repnet_client::find(repnet_id id) const {
  if (const Entity* entity = client.find(c::from_c(id))) return entity;
  return Error{Errc::not_found, to_string(c::from_c(id)), "there is no such entity",
               "forget an entity at its REPNET_EVENT_REMOVED"};
}

const Soundscape::Scene& repnet_client::scene() {
  if (scene_) return *scene_;
  scene_shots_.swap(waiting_shots_);
  waiting_shots_.clear();
  ++scene_number_;
  scene_ =
      Soundscape::Scene{client.entities(), scene_shots_,
                        effects_.update(client.entities(), scene_shots_, now(), replay_speed_)};
  return *scene_;
}
