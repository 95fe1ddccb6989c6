#include "io/tunnels.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "repnet/byte_io.hpp"

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

/// In place of a session's number, on a link with no encryption: "RNPL".
constexpr std::uint32_t plain_number = 0x524E504C;

/// A handshake that loses a datagram is not retried: the next round starts another.
constexpr Duration round_interval = 1s;
constexpr Duration handshake_lifetime = 5s;
/// The peer may have restarted, and so lost the session.
constexpr Duration silence_before_dialling = 2500ms;
constexpr Duration session_lifetime = 30s;
constexpr std::size_t rounds_per_key_trial = 4;
/// Time for several such trials.
constexpr Duration old_key_lifetime = 15s;
constexpr std::size_t max_sessions = 1024;
constexpr Duration least_log_gap = 10s;

constexpr std::string_view not_authentic = "a datagram was replayed, forged or damaged";
constexpr std::string_view no_session =
    "a datagram belongs to no session: it was replayed, or is from before a restart";
constexpr std::string_view other_security =
    "only one side has --insecure, or it is not a repnet gateway";
constexpr std::string_view malformed =
    "its packet is malformed, of a later version, or our own; check --peer and both versions";

}  // namespace

Tunnels::Tunnels(std::unique_ptr<DtlsContext> context, std::vector<LinkAddress> to_dial,
                 Hooks hooks)
    : context_{std::move(context)}, to_dial_{std::move(to_dial)}, hooks_{std::move(hooks)} {
  if (context_ && context_->keys().size() > 1) log_keys();
}

void Tunnels::set_keys(LinkKeys keys, Time now) {
  if (keys == context_->keys()) return;
  context_->set_keys(std::move(keys));
  keys_changed_at_ = now;
  rounds_ = 0;
  log_keys();
}

void Tunnels::log_keys() const {
  const LinkKeys& keys = context_->keys();
  hooks_.log(
      Severity::info,
      fmt::format("links use key {}{}", keys.back().name,
                  keys.size() > 1 ? ", or else the old key " + keys.front().name : " alone"));
}

std::size_t Tunnels::rank_of(const Session& session) const {
  const LinkKeys& keys = context_->keys();
  const auto key = std::ranges::find(keys, session.dtls.key_name(), &LinkKey::name);
  return key == keys.end() ? 0 : key - keys.begin() + 1;
}

const Tunnels::Session* Tunnels::working_session(const LinkAddress& peer, Time now) const {
  const auto number = in_use_.find(peer);
  if (number == in_use_.end()) return nullptr;
  const Session& session = sessions_.at(number->second);
  return now - session.heard > silence_before_dialling ? nullptr : &session;
}

void Tunnels::use(Number number, Time now) {
  Session& session = sessions_.at(number);
  session.heard = now;
  const Session* before = working_session(session.peer, now);
  if (before == &session) return;
  // What was already on its way under the old key must not bring us back to that.
  if (before != nullptr && rank_of(*before) > rank_of(session)) return;
  if (before != nullptr && rank_of(*before) < rank_of(session)) {
    hooks_.log(Severity::info, fmt::format("link to {} now uses key {}", to_string(session.peer),
                                           session.dtls.key_name()));
  }
  in_use_[session.peer] = number;
}

void Tunnels::on_datagram(const LinkAddress& source, ByteView datagram, Time now) {
  ByteReader in{datagram};
  const auto number = in.read<Number>();
  if (in.rest().empty() || (number == plain_number) != !context_) {
    return refuse(source, other_security, now);
  }
  if (!context_) return deliver(source, in.rest(), now);
  if (!sessions_.contains(number) && DtlsSession::is_client_hello(in.rest())) {
    answer(number, source, now);
  }
  if (!sessions_.contains(number)) return refuse(source, no_session, now);
  receive(number, in.rest(), source, now);
}

void Tunnels::answer(Number number, const LinkAddress& source, Time now) {
  if (sessions_.size() >= max_sessions) {
    // A flood of hellos may displace other handshakes, but never a session that works.
    const auto oldest = std::ranges::min_element(sessions_, {}, [](const auto& entry) {
      return std::pair{entry.second.dtls.is_established(), entry.second.heard};
    });
    if (oldest->second.dtls.is_established()) return;
    end(oldest->first);
  }
  sessions_.emplace(number, Session{DtlsSession{*context_}, source, false, now});
}

void Tunnels::receive(Number number, ByteView datagram, const LinkAddress& source, Time now) {
  Session& session = sessions_.at(number);
  const LinkAddress peer = session.peer;
  const bool was_established = session.dtls.is_established();
  const DtlsSession::Received received = session.dtls.receive(datagram);
  transmit(number, peer, session.dtls.take_output());

  // The caller finishes last, so it alone knows that both sides can use the session.
  const bool has_connected = session.is_ours && !was_established && session.dtls.is_established();
  if (has_connected || !received.packets.empty()) use(number, now);
  if (has_connected) hooks_.on_connected(peer);
  for (const Bytes& packet : received.packets) deliver(peer, packet, now);

  using enum DtlsSession::Fault;
  if (received.fault == none) return;
  // A peer that works under one key may try whether we have the next one yet.
  const bool is_trial = received.fault == other_key && working_session(peer, now) != nullptr;
  if (!is_trial) refuse(source, received.fault == other_key ? wrong_key : not_authentic, now);
  if (received.fault != ignored) end(number);
}

void Tunnels::deliver(const LinkAddress& peer, ByteView packet, Time now) {
  if (!hooks_.on_packet(peer, packet, now)) refuse(peer, malformed, now);
}

void Tunnels::send(const LinkAddress& peer, ByteView packet) {
  if (!context_) return transmit(plain_number, peer, packet);
  const auto number = in_use_.find(peer);
  if (number == in_use_.end()) return;
  DtlsSession& dtls = sessions_.at(number->second).dtls;
  dtls.send(packet);
  transmit(number->second, peer, dtls.take_output());
}

Time Tunnels::advance(Time now) {
  if (!context_) return never;
  if (now < next_round_) return next_round_;
  next_round_ = now + round_interval;
  for (auto next = sessions_.begin(); next != sessions_.end();) {
    const auto& [number, session] = *next++;
    const Duration lifetime = session.dtls.is_established() ? session_lifetime : handshake_lifetime;
    const bool has_lost_its_key = session.dtls.is_established() && rank_of(session) == 0 &&
                                  now - keys_changed_at_ > old_key_lifetime;
    if (now - session.heard > lifetime || has_lost_its_key) end(number);
  }
  const LinkKeys& keys = context_->keys();
  for (const LinkAddress& peer : to_dial_) {
    const Session* session = working_session(peer, now);
    if (session == nullptr) {
      dial(peer, rounds_ % 2 == 0 ? keys.back() : keys.front(), now);
    } else if (rank_of(*session) < keys.size() && rounds_ % rounds_per_key_trial == 0) {
      dial(peer, keys.back(), now);
    }
  }
  ++rounds_;
  return next_round_;
}

void Tunnels::dial(const LinkAddress& peer, const LinkKey& key, Time now) {
  Number number = plain_number;
  while (number == plain_number || sessions_.contains(number)) number = random_();
  Session& session =
      sessions_.emplace(number, Session{{*context_, key}, peer, true, now}).first->second;
  transmit(number, peer, session.dtls.take_output());
}

void Tunnels::transmit(Number number, const LinkAddress& peer, ByteView bytes) const {
  if (bytes.empty()) return;
  Bytes datagram;
  ByteWriter out{datagram};
  out.write(number);
  out.append(bytes);
  hooks_.send(peer, datagram);
}

void Tunnels::end(Number number) {
  std::erase_if(in_use_, [number](const auto& entry) { return entry.second == number; });
  sessions_.erase(number);
}

void Tunnels::refuse(const LinkAddress& source, std::string_view why, Time now) {
  ++refused_;
  const bool will_pass = why == not_authentic || why == no_session;
  if (!will_pass && hooks_.on_mismatch) hooks_.on_mismatch(source, why, now);
  Time& last = last_logged_.try_emplace(why, long_ago).first->second;
  if (now - last < least_log_gap) return;
  last = now;
  hooks_.log(Severity::warning, fmt::format("refused {}: {}", to_string(source), why));
}

}  // namespace repnet::gateway
