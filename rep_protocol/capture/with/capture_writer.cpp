#include <pcap/pcap.h>

#include "pcap_name.hpp"
#include "repnet/byte_io.hpp"
#include "repnet/capture.hpp"
#include "repnet/files.hpp"

namespace repnet {
namespace {

constexpr std::size_t ip_header = 20;
constexpr std::size_t udp_header = 8;
constexpr int max_packet = 65535;

/// RFC 1071.
std::uint16_t internet_checksum(ByteView header) {
  std::uint32_t sum = 0;
  for (ByteReader in{header}; !in.rest().empty();) sum += in.read<std::uint16_t>();
  while (sum > 0xFFFF) sum = (sum & 0xFFFF) + (sum >> 16);
  return static_cast<std::uint16_t>(~sum);
}

Bytes ip_header_for(Address source, Address destination, std::size_t length,
                    std::uint16_t checksum) {
  Bytes header;
  ByteWriter out{header};
  out.write<std::uint16_t>(0x4500);  // Version 4, with no options.
  out.write(static_cast<std::uint16_t>(ip_header + length));
  out.pad(4);
  out.write<std::uint16_t>(0x4011);  // 64 hops; UDP.
  out.write(checksum);
  out.write(source.value);
  out.write(destination.value);
  return header;
}

}  // namespace

struct CaptureWriter::State {
  std::filesystem::path path;
  std::unique_ptr<pcap_t, void (*)(pcap_t*)> format{pcap_open_dead(DLT_RAW, max_packet),
                                                    pcap_close};
  std::unique_ptr<pcap_dumper_t, void (*)(pcap_dumper_t*)> file{nullptr, pcap_dump_close};
};

CaptureWriter::CaptureWriter(std::unique_ptr<State> state) : state_{std::move(state)} {}
CaptureWriter::CaptureWriter(CaptureWriter&&) noexcept = default;
CaptureWriter& CaptureWriter::operator=(CaptureWriter&&) noexcept = default;
CaptureWriter::~CaptureWriter() = default;

Result<CaptureWriter> CaptureWriter::create(const std::filesystem::path& path) {
  auto state = std::make_unique<State>(State{path});
  state->file.reset(pcap_dump_open(state->format.get(), pcap_name(path).c_str()));
  if (!state->file) return file_error(path, "write it", errno);
  return CaptureWriter{std::move(state)};
}

void CaptureWriter::write(std::chrono::system_clock::time_point time, const Endpoint& source,
                          const Endpoint& destination, ByteView payload) {
  const std::size_t length = udp_header + payload.size();
  const std::uint16_t checksum =
      internet_checksum(ip_header_for(source.address, destination.address, length, 0));
  Bytes packet = ip_header_for(source.address, destination.address, length, checksum);
  ByteWriter out{packet};
  out.write(source.port);
  out.write(destination.port);
  out.write(static_cast<std::uint16_t>(length));
  out.pad(2);  // UDP's own checksum is optional.
  out.append(payload);

  const auto micros =
      std::chrono::floor<std::chrono::microseconds>(time.time_since_epoch()).count();
  const auto size = static_cast<std::uint32_t>(packet.size());
  const pcap_pkthdr header{
      {static_cast<long>(micros / 1'000'000), static_cast<long>(micros % 1'000'000)}, size, size};
  pcap_dump(reinterpret_cast<u_char*>(state_->file.get()), &header, packet.data());
}

Result<> CaptureWriter::flush() {
  if (pcap_dump_flush(state_->file.get()) != 0) return file_error(state_->path, "write it", errno);
  return {};
}

}  // namespace repnet
