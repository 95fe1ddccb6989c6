#pragma once

#include "repnet/convert/pack.hpp"

// pack() and its worker talk over a socket, which is the worker's descriptor 3. The parent sends a
// Job and shuts its side. The worker sends a line for each step after the import, then an empty
// line, and then its reply.

namespace repnet::convert {

inline constexpr std::string_view worker_argument = "--pack-worker";
inline constexpr int worker_socket = 3;

struct Job {
  enum class Task : std::uint8_t { pack, draft };

  Task task = Task::pack;
  std::filesystem::path source;
  std::filesystem::path output;  ///< The .rep file, or the folder of the draft.
  std::filesystem::path
      scratch;  ///< For an archive. The parent owns it, so a crash leaves nothing.
  PackOptions options;
};

struct Reply {
  PackReport report;
  std::string draft;
};

[[nodiscard]] Bytes encode(const Job& job);
[[nodiscard]] Bytes encode(const Result<Reply>& reply);
[[nodiscard]] std::optional<Job> decode_job(ByteView bytes);
[[nodiscard]] std::optional<Result<Reply>> decode_reply(ByteView bytes);

/// False if the other end has gone.
bool send_all(int socket, ByteView bytes);

/// The next line, without its end. Nothing if the other end stops first.
[[nodiscard]] std::optional<std::string> receive_line(int socket);

/// Appends what arrives, until the other end stops sending.
void receive_all(int socket, Bytes& bytes);

/// The worker's exit status when an importer's recursion has used up the stack.
constexpr int worker_out_of_stack = 3;

}  // namespace repnet::convert
