# The builds behind ./run asan, ./run fuzz and ./run tsan, which use Clang.
set(REPNET_SANITIZE "" CACHE STRING
    "'address' for ASan and UBSan, 'fuzz' for libFuzzer too, or 'thread' for TSan")
if(NOT REPNET_SANITIZE)
  return()
elseif(REPNET_SANITIZE STREQUAL "address")
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
elseif(REPNET_SANITIZE STREQUAL "fuzz")
  set(sanitizers -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
elseif(REPNET_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
else()
  message(FATAL_ERROR "REPNET_SANITIZE is '${REPNET_SANITIZE}'; give address, fuzz or thread")
endif()

set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -fno-omit-frame-pointer")
add_compile_options(${sanitizers})
add_link_options(${sanitizers})
# Warnings are the business of the ordinary build and the linter.
set(REPNET_WARNINGS_AS_ERRORS OFF)
