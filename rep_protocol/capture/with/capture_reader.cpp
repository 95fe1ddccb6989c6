#include <fmt/format.h>
#include <pcap/pcap.h>

#include <map>
#include <tuple>

#include "frame_headers.hpp"
#include "pcap_name.hpp"
#include "repnet/byte_io.hpp"
#include "repnet/capture.hpp"
#include "repnet/detail/platform/files.hpp"
#include "repnet/files.hpp"

namespace repnet {
namespace {

/// Joins IP fragments, which any DIS datagram over about 1,400 bytes is cut into.
class Defragmenter {
 public:
  std::optional<Bytes> add(const Fragment& fragment) {
    if (fragment.offset == 0 && fragment.is_last) return to_bytes(fragment.bytes);
    if (++fragments_held_ > max_fragments) {
      partials_.clear();
      fragments_held_ = 1;
    }
    const Key key{fragment.source, fragment.destination, fragment.id};
    Partial& partial = partials_[key];
    partial.pieces[fragment.offset] = to_bytes(fragment.bytes);
    if (fragment.is_last) partial.size = fragment.offset + fragment.bytes.size();

    Bytes whole;
    for (const auto& [offset, piece] : partial.pieces) {
      if (offset != whole.size()) return std::nullopt;
      ByteWriter{whole}.append(piece);
    }
    if (whole.size() != partial.size) return std::nullopt;
    fragments_held_ -= partial.pieces.size();
    partials_.erase(key);
    return whole;
  }

 private:
  static constexpr std::size_t max_fragments = 1024;  // Left by datagrams that lost one.
  using Key = std::tuple<Address, Address, std::uint16_t>;
  struct Partial {
    std::map<std::size_t, Bytes> pieces;
    std::optional<std::size_t> size;
  };
  std::map<Key, Partial> partials_;
  std::size_t fragments_held_ = 0;
};

}  // namespace

struct CaptureReader::State {
  std::filesystem::path path;
  std::unique_ptr<pcap_t, void (*)(pcap_t*)> file;
  Defragmenter defragmenter;
  std::optional<double> first_s;
};

CaptureReader::CaptureReader(std::unique_ptr<State> state) : state_{std::move(state)} {}
CaptureReader::CaptureReader(CaptureReader&&) noexcept = default;
CaptureReader& CaptureReader::operator=(CaptureReader&&) noexcept = default;
CaptureReader::~CaptureReader() = default;

Result<CaptureReader> CaptureReader::open(const std::filesystem::path& path) {
  std::array<char, PCAP_ERRBUF_SIZE> reason{};
  auto state = std::make_unique<State>(
      State{path, {pcap_open_offline(pcap_name(path).c_str(), reason.data()), pcap_close}});
  if (!state->file) {
    if (const int failure = platform::open_to_read(path).failure; failure != 0)
      return file_error(path, "read it", failure);
    return Error{Errc::malformed, to_text(path),
                 fmt::format("it is not a packet capture ({})", reason.data()),
                 "give an uncompressed pcap or pcapng file, as tcpdump and Wireshark write"};
  }
  if (const int link_type = pcap_datalink(state->file.get()); !ip_packet(link_type, {})) {
    return Error{
        Errc::unsupported, to_text(path),
        fmt::format("its link type is {}", pcap_datalink_val_to_description_or_dlt(link_type)),
        "capture on an Ethernet, loopback or 'any' interface"};
  }
  return CaptureReader{std::move(state)};
}

Result<std::optional<CapturedDatagram>> CaptureReader::next() {
  constexpr double longest_offset_s = 1e8;  // Keeps a damaged time within Duration's range.
  pcap_t* file = state_->file.get();
  pcap_pkthdr* header = nullptr;
  const std::uint8_t* frame = nullptr;
  int status = 0;
  while ((status = pcap_next_ex(file, &header, &frame)) == 1) {
    const auto fragment = udp_fragment(*ip_packet(pcap_datalink(file), {frame, header->caplen}));
    const auto packet = fragment ? state_->defragmenter.add(*fragment) : std::nullopt;
    auto datagram = packet ? parse_udp(*fragment, *packet) : std::nullopt;
    if (!datagram) continue;
    const double time_s =
        static_cast<double>(header->ts.tv_sec) + static_cast<double>(header->ts.tv_usec) / 1e6;
    if (!state_->first_s) state_->first_s = time_s;
    datagram->offset = from_seconds(std::clamp(time_s - *state_->first_s, 0.0, longest_offset_s));
    return datagram;
  }
  if (status == PCAP_ERROR_BREAK) return std::nullopt;
  return Error{Errc::malformed, to_text(state_->path),
               fmt::format("it is cut short or damaged ({})", pcap_geterr(file)),
               "all before that point was read; copy the capture again for the rest"};
}

}  // namespace repnet
