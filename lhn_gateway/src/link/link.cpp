#include "link/link.hpp"

#include <algorithm>
#include <utility>

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Duration status_interval = 1s;
constexpr Duration longest_silence = 3500ms;
/// Our idea of the rate may be too low, and that must not hold DIS back.
constexpr Duration longest_packing = 50ms;
constexpr Duration uploads_lifetime = 10s;
/// The pace may be this far behind and still be made up, since timers fire late.
constexpr Duration catch_up = 4ms;
constexpr Duration longest_backlog = 1s;

constexpr Duration search_interval = 60s;
constexpr Duration least_probe_gap = 400ms;
/// So that probes take no more than an eighth of a slow link.
constexpr int probe_gap_in_packets = 8;

// How many chunks in a row it takes.
constexpr std::size_t losses_to_probe = 8;
constexpr std::size_t losses_to_back_off = 32;
constexpr Duration trial_interval = 2s;
/// A peer that lacks something refuses it well within this time.
constexpr Duration longest_wait_for_a_chunk = 10s;

bool is_dis(const Frame& frame) {
  const auto* flooded = std::get_if<Flooded>(&frame);
  return flooded != nullptr && flooded->content == Flooded::Content::dis;
}

Bytes bytes_of(const Frame& frame) {
  Bytes bytes;
  append(frame, bytes);
  return bytes;
}

}  // namespace

Link::Link(GatewayId self, std::uint64_t bits_per_second, Hooks hooks)
    : self_{self}, hooks_{std::move(hooks)}, rate_{bits_per_second} {}

std::optional<Bytes> Link::on_fragment(const PacketHeader& header, const Fragment& fragment) {
  if (fragment.bytes.size() * fragment.count > 2 * max_packet_bytes) return std::nullopt;
  const std::optional<Bytes> frames =
      fragments_.add({header.from, header.serial}, fragment.index, fragment.count, fragment.bytes);
  if (!frames) return std::nullopt;
  Bytes packet;
  append(header, packet);
  packet.insert(packet.end(), frames->begin(), frames->end());
  return packet;
}

void Link::on_packet(const Packet& packet, std::size_t bytes, Time now) {
  const PacketHeader& header = packet.header;
  if (std::exchange(peer_, header.from) != header.from) on_restart();
  // The peer counts afresh if it has forgotten us, or hears us from a new address.
  if (!is_up(now) || arrivals_.has_counted_afresh(header)) on_reconnection();
  last_heard_ = now;

  const bool is_chunk = !packet.frames.empty() && std::holds_alternative<Chunk>(packet.frames[0]);
  const bool is_full_chunk = is_chunk && bytes == max_packet_bytes;
  arrivals_.add(header, is_full_chunk, now);
  if (is_chunk) waiting_since_ = never;
  const bool has_dis = std::ranges::any_of(packet.frames, is_dis);
  (is_chunk  ? received_.models
   : has_dis ? received_.dis
             : received_.control) += bytes + wire_overhead;

  for (const Frame& frame : packet.frames) {
    if (const auto* wants = std::get_if<Wants>(&frame)) {
      if (last_wants_serial_ && !is_after(header.serial, *last_wants_serial_)) continue;
      last_wants_serial_ = header.serial;
      on_wants(*wants, now);
    } else if (const auto* status = std::get_if<Status>(&frame)) {
      peer_status_ = *status;
    } else if (const auto* probe = std::get_if<SizeProbe>(&frame)) {
      on_probe(*probe, now);
    }
  }
}

void Link::on_restart() {
  rate_.forget_delays();
  peer_status_.reset();
  on_reconnection();
}

void Link::on_reconnection() {
  arrivals_ = {};
  last_wants_serial_.reset();
  next_search_ = long_ago;
  lost_in_a_row_ = 0;
  waiting_since_ = never;
  greet();
}

void Link::on_wants(Wants wants, Time now) {
  // It may be the serial of our last boot.
  if (is_after(wants.heard_serial, serial_)) wants.heard_serial = 0;
  const Duration interval = std::min(now - std::exchange(last_wants_, now), wants_interval);
  const Deliveries deliveries = uploads_.on_wants(wants);
  note_losses(deliveries, now);
  if (timed_chunk_ && !is_after(timed_chunk_->first, wants.heard_serial))
    round_trip_ = now - std::exchange(timed_chunk_, std::nullopt)->second;

  if (paused_at_serial_) {
    // The first report that goes beyond the pause still has some delays from before it.
    if (is_after(wants.heard_serial, *paused_at_serial_)) paused_at_serial_.reset();
  } else if (const Duration pause = rate_.on_report(
                 {wants.delay_us, deliveries, std::max<Duration>(interval, 1ms), round_trip_}, now);
             pause > 0s) {
    idle_at_ = std::max(idle_at_, now) + pause;
    paused_at_serial_ = serial_;
  }
  // The loss of a last chunk shows only when something after it arrives.
  if (uploads_.has_chunks_in_flight() && now >= idle_at_ + catch_up) flush(now);
}

void Link::note_losses(const Deliveries& deliveries, Time now) {
  const std::size_t before = lost_in_a_row_;
  lost_in_a_row_ = deliveries.arrived > 0 ? 0 : before + deliveries.lost;
  if (before == 0) losing_since_ = now;
  if (before < losses_to_probe && lost_in_a_row_ >= losses_to_probe) next_search_ = now;
}

void Link::on_probe(SizeProbe probe, Time now) {
  if (probe.is_echo) {
    const std::size_t before = path_.packet_bytes();
    path_.on_echo(probe, now);
    if (path_.packet_bytes() < before) lost_in_a_row_ = 0;
    return;
  }
  probe.is_echo = true;
  send(probe, now);
}

void Link::send(const Frame& frame, Time now) {
  const Bytes encoded = bytes_of(frame);
  if (!urgent_.empty() && PacketHeader::bytes + urgent_.size() + encoded.size() > packet_limit())
    flush(now);
  urgent_.insert(urgent_.end(), encoded.begin(), encoded.end());
  urgent_has_dis_ = urgent_has_dis_ || is_dis(frame);
  urgent_deadline_ = std::min(urgent_deadline_, now + longest_packing);
}

void Link::send_wants(std::vector<Want> items, Time now) {
  if (waiting_since_ == never || now - last_asked_ > 2 * trial_interval) {
    waiting_since_ = now;
    missed_earlier_ = arrivals_.missed();
  }
  if (are_theirs_lost(now) && now - last_asked_ < trial_interval) return;
  last_asked_ = now;
  Wants wants = arrivals_.report(now);
  wants.items = std::move(items);
  send(wants, now);
}

void Link::set_standby(bool is_standby) noexcept {
  if (std::exchange(status_.is_standby, is_standby) != is_standby) greet();
}

Time Link::advance(Time now) {
  if (now >= next_status_) send_status(now);
  if (!urgent_.empty() && now >= std::min(idle_at_, urgent_deadline_)) flush(now);
  const bool may_probe = peer_status_ && is_up(now);
  if (may_probe) probe_path(now);
  send_chunks(now);
  if (now - last_wants_ > uploads_lifetime) uploads_.all().clear();

  const bool awaits_idle = now < idle_at_ && (!urgent_.empty() || may_send_chunks(now));
  return std::min({awaits_idle ? idle_at_ : never, urgent_deadline_, next_status_,
                   may_probe ? std::max(path_.due(), idle_at_) : never});
}

void Link::send_chunks(Time now) {
  while (now >= idle_at_ && may_send_chunks(now)) {
    const std::optional<Chunk> chunk = uploads_.next(serial_ + 1);
    if (!chunk) break;
    transmit(bytes_of(*chunk), &LinkBytes::models, now);
    if (!timed_chunk_) timed_chunk_.emplace(serial_, now);
    next_trial_ = now + trial_interval;
  }
}

void Link::send_status(Time now) {
  using enum Status::Limit;
  const bool is_starved =
      std::exchange(idle_time_, {}) > status_interval / 8 && uploads_.awaits_content();
  status_.limit = is_starved ? source : rate_.is_at_stated_rate() ? stated_rate : link;
  send(status_, now);
  next_status_ = now + status_interval;
}

void Link::probe_path(Time now) {
  if (now >= next_search_) {
    path_.search(hooks_.packet_ceiling(), now);
    next_search_ = now + search_interval;
  }
  if (now < idle_at_) return;
  const std::optional<std::uint16_t> size = path_.poll(
      now, std::max(least_probe_gap, probe_gap_in_packets * wire_time(max_packet_bytes)));
  if (!size) return;
  Bytes frames = bytes_of(SizeProbe{*size, /*is_padded=*/true});
  pad_frames(frames, *size);
  transmit_whole({self_, ++serial_, microseconds_of(now)}, frames, &LinkBytes::control, now);
  send(SizeProbe{*size}, now);
}

bool Link::may_send_chunks(Time now) const {
  return now - last_wants_ <= wants_lifetime &&
         (lost_in_a_row_ < losses_to_back_off || now >= next_trial_);
}

/// A peer of a later release finds that out for itself.
bool Link::are_theirs_lost(Time now) const {
  return !peer_status_ && waiting_since_ < now - longest_wait_for_a_chunk &&
         std::cmp_greater_equal(arrivals_.missed() - missed_earlier_, losses_to_back_off);
}

Link::Fault Link::fault(Time now) const {
  if (!is_up(now)) return Fault::none;
  // Losses in a cut, or while a search is about to mend them, are no news.
  if (lost_in_a_row_ > losses_to_back_off && now - last_wants_ <= trial_interval &&
      path_.due() == never && now - losing_since_ > longest_wait_for_a_chunk) {
    return Fault::ours_are_lost;
  }
  return are_theirs_lost(now) ? Fault::theirs_are_lost : Fault::none;
}

void Link::flush(Time now) {
  transmit(urgent_, std::exchange(urgent_has_dis_, false) ? &LinkBytes::dis : &LinkBytes::control,
           now);
  urgent_.clear();
  urgent_deadline_ = never;
}

void Link::transmit(ByteView frames, std::uint64_t LinkBytes::* kind, Time now) {
  const PacketHeader header{self_, ++serial_, microseconds_of(now)};
  const std::size_t room = packet_limit() - PacketHeader::bytes;
  if (frames.size() <= room) return transmit_whole(header, frames, kind, now);
  const std::vector<ByteView> pieces = lan::cut_evenly(frames, room - Fragment::overhead);
  Fragment fragment{.count = static_cast<std::uint8_t>(pieces.size())};
  for (const ByteView piece : pieces) {
    fragment.bytes = piece;
    transmit_whole(header, bytes_of(fragment), kind, now);
    ++fragment.index;
  }
}

void Link::transmit_whole(const PacketHeader& header, ByteView frames,
                          std::uint64_t LinkBytes::* kind, Time now) {
  Bytes packet;
  append(header, packet);
  packet.insert(packet.end(), frames.begin(), frames.end());
  hooks_.send(packet);
  if (is_up(now)) sent_.*kind += packet.size() + wire_overhead;
  idle_time_ += std::clamp<Duration>(now - catch_up - idle_at_, 0s, status_interval);
  idle_at_ = std::clamp(idle_at_, now - catch_up, now + longest_backlog) + wire_time(packet.size());
}

std::size_t Link::packet_limit() const noexcept {
  return peer_status_ ? path_.packet_bytes() : max_packet_bytes;
}

Duration Link::wire_time(std::size_t packet_bytes) const {
  return from_seconds(8 * static_cast<double>(packet_bytes + wire_overhead) /
                      rate_.bits_per_second());
}

bool Link::is_up(Time now) const {
  return now - last_heard_ < longest_silence;
}

LinkStatus Link::status(const LinkAddress& address, Time now) const {
  return {address.ipv4,  is_up(now), static_cast<std::uint64_t>(rate_.bits_per_second()),
          sent_,         received_,  address,
          packet_limit()};
}

}  // namespace repnet::gateway
