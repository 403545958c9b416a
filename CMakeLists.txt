# With Emscripten this builds the engine; `npm run build` drives that. With any other compiler it builds the
# core and its tests.
cmake_minimum_required(VERSION 3.25)
project(latentrec LANGUAGES CXX)

option(LATENTREC_THREADS "Run the parallel loop on a pool of threads" OFF)
option(LATENTREC_SERVE "Leave out everything but opening a model and serving from it" OFF)
option(LATENTREC_QUICK "Skip the link-time optimization of the engine" OFF)
option(LATENTREC_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Eigen3 REQUIRED NO_MODULE)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
if(LATENTREC_SERVE)
  list(FILTER sources EXCLUDE REGEX "/src/(change|eval|train)/")
endif()
if(NOT LATENTREC_THREADS)
  list(FILTER sources EXCLUDE REGEX "/pool\\.cpp$")
endif()
add_library(core OBJECT ${sources})
target_include_directories(core PUBLIC src)
target_link_libraries(core PUBLIC Eigen3::Eigen)
# Fused multiply-adds round differently, and the same data must give the same bytes everywhere.
target_compile_options(core PUBLIC -Wall -Wextra -Werror -Wno-missing-field-initializers -ffp-contract=off
                                   -ffile-prefix-map=${CMAKE_SOURCE_DIR}=.)

if(LATENTREC_THREADS)
  target_compile_definitions(core PUBLIC LATENTREC_THREADS)
  target_compile_options(core PUBLIC -pthread)
  target_link_options(core PUBLIC -pthread)
endif()

if(NOT EMSCRIPTEN)
  if(LATENTREC_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    target_compile_options(core PUBLIC -O1 -g1 ${sanitizers})
    target_compile_definitions(core PUBLIC _GLIBCXX_ASSERTIONS)
    target_link_options(core PUBLIC ${sanitizers})
  endif()
  enable_testing()
  add_subdirectory(tests/native)
  return()
endif()

# Eigen has no WebAssembly back end: its vector code is on only through Emscripten's SSE headers.
target_compile_options(core PUBLIC -msimd128 -msse4.2 -fwasm-exceptions -Wno-version-check)
target_compile_definitions(core PUBLIC NDEBUG)
# The bindings keep their type information, since Embind without it needs printf.
target_compile_options(core PRIVATE -fno-rtti)

# These headers are most of the time that a file takes. With them precompiled, ccache could not share between clones.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  target_precompile_headers(core PRIVATE <algorithm> <cmath> <coroutine> <functional> <map> <memory> <numeric> <optional>
                            <span> <string> <variant> <vector> <Eigen/Core>)
endif()

# Gives the files that match some patterns their own optimization level.
function(optimize flags)
  file(GLOB files ${ARGN})
  set_source_files_properties(${files} PROPERTIES COMPILE_OPTIONS "${flags}" SKIP_PRECOMPILE_HEADERS ON)
endfunction()

if(LATENTREC_QUICK)
  target_compile_options(core PUBLIC -O2)
  target_link_options(core PUBLIC -O1 --profiling-funcs)
else()
  # Hiding the classes lets the link drop the virtual functions that nothing calls, such as a term's `update` in the
  # serving engine.
  target_compile_options(core PUBLIC -Oz -flto -fvisibility=hidden -fwhole-program-vtables -fvirtual-function-elimination)
  # The vector kernels take up to twice as long unless their loops are unrolled.
  optimize("-O2;-fno-vectorize" src/linalg/*.cpp src/train/sgd/*.cpp)
  if(LATENTREC_SERVE)
    # A visitor's list solves its equations only once, and waits longer for the download.
    optimize(-Oz src/linalg/normal_equations.cpp)
  else()
    # Every training starts by sorting its rows.
    optimize(-O2 src/data/counting_sort.cpp src/data/grouping.cpp)
  endif()
  # At the link, the level applies to the system libraries and to Binaryen. It costs no speed.
  target_link_options(core PUBLIC -Oz -flto -sEMBIND_AOT)
endif()

file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
if(LATENTREC_SERVE)
  list(FILTER bindings EXCLUDE REGEX "/(change|train)\\.cpp$")
endif()
add_executable(engine ${bindings})
target_link_libraries(engine PRIVATE core)
# The wrapper compiles the WebAssembly and hands it over, so the glue never reads a file and needs nothing from Node.
target_link_options(
  engine PRIVATE -msimd128 -fwasm-exceptions -Wno-version-check -lembind -sMODULARIZE -sEXPORT_ES6
  -sFILESYSTEM=0 -sTEXTDECODER=2 -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sINITIAL_MEMORY=4MB
  # Eigen puts temporaries of up to 128 KB on the stack.
  -sSTACK_SIZE=1MB
  -sEXPORT_EXCEPTION_HANDLING_HELPERS -sEXPORTED_RUNTIME_METHODS=stackSave,stackRestore)

if(LATENTREC_THREADS)
  set(prelude ${CMAKE_SOURCE_DIR}/bindings/threads.pre.js)
  set_target_properties(engine PROPERTIES OUTPUT_NAME threads LINK_DEPENDS ${prelude})
  target_link_options(
    engine PRIVATE -sENVIRONMENT=web,worker -sINCOMING_MODULE_JS_API=instantiateWasm,wasmMemory,mainScriptUrlOrBlob
    --pre-js=${prelude} -sDEFAULT_PTHREAD_STACK_SIZE=1MB -Wno-pthreads-mem-growth
    # Threads start when they can. Nothing waits for them, because the caller runs the pieces that they do not.
    -sPTHREAD_POOL_SIZE_STRICT=0)
  return()
endif()

target_link_options(engine PRIVATE -sENVIRONMENT=web -sINCOMING_MODULE_JS_API=instantiateWasm)
if(NOT LATENTREC_QUICK)
  target_link_options(engine PRIVATE --closure=1)
endif()
if(LATENTREC_SERVE)
  set_target_properties(engine PROPERTIES OUTPUT_NAME serve)
  target_compile_definitions(core PUBLIC LATENTREC_SERVE)
  target_link_options(engine PRIVATE -sMALLOC=emmalloc -sMAXIMUM_MEMORY=2GB --emit-tsd serve.d.ts)
else()
  target_link_options(engine PRIVATE --emit-tsd engine.d.ts)
endif()
