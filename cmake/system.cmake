# What differs between systems and compilers. The code's own differences are in rep_base/platform.
if(WIN32)
  set(REPNET_SYSTEM windows)
  # Windows 10. The rest keep macros such as min, ERROR and interface out of our names.
  set(REPNET_SYSTEM_DEFINITIONS _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX NOGDI)
  set(REPNET_SYSTEM_LIBRARIES advapi32 iphlpapi mswsock shell32 winmm ws2_32)
elseif(LINUX)
  set(REPNET_SYSTEM linux)
else()
  message(FATAL_ERROR "repnet is written for Linux and Windows, and this is ${CMAKE_SYSTEM_NAME}; "
                      "docs/platforms.md says what a port needs")
endif()

if(MSVC)
  set(REPNET_COMPILE_OPTIONS /W3 /utf-8 /permissive- /Zc:preprocessor /bigobj /fp:precise)
else()
  # Contraction into fused multiply-adds would make packed bytes depend on the processor.
  set(REPNET_COMPILE_OPTIONS
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers -ffp-contract=off
    # GCC 12 raises these two falsely inside std::string and std::optional.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>
    $<$<BOOL:${MINGW}>:-Wa,-mbig-obj>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # It objects to any function that takes a temporary and returns a reference, as a look-up does.
    list(APPEND REPNET_COMPILE_OPTIONS $<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
  endif()
endif()

if(MINGW)
  # So that nothing is needed at run time but the system's own DLLs.
  add_link_options(-static)
endif()
