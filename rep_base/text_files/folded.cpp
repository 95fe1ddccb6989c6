// Only the converter and the server compare names so, and they are built only where ICU is.

#include <unicode/translit.h>

#include <memory>
#include <stdexcept>

#include "repnet/text.hpp"
#include "repnet/text_file.hpp"

namespace repnet {

std::string folded(std::string_view name) {
  thread_local const auto to_ascii = [] {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::Transliterator> made{
        icu::Transliterator::createInstance("NFC; Latin-ASCII", UTRANS_FORWARD, status)};
    if (U_FAILURE(status)) throw std::runtime_error{u_errorName(status)};
    return made;
  }();
  icu::UnicodeString text = icu::UnicodeString::fromUTF8(to_utf8(name));
  to_ascii->transliterate(text);
  std::string plain;
  return text.foldCase().toUTF8String(plain);
}

}  // namespace repnet
