#include "link/link.hpp"

#include <algorithm>
#include <utility>

namespace repnet::gateway {
namespace {

using namespace std::chrono_literals;

constexpr Duration keep_alive_interval = 1s;
constexpr Duration longest_silence = 3500ms;
/// Our idea of the rate may be too low, and that must not hold DIS back.
constexpr Duration longest_packing = 50ms;
constexpr Duration uploads_lifetime = 10s;
/// The pace may be this far behind and still be made up, since timers fire late.
constexpr Duration catch_up = 4ms;
constexpr Duration longest_backlog = 1s;

std::uint32_t microseconds_of(Time time) {
  return static_cast<std::uint32_t>(time.time_since_epoch() / 1us);
}

bool is_dis(const Frame& frame) {
  const auto* flooded = std::get_if<Flooded>(&frame);
  return flooded != nullptr && flooded->content == Flooded::Content::dis;
}

}  // namespace

Link::Link(GatewayId self, std::uint64_t bits_per_second, Send send)
    : self_{self}, send_{std::move(send)}, rate_{bits_per_second} {}

void Link::on_packet(const Packet& packet, std::size_t bytes, Time now) {
  const PacketHeader& header = packet.header;
  const bool has_restarted = std::exchange(peer_, header.from) != header.from;
  if (has_restarted) {
    rate_.forget_delays();
    least_delay_us_.reset();
  }
  if (has_restarted || !is_up(now)) greet();
  if (has_restarted || is_after(header.serial, heard_serial_)) heard_serial_ = header.serial;
  last_heard_ = now;

  // Only packets of one size are compared, since a longer one takes longer to send.
  const bool is_chunk = !packet.frames.empty() && std::holds_alternative<Chunk>(packet.frames[0]);
  const std::uint32_t delay_us = microseconds_of(now) - header.sent_us;
  if (is_chunk && bytes == max_packet_bytes &&
      (!least_delay_us_ || is_after(*least_delay_us_, delay_us))) {
    least_delay_us_ = delay_us;
  }
  const bool has_dis = std::ranges::any_of(packet.frames, is_dis);
  (is_chunk  ? received_.models
   : has_dis ? received_.dis
             : received_.control) += bytes + wire_overhead;

  for (const Frame& frame : packet.frames) {
    if (const auto* wants = std::get_if<Wants>(&frame)) on_wants(*wants, now);
  }
}

void Link::on_wants(Wants wants, Time now) {
  // It may be the serial of our last boot.
  if (is_after(wants.heard_serial, serial_)) wants.heard_serial = 0;
  last_wants_ = now;
  uploads_.on_wants(wants);

  if (paused_at_serial_) {
    // The first report that goes beyond the pause still has some delays from before it.
    if (is_after(wants.heard_serial, *paused_at_serial_)) paused_at_serial_.reset();
  } else if (const Duration pause = rate_.on_report(wants.delay_us, now); pause > 0s) {
    idle_at_ = std::max(idle_at_, now) + pause;
    paused_at_serial_ = serial_;
  }
  // The loss of a last chunk shows only when something after it arrives.
  if (uploads_.has_chunks_in_flight() && now >= idle_at_ + catch_up) greet();
}

void Link::send(const Frame& frame, Time now) {
  Bytes encoded;
  append(frame, encoded);
  if (PacketHeader::bytes + urgent_.size() + encoded.size() > max_packet_bytes) flush(now);
  urgent_.insert(urgent_.end(), encoded.begin(), encoded.end());
  urgent_has_dis_ = urgent_has_dis_ || is_dis(frame);
  urgent_deadline_ = std::min(urgent_deadline_, now + longest_packing);
}

void Link::send_wants(std::vector<Want> items, Time now) {
  send(Wants{heard_serial_, std::exchange(least_delay_us_, std::nullopt), std::move(items)}, now);
}

Time Link::advance(Time now) {
  if (!urgent_.empty() && now >= std::min(idle_at_, urgent_deadline_)) flush(now);
  while (now >= idle_at_ && may_send_chunks(now)) {
    const std::optional<Chunk> chunk = uploads_.next(serial_ + 1);
    if (!chunk) break;
    Bytes frame;
    append(*chunk, frame);
    transmit(frame, &LinkBytes::models, now);
  }
  if (now >= last_sent_ + keep_alive_interval) flush(now);
  if (now - last_wants_ > uploads_lifetime) uploads_.all().clear();

  const bool awaits_idle = now < idle_at_ && (!urgent_.empty() || may_send_chunks(now));
  return std::min(
      {awaits_idle ? idle_at_ : never, urgent_deadline_, last_sent_ + keep_alive_interval});
}

bool Link::may_send_chunks(Time now) const {
  return now - last_wants_ <= wants_lifetime;
}

void Link::flush(Time now) {
  transmit(urgent_, std::exchange(urgent_has_dis_, false) ? &LinkBytes::dis : &LinkBytes::control,
           now);
  urgent_.clear();
  urgent_deadline_ = never;
}

void Link::transmit(ByteView frames, std::uint64_t LinkBytes::* kind, Time now) {
  Bytes packet;
  append(PacketHeader{self_, ++serial_, microseconds_of(now)}, packet);
  packet.insert(packet.end(), frames.begin(), frames.end());
  send_(packet);
  last_sent_ = now;

  const std::size_t wire_bytes = packet.size() + wire_overhead;
  if (is_up(now)) sent_.*kind += wire_bytes;
  const Duration wire_time =
      from_seconds(8 * static_cast<double>(wire_bytes) / rate_.bits_per_second());
  idle_at_ = std::clamp(idle_at_, now - catch_up, now + longest_backlog) + wire_time;
}

bool Link::is_up(Time now) const {
  return now - last_heard_ < longest_silence;
}

LinkStatus Link::status(const Endpoint& address, Time now) const {
  return {address, is_up(now), static_cast<std::uint64_t>(rate_.bits_per_second()), sent_,
          received_};
}

}  // namespace repnet::gateway
