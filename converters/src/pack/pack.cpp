#include "repnet/convert/pack.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstring>

#include "pack/job.hpp"
#include "repnet/files.hpp"
#include "repnet/try.hpp"
#include "source/archive.hpp"
#include "source/workspace.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

/// A worker process. It is a fresh program and not a fork, which could inherit a lock that another
/// thread holds.
class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    if (pid_ > 0) ::kill(pid_, SIGKILL);
    if (pid_ > 0) reap();
    if (socket_ >= 0) ::close(socket_);
  }

  Result<> start(std::string program) {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      return file_error(program, "run it", errno);
    }
    socket_ = ends[0];
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, ends[1], worker_socket);
    // The importers chatter on both streams, and print what the file tells them to.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
      ::posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    }
    std::string argument{worker_argument};
    const std::array<char*, 3> argv{program.data(), argument.data(), nullptr};
    const int failure = ::posix_spawn(&pid_, argv[0], &actions, nullptr, argv.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    ::close(ends[1]);
    if (failure == 0) return {};
    pid_ = -1;
    return file_error(program, "run it", failure);
  }

  Result<Reply> run(const Job& job) {
    job.options.assemble.report_progress("reading the model");
    send_all(socket_, encode(job));  // If it has died already, its status says how.
    ::shutdown(socket_, SHUT_WR);
    const std::uint64_t seconds = job.options.assemble.limits.importer_seconds;
    if (!speaks_within(seconds)) {
      return Error{.code = Errc::limit_exceeded,
                   .cause = fmt::format("the importer was stopped at the limit importer_seconds, "
                                        "after {} s",
                                        seconds),
                   .remedy =
                       "export the model again or, if it is just large, give "
                       "--limit importer_seconds=N"};
    }
    bool has_imported = false;
    while (const std::optional<std::string> step = receive_line(socket_)) {
      has_imported = true;
      if (step->empty()) break;
      job.options.assemble.report_progress(*step);
    }
    Bytes bytes;
    receive_all(socket_, bytes);
    const int status = reap();
    if (auto reply = decode_reply(bytes)) return *std::move(reply);
    if (!has_imported && WIFEXITED(status) && WEXITSTATUS(status) == worker_out_of_stack) {
      return Error{.code = Errc::limit_exceeded,
                   .cause = fmt::format("its nodes form a loop, or are too deep for the importer "
                                        "and far over the limit nesting of {}",
                                        job.options.assemble.limits.nesting),
                   .remedy = "flatten its hierarchy, and export it again"};
    }
    const std::string how = WIFSIGNALED(status)
                                ? ::strsignal(WTERMSIG(status))
                                : fmt::format("exit status {}", WEXITSTATUS(status));
    return Error{
        .code = Errc::importer_failed,
        .cause = fmt::format("the {} crashed ({})", has_imported ? "packer" : "importer", how),
        .remedy =
            "the file may be damaged, or use something that the importer mishandles, so export it "
            "again or as glTF; if it is very large, raise --limit importer_bytes"};
  }

 private:
  [[nodiscard]] bool speaks_within(std::uint64_t seconds) const {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    while (std::chrono::duration<double>(Clock::now() - start).count() <
           static_cast<double>(seconds)) {
      pollfd watched{.fd = socket_, .events = POLLIN};
      if (::poll(&watched, 1, 250) > 0) return true;
    }
    return false;
  }

  int reap() {
    int status = 0;
    while (::waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    pid_ = -1;
    return status;
  }

  pid_t pid_ = -1;
  int socket_ = -1;
};

Result<Reply> delegate(Job job) {
  std::error_code failure;
  if (fs::is_directory(job.source, failure)) {
    return Error{.file = job.source,
                 .cause = "it is a folder",
                 .remedy = "name a model or a vehicle.toml in it, or use 'repnet convert'"};
  }
  if (failure) return file_error(job.source, "read it", failure.value());
  std::optional<ScratchFolder> scratch;
  if (is_archive(job.source)) {
    REPNET_TRY(ScratchFolder folder, ScratchFolder::create());
    job.scratch = scratch.emplace(std::move(folder)).path();
  }
  fs::path program = job.options.worker;
  if (program.empty()) {
    program = fs::read_symlink("/proc/self/exe", failure).replace_filename("repnet-convert");
  }
  Worker worker;
  REPNET_CHECK(worker.start(program));
  return worker.run(job).in(job.source);
}

}  // namespace

std::string Warning::message() const {
  return Error{.file = file, .cause = cause, .remedy = remedy}.message();
}

Result<std::string> parse_warning_kind(std::string_view text) {
  if (std::ranges::count(loss::all, text) > 0) return std::string{text};
  return Error{.cause = fmt::format("'{}' is not a kind of warning", text),
               .remedy = fmt::format("give one of {}", fmt::join(loss::all, ", "))};
}

Result<PackReport> pack(const fs::path& source, const fs::path& output,
                        const PackOptions& options) {
  REPNET_TRY(Reply reply, delegate({.source = source, .output = output, .options = options}));
  return std::move(reply.report);
}

Result<std::string> draft_vehicle_toml(const fs::path& model, const fs::path& folder,
                                       const PackOptions& options) {
  if (is_archive(model) || extension_of(model) == "toml") {
    return Error{.file = model,
                 .cause = "a vehicle.toml is drafted from a model file",
                 .remedy = "name the model itself, unpacked"};
  }
  REPNET_TRY(Reply reply, delegate({Job::Task::draft, model, folder, {}, options}));
  return std::move(reply.draft);
}

}  // namespace repnet::convert
