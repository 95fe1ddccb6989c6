#include <fmt/format.h>
#include <pcap/pcap.h>

#include "frame_headers.hpp"
#include "repnet/lan/tap.hpp"

namespace repnet::lan {
namespace {

using Handle = std::unique_ptr<pcap_t, void (*)(pcap_t*)>;

constexpr int snapshot_bytes = 2048;
constexpr int max_frames_per_drain = 4096;
constexpr const char* whole_udp_datagrams = "ip and udp and ip[6:2] & 0x3fff = 0";

class LiveCapture final : public Tap {
 public:
  LiveCapture(LocalInterface interface, Handle handle)
      : interface_{std::move(interface)}, handle_{std::move(handle)} {}

  void drain(const Visitor& visit) override {
    pcap_pkthdr* header = nullptr;
    const std::uint8_t* frame = nullptr;
    for (int i = 0; i < max_frames_per_drain && pcap_next_ex(handle_.get(), &header, &frame) == 1;
         ++i) {
      if (header->caplen == header->len) read({frame, header->caplen}, visit);
    }
  }

 private:
  void read(ByteView frame, const Visitor& visit) const {
    const auto whole = udp_fragment(*ip_packet(pcap_datalink(handle_.get()), frame));
    if (const auto datagram = whole ? parse_udp(*whole, whole->bytes) : std::nullopt)
      visit({interface_, datagram->source, datagram->destination, datagram->payload});
  }

  LocalInterface interface_;
  Handle handle_;
};

bool set_filter(pcap_t* handle) {
  bpf_program program{};
  if (pcap_compile(handle, &program, whole_udp_datagrams, 1, PCAP_NETMASK_UNKNOWN) != 0)
    return false;
  const bool is_set = pcap_setfilter(handle, &program) == 0;
  pcap_freecode(&program);
  return is_set;
}

}  // namespace

Result<std::unique_ptr<Tap>> open_capture(const LocalInterface& interface, bool is_promiscuous) {
  const auto failure = [&](std::string_view reason) {
    return Error{Errc::network, interface.name, fmt::format("cannot capture ({})", reason),
                 "look with tcpdump or Wireshark"};
  };
  std::array<char, PCAP_ERRBUF_SIZE> reason{};
  Handle handle{pcap_create(interface.name.c_str(), reason.data()), pcap_close};
  if (!handle) return failure(reason.data());
  pcap_set_snaplen(handle.get(), snapshot_bytes);
  pcap_set_promisc(handle.get(), is_promiscuous ? 1 : 0);
  pcap_set_immediate_mode(handle.get(), 1);
  const int status = pcap_activate(handle.get());
  if (status == PCAP_ERROR_PERM_DENIED) {
    return Error{Errc::refused, interface.name, "this user may not capture packets",
                 "run this as root"};
  }
  if (status < 0 || !set_filter(handle.get())) return failure(pcap_geterr(handle.get()));
  if (pcap_setnonblock(handle.get(), 1, reason.data()) != 0) return failure(reason.data());

  if (!ip_packet(pcap_datalink(handle.get()), {}))
    return failure("it is neither Ethernet nor a tunnel");
  return std::make_unique<LiveCapture>(interface, std::move(handle));
}

}  // namespace repnet::lan
