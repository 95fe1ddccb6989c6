#pragma once

#include "repnet/host/model_files.hpp"
#include "repnet/host/simulation.hpp"

namespace repnet::host {

struct HostOptions {
  PublisherOptions publisher;
  Scenario scenario;
  std::vector<std::filesystem::path> files;  ///< Each adds a vehicle that stands by the origin.
  Log log = discard_log;
};

/// A simulation host on repnet's public API alone, for vendors to copy: it plays a scenario, and
/// hands each vehicle's state to a Publisher.
class Host {
 public:
  static Result<Host> open(HostOptions options);

  /// Advances the simulation to `now`, and sends what is due. Call it many times a second.
  Result<> step(Time now);

  [[nodiscard]] const Scenario& state() const noexcept { return simulation_.state(); }
  [[nodiscard]] const Publisher& publisher() const noexcept { return publisher_; }

 private:
  Host(HostOptions options, ModelFiles models, Publisher publisher);

  [[nodiscard]] dis::EntityId id_of(std::size_t vehicle) const;
  Result<EntityReport> report_of(std::size_t index) const;
  [[nodiscard]] dis::Shot shot_of(const Round& round, const glm::dvec3& place) const;
  /// False if every vehicle is frozen.
  bool follow_orders();
  void warm(double seconds, std::span<const Round> fired);
  void send(const Simulation::Shots& shots);

  Limits limits_;
  Log log_;
  ModelFiles models_;
  Publisher publisher_;
  Simulation simulation_;
  std::optional<Time> last_step_;
  Time next_file_check_ = long_ago;
};

}  // namespace repnet::host
