#pragma once

#include "client/entity_table.hpp"
#include "client/loaded_models.hpp"
#include "client/replayer.hpp"
#include "repnet/lan/server_watch.hpp"

namespace repnet::client {

/// What a client has opened. Each is optional.
struct ClientFiles {
  std::optional<Store> cache;
  std::optional<Replayer> replayer;
  std::optional<CaptureWriter> recorder;
  Sources sources;

  static Result<ClientFiles> open(const ClientOptions& options);
};

/// All of a Client that runs on the network thread.
class ClientNode final : public lan::Node {
 public:
  ClientNode(lan::Environment& environment, const lan::NodeSettings& settings,
             const ClientOptions& options, ClientFiles files, Mailbox& mailbox);

  void on_datagram(lan::Port port, const Endpoint& source, ByteView datagram, Time now) override;
  void on_fault(const Error& error, Time now) override;
  Time advance(Time now) override;

  [[nodiscard]] EntityTable& entities() noexcept { return entities_; }
  [[nodiscard]] LoadedModels& loaded_models() noexcept { return loaded_models_; }
  [[nodiscard]] ModelManager& model_manager() noexcept { return model_manager_; }
  /// Unlike the rest, it may be used from any thread.
  [[nodiscard]] const lan::BlobCache& blobs() const noexcept { return cache_; }

 private:
  void on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) override;
  void on_message(const lan::Message& message, Time now) override;
  void on_request(const lan::Request& request, const Endpoint& source, Time now) override;
  void revive(Time soon) override { model_manager_.revive(soon); }

  Time replay(Time now);
  void sweep(Time now);
  void keep_cache_within_budget();

  bool takes_live_entities_;
  std::uint64_t cache_budget_bytes_;
  std::optional<Replayer> replayer_;
  std::optional<CaptureWriter> recorder_;
  Mailbox& mailbox_;
  lan::BlobCache cache_;
  ModelManager model_manager_;
  EntityTable entities_;
  LoadedModels loaded_models_{mailbox_, model_manager_};
  lan::ServerWatch servers_;
  lan::RateLimit revivals_{1};
  ClientStatus status_;
  Time next_sweep_ = long_ago;

  /// The blob bytes received and the representations in use when the cache was last trimmed.
  std::optional<std::pair<std::uint64_t, std::vector<Checksum>>> trimmed_at_;
  bool is_trimming_ = false;
  bool has_trim_failed_ = false;
};

}  // namespace repnet::client
