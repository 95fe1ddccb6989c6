#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "publisher/freeze_state.hpp"
#include "repnet/lan/responder.hpp"
#include "repnet/lan/type_match.hpp"
#include "repnet/publisher.hpp"

namespace repnet::publisher {

/// All of a Publisher that runs on the network thread: it serves representations.
class HostNode : public lan::Node, private lan::BlobSource {
 public:
  /// `simulation` is our site and application.
  HostNode(lan::Environment& environment, const lan::NodeSettings& settings,
           std::uint64_t bits_per_second, const dis::EntityId& simulation, Log log = discard_log);

  void publish(const StreamedRepresentation& representation);
  void publish(const Representation& whole) { publish(StreamedRepresentation::of(whole)); }
  void withdraw(Checksum checksum);
  /// Answers for the simulation that this entity is in, as well as for our own.
  void claim(const dis::EntityId& entity);
  /// While we announce an entity, anyone else who does is warned of.
  void set_announced(const dis::EntityId& entity, bool is_announced);

  /// Unlike the rest, it may be used from any thread.
  [[nodiscard]] FreezeState& orders() noexcept { return orders_; }

  void on_fault(const Error& error, Time /*now*/) override {
    log_(Severity::warning, error.message());
  }
  /// Those who gave up on our models meanwhile ask again.
  void on_reconnected(Time /*now*/) override { send(lan::Probe{}); }
  Time advance(Time now) override { return responder_.advance(now); }
  [[nodiscard]] bool knows_of_servers(Time now) const { return responder_.knows_of_servers(now); }

 private:
  struct Published : StreamedRepresentation {
    lan::BlobSet unreadable;  ///< Its file has changed under us.
  };

  void on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) override;
  void on_message(const lan::Message& message, Time now) override {
    responder_.on_message(message, now);
  }
  void on_request(const lan::Request& request, const Endpoint& source, Time now) override {
    responder_.on_request(request, source, now);
  }
  void on_checked(const Root& root, const Result<>& drawable, Time now);
  void obey(const dis::Addressing& order, Control control, Time now);

  void find(Checksum checksum, Time now, Found found) override;
  std::optional<lan::TypeMatch> match(const EntityType& type) override {
    return types_.match(type);
  }
  Reader reader(const Root& root, BlobIndex index) override;
  void on_unreadable(const Root& root, BlobIndex index, const Error& error, Time now) override;
  [[nodiscard]] bool owns(const lan::Request& request, Time now) const override;

  dis::EntityId simulation_;
  std::set<dis::EntityId> claimed_;
  std::unordered_map<dis::EntityId, bool> announced_;  ///< And whether it has had its warning.
  lan::RateLimit clash_warnings_{1, std::chrono::seconds{16}};
  Log log_;
  FreezeState orders_;
  std::map<Checksum, Published> published_;
  lan::TypeIndex types_;
  std::size_t checks_under_way_ = 0;
  lan::Responder responder_;
};

}  // namespace repnet::publisher
