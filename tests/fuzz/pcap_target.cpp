// Input: a pcap or pcapng file.

#include <algorithm>

#include "fuzz/target.hpp"
#include "repnet/byte_io.hpp"
#include "repnet/capture.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet::fuzz {
namespace {

using test::must;

std::vector<CapturedDatagram> read_all(const std::filesystem::path& file) {
  std::vector<CapturedDatagram> datagrams;
  Result<CaptureReader> reader = CaptureReader::open(file);
  if (!accepted(reader)) return datagrams;
  for (auto next = reader->next(); accepted(next) && *next; next = reader->next()) {
    datagrams.push_back(std::move(**next));
  }
  return datagrams;
}

std::filesystem::path write_all(const std::vector<CapturedDatagram>& datagrams) {
  CaptureWriter writer = must(CaptureWriter::create(scratch_path("copy")));
  for (const CapturedDatagram& datagram : datagrams) {
    writer.write(std::chrono::system_clock::time_point{datagram.offset}, datagram.source,
                 datagram.destination, datagram.payload);
  }
  must(writer.flush());
  return scratch_path("copy");
}

bool run(ByteView input) {
  const std::vector<CapturedDatagram> datagrams = read_all(as_file(input));
  if (datagrams.empty()) return false;
  std::size_t bytes = 0;
  for (const CapturedDatagram& datagram : datagrams) {
    require(datagram.offset >= Duration{}, "no datagram is earlier than the first");
    bytes += datagram.payload.size();
  }
  require(bytes < input.size(), "no more comes out than went in");
  const auto is_same = [](const CapturedDatagram& one, const CapturedDatagram& other) {
    return one.source == other.source && one.destination == other.destination &&
           one.payload == other.payload && abs(one.offset - other.offset).count() < 2000;
  };
  require(std::ranges::equal(read_all(write_all(datagrams)), datagrams, is_same),
          "datagrams survive writing and reading");
  return true;
}

void write_words(ByteWriter& out, std::initializer_list<std::size_t> words) {
  for (const std::size_t word : words) out.write(static_cast<std::uint32_t>(word));
}

/// One UDP datagram in three IP fragments, out of order, each after `link_header`.
std::vector<Bytes> fragments(const Bytes& link_header) {
  constexpr std::size_t more_follow = 0x2000;
  std::vector<Bytes> frames;
  for (const std::size_t placing : {more_follow | 1, std::size_t{2}, more_follow}) {
    ByteWriter out{frames.emplace_back(link_header)};
    write_words(out, {0x4500'001C, 0x0007'0000 | placing, 0x4011'0000, 0x7F00'0001, 0x7FFF'FFFF});
    write_words(out, {0x0BB8'0BB8, 0x0018'0000});  // As the first, a UDP header.
  }
  return frames;
}

Bytes pcap_of(std::size_t link_type, const Bytes& link_header) {
  Bytes file;
  ByteWriter out{file};
  write_words(out, {0xA1B2'C3D4, 0x0002'0004, 0, 0, 65535, link_type});
  for (const Bytes& frame : fragments(link_header)) {
    write_words(out, {1, 500, frame.size(), frame.size()});
    out.append(frame);
  }
  return file;
}

Bytes pcapng_of_raw_ip() {
  Bytes file;
  ByteWriter out{file};
  write_words(out, {0x0A0D'0D0A, 28, 0x1A2B'3C4D, 0x0001'0000, ~0U, ~0U, 28});  // A section.
  write_words(out, {1, 20, 101 << 16, 65535, 20});                              // An interface.
  for (const Bytes& frame : fragments({})) {
    write_words(out, {6, 32 + frame.size(), 0, 1, 500, frame.size(), frame.size()});
    out.append(frame);
    write_words(out, {32 + frame.size()});
  }
  return file;
}

Bytes after_zeros(std::size_t zeros, ByteView end) {
  Bytes bytes(zeros);
  ByteWriter{bytes}.append(end);
  return bytes;
}

std::vector<Bytes> seeds() {
  const Endpoint port{Address::loopback(), 3000};
  Bytes cooked_2{8, 0};
  cooked_2.resize(20);
  return {must(read_file(write_all({{{}, port, port, Bytes(144, 7)},
                                    {std::chrono::seconds{5}, port, port, Bytes(1, 1)}}))),
          pcap_of(0, after_zeros(3, Bytes{2})),                     // Loopback.
          pcap_of(1, after_zeros(12, Bytes{0x81, 0, 0, 5, 8, 0})),  // Ethernet, in a VLAN.
          pcap_of(113, after_zeros(14, Bytes{8, 0})),               // Linux's "any".
          pcap_of(276, cooked_2),
          pcapng_of_raw_ip()};
}

const Registration registration{{"pcap", run, seeds}};

}  // namespace
}  // namespace repnet::fuzz
