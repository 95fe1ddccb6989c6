#pragma once

#include <map>

#include "catalogue.hpp"
#include "repnet/lan/collector.hpp"
#include "repnet/lan/responder.hpp"
#include "repnet/server.hpp"

namespace repnet::server {

/// A server's presence on the LAN: it collects what is announced or asked for, and answers from
/// whatever it has, whole or not.
class ServerNode final : public lan::Node, private lan::Library, private lan::Collector::Listener {
 public:
  ServerNode(lan::Environment& environment, const lan::NodeSettings& settings,
             const ServerOptions& options, Store store, Catalogue catalogue);

  Time advance(Time now) override;

  [[nodiscard]] const Catalogue& catalogue() const noexcept { return catalogue_; }

 private:
  void on_pdu(const dis::Pdu& pdu, Time now) override;
  void on_message(const lan::Message& message, Time now) override;
  void on_request(const lan::Request& request, const Endpoint& source, Time now) override;

  void on_update(const dis::EntityId& entity, std::uint32_t appearance_bits,
                 dis::Parameters records, Time now);
  void collect(Checksum checksum, const dis::EntityId& owner, std::uint32_t appearance_bits,
               Time now);
  void forget_the_unwanted(Time now);

  std::optional<lan::Holding> find(Checksum checksum) override;
  std::optional<lan::TypeAnswer::Match> match(const EntityType& type) override;
  Reader reader(const Root& root, BlobIndex index) override;
  void on_unreadable(const Root& root, BlobIndex index, const Error& error, Time now) override;
  [[nodiscard]] bool owns(const dis::EntityId& /*entity*/) const override { return false; }

  void on_progress(const lan::Holding& holding, Time now) override;
  void on_complete(const Root& root, bool from_cache, Time now) override;
  void on_unavailable(Checksum checksum, const Error& reason, Time now) override;
  void on_fault(const Error& error, Time now) override;

  Log log_;
  Catalogue catalogue_;
  lan::BlobCache cache_;
  lan::Collector collector_;
  lan::Responder responder_;
  std::map<Checksum, Time> last_wanted_;  ///< Of each that the collector has in hand.
  Time next_sweep_ = long_ago;

  // Kept between updates for their memory.
  dis::Tag tag_;
  std::vector<PartValue> parts_;
};

}  // namespace repnet::server
