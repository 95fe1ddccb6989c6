#include "client/client_node.hpp"

#include "repnet/detail/catching.hpp"
#include "repnet/path_text.hpp"
#include "repnet/try.hpp"

namespace repnet::client {
namespace {

using namespace std::chrono_literals;

/// A sweep visits every entity, so a large exercise gets fewer, and they stay a small share of a
/// core.
Duration sweep_interval(std::size_t entities) {
  return 100ms + entities * 10us;
}

}  // namespace

Result<ClientFiles> ClientFiles::open(const ClientOptions& options) {
  ClientFiles files;
  REPNET_TRY(files.sources.trust, Trust::read(options.trust));
  REPNET_TRY(files.sources.upstream,
             Upstream::open(options.upstream, files.sources.trust, std::nullopt, options.limits));
  if (options.replay) {
    REPNET_TRY(files.replayer, Replayer::open(*options.replay));
  }
  if (!options.cache.empty()) {
    REPNET_TRY(files.cache, Store::open(options.cache, options.limits));
  }
  if (!options.record.empty()) {
    std::error_code absent;
    if (options.replay &&
        std::filesystem::equivalent(options.record, options.replay->file, absent)) {
      return Error{Errc::invalid_argument, to_text(options.record),
                   "recording would overwrite the capture being replayed",
                   "record to another file"};
    }
    REPNET_TRY(files.recorder, CaptureWriter::create(options.record));
  }
  return files;
}

ClientNode::ClientNode(lan::Environment& environment, const lan::NodeSettings& settings,
                       const ClientOptions& options, ClientFiles files, Mailbox& mailbox)
    : Node{environment, settings},
      takes_live_entities_{!files.replayer},
      cache_budget_bytes_{options.cache_bytes},
      replayer_{std::move(files.replayer)},
      recorder_{std::move(files.recorder)},
      mailbox_{mailbox},
      cache_{std::move(files.cache)},
      model_manager_{*this, options, cache_, files.sources, mailbox},
      entities_{*this, options, mailbox, model_manager_} {}

void ClientNode::on_datagram(lan::Port port, const Endpoint& source, ByteView datagram, Time now) {
  if (recorder_ && port == lan::Port::dis) {
    recorder_->write(std::chrono::system_clock::now(), source, *network().dis, datagram);
  }
  Node::on_datagram(port, source, datagram, now);
}

void ClientNode::on_fault(const Error& error, Time now) {
  mailbox_.add({now, Warning{error}});
}

void ClientNode::on_pdu(const dis::Pdu& pdu, const Endpoint& source, Time now) {
  if (takes_live_entities_) entities_.on_pdu(pdu, source, now);
}

void ClientNode::on_message(const lan::Message& message, Time now) {
  if (const auto* beacon = std::get_if<lan::Beacon>(&message.payload)) {
    if (servers_.on_beacon(message.from, *beacon, now)) model_manager_.revive(now);
  } else if (std::holds_alternative<lan::Probe>(message.payload)) {
    // A host has started or come back, and it may have what we gave up on.
    if (revivals_.admit(now)) model_manager_.revive(now);
  } else {
    model_manager_.on_message(message, now);
  }
}

void ClientNode::on_request(const lan::Request& request, const Endpoint& source, Time now) {
  model_manager_.on_request(request, source, now);
}

Time ClientNode::advance(Time now) {
  const Time next_replayed = replay(now);
  if (now >= next_sweep_) sweep(now);
  const Time next_fetch = model_manager_.advance(now);
  if (replayer_ && next_replayed == never && !model_manager_.is_busy()) {
    mailbox_.add({now, ReplayEnded{replayer_->error()}});
    replayer_.reset();
  }
  status_.traffic = traffic();
  status_.unwritten = model_manager_.unwritten();
  status_.decoded_bytes = model_manager_.drawables().bytes();
  status_.decodes = model_manager_.drawables().decodes();
  status_.unused_decodes = model_manager_.drawables().unused_decodes();
  mailbox_.dispatch(status_);
  return std::min({next_replayed, next_sweep_, next_fetch});
}

Time ClientNode::replay(Time now) {
  if (!replayer_) return never;
  return replayer_->advance(now, *this,
                            [this, now](const dis::Pdu& pdu) { entities_.on_pdu(pdu, {}, now); });
}

void ClientNode::sweep(Time now) {
  next_sweep_ = now + sweep_interval(entities_.size());
  entities_.expire(now);
  model_manager_.sweep(now);
  status_.fetches = model_manager_.fetches();
  status_.loading = model_manager_.loading();
  status_.calls_counted = model_manager_.calls();
  status_.hears_server = servers_.leader(now).has_value();
  keep_cache_within_budget();
  if (const Result<> flushed = recorder_ ? recorder_->flush() : Result<>{}; !flushed) {
    on_fault(flushed.error(), now);
    recorder_.reset();
  }
}

void ClientNode::keep_cache_within_budget() {
  if (!cache_.store() || is_trimming_) return;
  std::pair state{traffic().blob_bytes_received, model_manager_.in_use()};
  if (trimmed_at_ == state) return;
  trimmed_at_ = state;
  is_trimming_ = true;
  defer(lan::WorkQueue::write, [this, in_use = std::move(state.second)]() -> lan::Continuation {
    const auto trim = [&] { return cache_.store()->trim(cache_budget_bytes_, in_use); };
    return [this, trimmed = catching(trim)](Time now) {
      is_trimming_ = false;
      const bool had_failed = std::exchange(has_trim_failed_, !trimmed);
      if (!trimmed && !had_failed) on_fault(trimmed.error(), now);
      if (!trimmed) return;
      for (const Checksum checksum : trimmed->evicted) model_manager_.on_evicted(checksum);
    };
  });
}

}  // namespace repnet::client
