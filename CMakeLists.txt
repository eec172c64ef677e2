cmake_minimum_required(VERSION 3.21)
project(iboss LANGUAGES CXX)

option(IBOSS_OPENMP "Use OpenMP if the compiler supports it" ON)
option(IBOSS_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(IBOSS_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(Python 3.15 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE cpp)
target_include_directories(settings SYSTEM INTERFACE third_party/eigen third_party/xsimd/include)
# Matrices start on a cache line, since the kernels read them with wider vectors than Eigen's.
target_compile_definitions(settings INTERFACE EIGEN_DONT_PARALLELIZE
  EIGEN_MAX_ALIGN_BYTES=64 EIGEN_MAX_STATIC_ALIGN_BYTES=16)
if(MSVC)
  target_compile_options(settings INTERFACE /W3 /bigobj $<$<BOOL:${IBOSS_WERROR}>:/WX>)
else()
  # Compensated sums need each operation rounded as written, so FMAs are explicit.
  target_compile_options(settings INTERFACE -ffp-contract=off -fno-math-errno
    -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${IBOSS_WERROR}>:-Werror>)
endif()

if(IBOSS_SANITIZE)
  # AddressSanitizer already reports what the null and object-size checks would.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=null,object-size,vptr
    -fno-sanitize-recover=all)
  target_compile_options(settings INTERFACE ${sanitizers} -g1)
  target_link_options(settings INTERFACE ${sanitizers})
  # These checks keep every SIMD temporary in memory, and make the kernels compile 30 times slower.
  set_source_files_properties(cpp/kernels/instantiate.cpp PROPERTIES COMPILE_OPTIONS
    "-fno-sanitize=alignment,pointer-overflow;-fno-sanitize-address-use-after-scope")
endif()

file(GLOB core_sources CONFIGURE_DEPENDS
  cpp/base/*.cpp cpp/algebra/*.cpp cpp/table/*.cpp cpp/scan/*.cpp cpp/fit/*.cpp cpp/select/*.cpp
  cpp/bindings/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${core_sources} cpp/kernels/dispatch.cpp
  cpp/kernels/family_spec.cpp)
target_link_libraries(_core PRIVATE settings)

# Compiles the kernel source for one instruction set. Each copy gets its own xsimd namespace and
# is always optimized, so that the linker cannot resolve a baseline call to an AVX function.
function(add_kernels level)
  add_library(kernels_${level} OBJECT cpp/kernels/instantiate.cpp)
  target_link_libraries(kernels_${level} PRIVATE settings)
  target_compile_definitions(kernels_${level} PRIVATE IBOSS_LEVEL=${level} xsimd=xsimd_${level})
  target_compile_options(kernels_${level} PRIVATE ${ARGN} $<$<NOT:$<BOOL:${MSVC}>>:-O3>)
  # GCC 12 warns about the deliberately undefined vectors in its own AVX-512 header.
  if(level STREQUAL avx512 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(kernels_${level} PRIVATE -Wno-uninitialized -Wno-maybe-uninitialized)
  endif()
  target_sources(_core PRIVATE $<TARGET_OBJECTS:kernels_${level}>)
endfunction()

add_kernels(baseline)
include(CheckCXXSourceCompiles)
check_cxx_source_compiles("
  #if !defined(__x86_64__) && !defined(_M_X64)
  #error
  #endif
  int main() {}" IBOSS_X86)
if(IBOSS_X86)
  target_compile_definitions(_core PRIVATE IBOSS_X86)
  if(MSVC)
    add_kernels(avx2 /arch:AVX2)
    add_kernels(avx512 /arch:AVX512)
  else()
    add_kernels(avx2 -mavx2 -mfma -mpopcnt)
    add_kernels(avx512 -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl -mfma -mpopcnt)
  endif()
endif()

if(IBOSS_OPENMP)
  find_package(OpenMP COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    target_link_libraries(_core PRIVATE OpenMP::OpenMP_CXX)
  endif()
endif()

install(TARGETS _core DESTINATION iboss)
