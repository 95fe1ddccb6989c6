#pragma once

#include <vector>

#include "repnet/host/scenario.hpp"

namespace repnet::host {

/// How fast a vehicle's state was changing during the last step.
struct Rates {
  glm::dvec3 velocity{0};  ///< m/s east, north and up.
  double heading_deg_per_s = 0;
  double turret_deg_per_s = 0;
};

/// A round in flight. Vehicles are named by their positions in the scenario.
struct Round {
  std::size_t shooter = 0;
  std::optional<std::size_t> target;
  std::uint16_t number = 0;
  EntityType munition;
  glm::dvec3 from{0};
  glm::dvec3 to{0};
  double lands_at_s = 0;
};

/// Plays a scenario. It knows nothing of DIS or of repnet.
class Simulation {
 public:
  static constexpr double round_speed = 900;  ///< m/s

  struct Shots {
    std::vector<Round> fired;
    std::vector<Round> landed;
  };

  explicit Simulation(Scenario scenario);

  Shots step(double seconds);
  /// A frozen vehicle stands as it is, and its cues wait.
  void set_frozen(std::size_t vehicle, bool is_frozen) { is_frozen_[vehicle] = is_frozen; }
  [[nodiscard]] bool is_frozen(std::size_t vehicle) const { return is_frozen_[vehicle]; }

  [[nodiscard]] const Scenario& state() const noexcept { return state_; }
  [[nodiscard]] const Rates& rates(std::size_t vehicle) const { return rates_[vehicle]; }
  /// For the host to keep up: how a vehicle warms is told by its representation.
  [[nodiscard]] auto& heat(std::size_t vehicle) { return state_.vehicles[vehicle].heat; }

 private:
  [[nodiscard]] std::optional<std::size_t> target_of(const Vehicle& vehicle) const;
  void follow_cues(std::size_t index, std::vector<Round>& fired);
  Round fire(std::size_t shooter);

  Scenario state_;
  std::map<std::string, std::size_t> by_marking_;
  std::vector<Rates> rates_;
  std::vector<bool> is_frozen_ = std::vector<bool>(state_.vehicles.size());
  std::vector<Round> in_flight_;
  std::uint16_t rounds_fired_ = 0;
};

}  // namespace repnet::host
