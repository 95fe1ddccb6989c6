#include "support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>
#include <thread>

namespace repnet::test {
namespace {

template <class Predicate>
bool eventually(std::chrono::seconds patience, Predicate done) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds{5});
  }
  return true;
}

}  // namespace

Process::Process(const Arguments& command) {
  std::vector<char*> argv;
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  const int in = ::open("/dev/null", O_RDONLY | O_CLOEXEC);
  const int out = ::open((folder_ / "out").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  const int err = ::open((folder_ / "err").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

  pid_ = ::fork();
  if (pid_ == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::dup2(in, STDIN_FILENO);
    ::dup2(out, STDOUT_FILENO);
    ::dup2(err, STDERR_FILENO);
    ::execvp(argv[0], argv.data());
    ::_exit(127);
  }
  for (const int descriptor : {in, out, err}) ::close(descriptor);
  if (pid_ < 0) throw std::runtime_error{"cannot start " + command[0]};
}

Process::~Process() {
  stop(SIGKILL);
}

bool Process::running() {
  int raw = 0;
  if (!status_ && ::waitpid(pid_, &raw, WNOHANG) == pid_) {
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  }
  return !status_;
}

int Process::wait(std::chrono::seconds patience) {
  while (!eventually(patience, [&] { return !running(); })) ::kill(pid_, SIGKILL);
  return *status_;
}

void Process::send(int signal) {
  if (running()) ::kill(pid_, signal);
}

int Process::stop(int signal) {
  send(signal);
  return wait();
}

bool Process::wait_for(std::string_view text, std::chrono::seconds patience) {
  const auto seen = [&] { return (out() + err()).find(text) != std::string::npos; };
  eventually(patience, [&] { return seen() || !running(); });
  return seen();
}

Outcome run(const Arguments& command) {
  Process process{command};
  const int status = process.wait();
  return {.status = status, .out = process.out(), .err = process.err()};
}

Arguments program(std::string_view name, const Arguments& arguments) {
  Arguments command{build_path("bin") / name};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

bool is_installed(std::string_view tool) {
  return run({"sh", "-c", "command -v \"$0\"", std::string{tool}}).status == 0;
}

}  // namespace repnet::test
