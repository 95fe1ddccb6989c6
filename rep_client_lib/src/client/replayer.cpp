#include "client/replayer.hpp"

#include "repnet/path_text.hpp"
#include "repnet/try.hpp"

namespace repnet::client {
namespace {

/// A capture may hold any traffic, and DIS may be on any port.
bool looks_like_dis(ByteView payload) {
  constexpr std::size_t header_bytes = 12;
  return payload.size() >= header_bytes && payload[0] >= 5 && payload[0] <= 7;
}

}  // namespace

Result<Replayer> Replayer::open(const Replay& options) {
  if (!(options.speed >= 0.01)) {
    return Error{.cause = "the replay's speed is too low",
                 .remedy = "give 0.01 or more; 1 is real time"};
  }
  REPNET_TRY(CaptureReader reader, CaptureReader::open(options.file));
  Replayer replayer{options, std::move(reader)};
  replayer.read_next();
  if (replayer.next_) return replayer;
  return replayer.error_.value_or(
      Error{Errc::not_found, to_text(options.file), "it holds no DIS of version 5, 6 or 7",
            "capture UDP over IPv4 on the exercise's port, usually 3000"});
}

void Replayer::read_next() {
  do {
    Result<std::optional<CapturedDatagram>> read = reader_.next();
    if (!read) error_ = read.error();
    next_ = read ? *std::move(read) : std::nullopt;
  } while (next_ && !looks_like_dis(next_->payload));
}

Time Replayer::advance(Time now, lan::Node& node,
                       const std::function<void(const dis::Pdu&)>& deliver) {
  constexpr int max_batch = 1024;  // However fast the replay, the network gets its turn.
  for (int count = 0; next_; ++count) {
    const Duration offset = from_seconds(std::min(to_seconds(next_->offset) / options_.speed, 1e8));
    if (!origin_) origin_ = now - offset;
    if (*origin_ + offset > now || count == max_batch) return *origin_ + offset;

    dis::PduReader pdus{next_->payload};
    while (const std::optional<dis::Pdu> pdu = pdus.next()) {
      const bool is_ours = options_.exercise.value_or(pdu->header.exercise) == pdu->header.exercise;
      ++(is_ours ? node.traffic().pdus_received : node.traffic().pdus_skipped);
      if (is_ours) deliver(*pdu);
    }
    node.account_for(pdus, next_->source, now);
    read_next();
  }
  return never;
}

}  // namespace repnet::client
