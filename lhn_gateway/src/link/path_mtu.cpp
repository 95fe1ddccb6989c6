#include "link/path_mtu.hpp"

#include <algorithm>

namespace repnet::gateway {
namespace {

constexpr std::size_t small_packet_bytes = 1280 - ipv6_overhead;
constexpr std::size_t least_packet_bytes = 576 - ipv6_overhead;
constexpr int misses_to_fail = 4;

}  // namespace

void PathMtu::search(std::size_t ceiling, Time now) {
  if (due_ != never) return;
  probed_ = ceiling_ = std::clamp(ceiling, least_packet_bytes, max_packet_bytes);
  packet_bytes_ = std::min(packet_bytes_, ceiling_);
  misses_ = 0;
  due_ = now;
}

void PathMtu::on_echo(const SizeProbe& echo, Time now) {
  if (due_ == never || echo.packet_bytes != probed_) return;
  if (echo.is_padded) return settle(probed_);
  if (++misses_ < misses_to_fail) return;
  if (probed_ <= small_packet_bytes) return settle(least_packet_bytes);
  probed_ = small_packet_bytes;
  packet_bytes_ = std::min(packet_bytes_, probed_);
  misses_ = 0;
  due_ = now;
}

void PathMtu::settle(std::size_t packet_bytes) {
  packet_bytes_ = packet_bytes;
  is_below_ceiling_ = packet_bytes < ceiling_;
  due_ = never;
}

std::optional<std::uint16_t> PathMtu::poll(Time now, Duration gap) {
  if (now < due_) return std::nullopt;
  due_ = now + gap;
  return static_cast<std::uint16_t>(probed_);
}

}  // namespace repnet::gateway
