#include "repnet/detail/platform/process.hpp"

#include <windows.h>
// These need the one above.
#include <mmsystem.h>
#include <shellapi.h>

#include <cerrno>
#include <csignal>

#include "repnet/path_text.hpp"

namespace repnet::platform {
namespace {

/// CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which is newer than some headers.
constexpr DWORD high_resolution = 2;

using Handle = std::unique_ptr<void, decltype(&::CloseHandle)>;

}  // namespace

// They tick every 15.6 ms otherwise, which would cut the pace of a transfer to a quarter.
std::shared_ptr<void> ask_for_fine_timers() {
  ::timeBeginPeriod(1);
  return {nullptr, [](void*) { ::timeEndPeriod(1); }};
}

void sleep_briefly_until(std::chrono::steady_clock::time_point time) {
  const auto now = std::chrono::steady_clock::now();
  if (time <= now) return;
  // Before Windows 10 1803 there is no such timer, and no wait is better than a long one.
  const Handle timer{::CreateWaitableTimerExW(nullptr, nullptr, high_resolution, TIMER_ALL_ACCESS),
                     ::CloseHandle};
  LARGE_INTEGER due{};
  due.QuadPart = -std::chrono::nanoseconds{time - now}.count() / 100;  // Negative is from now.
  if (timer && ::SetWaitableTimer(timer.get(), &due, 0, nullptr, nullptr, FALSE) != 0)
    ::WaitForSingleObject(timer.get(), INFINITE);
}

std::shared_ptr<void> claim_name(const std::string& name) {
  const std::filesystem::path global = to_path("Global\\" + name);
  Handle mutex{::CreateMutexW(nullptr, FALSE, global.c_str()), ::CloseHandle};
  // Access is denied if it is another user's.
  const DWORD status = ::GetLastError();
  if (status == ERROR_ALREADY_EXISTS || status == ERROR_ACCESS_DENIED) return nullptr;
  return std::make_shared<Handle>(std::move(mutex));
}

// The heap itself gives a block of over 1 MiB straight back.
void discard_pages(void* /*start*/, std::size_t /*bytes*/) noexcept {}

// Those of main() are in the code page, and have lost any letter that it lacks.
std::vector<std::string> start_program(std::span<char* const> /*main_arguments*/) {
  ::SetConsoleOutputCP(CP_UTF8);
  int count = 0;
  const std::unique_ptr<wchar_t*, decltype(&::LocalFree)> wide{
      ::CommandLineToArgvW(::GetCommandLineW(), &count), ::LocalFree};
  std::vector<std::string> arguments(count);
  for (int i = 0; i < count; ++i) arguments[i] = to_text(wide.get()[i]);
  return arguments;
}

std::filesystem::path program_path() {
  constexpr DWORD longest_path = 32768;
  std::wstring path(longest_path, L'\0');
  path.resize(::GetModuleFileNameW(nullptr, path.data(), longest_path));
  return path;
}

// The programs that repnet hands over to are built only for Linux.
int become_program(const std::filesystem::path& /*program*/,
                   std::vector<std::string> /*arguments*/) {  // NOLINT(performance-*)
  return ENOSYS;
}

// The C runtime calls it for Ctrl-C and for Ctrl-Break, and then goes back to the default.
void on_stop_request(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGBREAK}) static_cast<void>(std::signal(signal, handler));
}

}  // namespace repnet::platform
