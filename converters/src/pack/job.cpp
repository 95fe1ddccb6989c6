#include "pack/job.hpp"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <tuple>

#include "repnet/byte_io.hpp"

namespace repnet::convert {
namespace {

// Both ends are one build on one machine, so plain values travel as their bytes. Unlike JSON, that
// also carries names that are not UTF-8.

template <class T, class U>
concept Is = std::is_same_v<std::remove_const_t<T>, U>;

auto fields(Is<StateFile> auto& v) {
  return std::tie(v.state, v.file);
}
auto fields(Is<AssembleOptions> auto& v) {
  // Fails to compile if one is added.
  auto& [shares, effort, quality, threads, limits, on_progress] = v;
  return std::tie(shares, effort, quality, threads, limits);
}
auto fields(Is<PackOptions> auto& v) {
  return std::tie(v.name, v.entity_types, v.states, v.metres_per_unit, v.up, v.forward, v.exclude,
                  v.search, v.accept, v.no_siblings, v.strict, v.assemble, v.keep_levels,
                  v.type_names);
}
auto fields(Is<Job> auto& v) {
  return std::tie(v.task, v.source, v.output, v.scratch, v.options);
}
auto fields(Is<Warning> auto& v) {
  return std::tie(v.kind, v.file, v.cause, v.remedy);
}
auto fields(Is<Error> auto& v) {
  return std::tie(v.code, v.file, v.cause, v.remedy);
}
auto fields(Is<PackReport::StateSummary> auto& v) {
  return std::tie(v.name, v.origin, v.derived, v.infrared, v.triangles, v.source_levels, v.levels);
}
auto fields(Is<PackReport::PartSummary> auto& v) {
  return std::tie(v.name, v.dis_class, v.origin);
}
auto fields(Is<PackReport> auto& v) {
  return std::tie(v.name, v.entity_types, v.checksum, v.bytes, v.extent_m, v.states, v.parts,
                  v.textures, v.source_triangles, v.degenerate_triangles, v.repeated_triangles,
                  v.non_finite_triangles, v.notes, v.warnings, v.files_read, v.lacked_a_file);
}
auto fields(Is<Reply> auto& v) {
  return std::tie(v.report, v.draft);
}

template <class T>
void put(ByteWriter& out, const T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    out.append({reinterpret_cast<const std::uint8_t*>(&value), sizeof value});
  } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
    put(out, value.native());
  } else if constexpr (requires { value.size(); }) {
    out.write<std::uint64_t>(value.size());
    for (const auto& item : value) put(out, item);
  } else {
    std::apply([&](const auto&... field) { (put(out, field), ...); }, fields(value));
  }
}

template <class T>
void get(ByteReader& in, T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    value = std::bit_cast<T>(in.array<sizeof(T)>());
  } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
    std::string text;
    get(in, text);
    value = text;
  } else if constexpr (requires { value.size(); }) {
    for (auto left = in.read<std::uint64_t>(); left > 0 && in.ok(); --left) {
      value.push_back({});
      get(in, value.back());
    }
  } else {
    std::apply([&](auto&... field) { (get(in, field), ...); }, fields(value));
  }
}

template <class... Values>
Bytes encode_all(const Values&... values) {
  Bytes bytes;
  ByteWriter out{bytes};
  (put(out, values), ...);
  return bytes;
}

template <class T>
std::optional<T> decode_all(ByteView bytes) {
  ByteReader in{bytes};
  T value;
  get(in, value);
  return in.ok() && in.rest().empty() ? std::optional{std::move(value)} : std::nullopt;
}

}  // namespace

Bytes encode(const Job& job) {
  return encode_all(job);
}

Bytes encode(const Result<Reply>& reply) {
  return reply ? encode_all(true, *reply) : encode_all(false, reply.error());
}

std::optional<Job> decode_job(ByteView bytes) {
  return decode_all<Job>(bytes);
}

std::optional<Result<Reply>> decode_reply(ByteView bytes) {
  if (bytes.empty()) return std::nullopt;
  if (bytes.front() == 0) return decode_all<Error>(bytes.subspan(1));
  return decode_all<Reply>(bytes.subspan(1));
}

bool send_all(int socket, ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes = bytes.subspan(sent);
  }
  return true;
}

std::optional<std::string> receive_line(int socket) {
  std::string line;
  for (char letter = 0;;) {
    const ssize_t size = ::recv(socket, &letter, 1, 0);
    if (size == 0 || (size < 0 && errno != EINTR)) return std::nullopt;
    if (size > 0 && letter == '\n') return line;
    if (size > 0) line += letter;
  }
}

void receive_all(int socket, Bytes& bytes) {
  std::array<std::uint8_t, 4096> block{};
  while (true) {
    const ssize_t size = ::recv(socket, block.data(), block.size(), 0);
    if (size == 0 || (size < 0 && errno != EINTR)) return;
    if (size > 0) bytes.insert(bytes.end(), block.begin(), block.begin() + size);
  }
}

}  // namespace repnet::convert
