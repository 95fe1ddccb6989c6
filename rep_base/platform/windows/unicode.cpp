#include "repnet/detail/platform/unicode.hpp"

#include <windows.h>

#include <cstring>

#include "repnet/path_text.hpp"
#include "repnet/text.hpp"

namespace repnet::platform {

std::string convert_to_utf8(std::string_view bytes) {
  // Its statistical tests take some plain English for Chinese, so they are left out.
  INT tests = IS_TEXT_UNICODE_SIGNATURE | IS_TEXT_UNICODE_NULL_BYTES;
  ::IsTextUnicode(bytes.data(), static_cast<int>(bytes.size()), &tests);
  if (tests == 0) return to_utf8(bytes);
  std::wstring units(bytes.size() / 2, L'\0');
  std::memcpy(units.data(), bytes.data(), 2 * units.size());
  return to_text(units);
}

}  // namespace repnet::platform
