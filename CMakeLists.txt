# With Emscripten this builds the engine; `npm run build` drives that. With any other compiler it builds the
# core and its tests.
cmake_minimum_required(VERSION 3.25)
project(latentrec LANGUAGES CXX)

option(LATENTREC_THREADS "Run the parallel loop on a pool of threads" OFF)
option(LATENTREC_QUICK "Skip the link-time optimization of the engine" OFF)
option(LATENTREC_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Eigen3 REQUIRED NO_MODULE)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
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
if(LATENTREC_QUICK)
  target_compile_options(core PUBLIC -O2)
  target_link_options(core PUBLIC -O1 --profiling-funcs)
else()
  target_compile_options(core PUBLIC -Oz -flto)
  target_link_options(core PUBLIC -Oz -flto -sEMBIND_AOT)

  # The download matters as much as the speed. Only the kernels are unrolled, and only files with loops over
  # every rating or item have their helpers inlined.
  file(GLOB looping src/data/*.cpp src/linalg/*.cpp src/train/algorithms/*.cpp)
  list(APPEND looping src/model/calendar.cpp src/model/fold_in.cpp src/model/predict.cpp src/model/recommend.cpp
       src/model/similarity.cpp src/model/strength.cpp src/model/top_list.cpp src/train/alternating.cpp
       src/train/descent.cpp src/train/posterior.cpp src/train/prior.cpp src/train/schedule.cpp src/train/spectrum.cpp
       src/train/strengths.cpp src/train/summary.cpp src/train/time_terms.cpp)
  list(FILTER looping EXCLUDE REGEX "/(auto|baselines|mf|nmf|parallel|task)\\.cpp$")
  set_source_files_properties(${looping} PROPERTIES COMPILE_OPTIONS -Os)
  set_source_files_properties(src/linalg/equations.cpp src/linalg/kernels.cpp src/linalg/products.cpp
                              src/model/item_index.cpp src/train/step.cpp src/train/algorithms/bpr.cpp
                              PROPERTIES COMPILE_OPTIONS "-O2;-fno-vectorize")
  # These leave their vector code to the compiler.
  set_source_files_properties(src/data/grouping.cpp src/train/survey.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()

# Of the copies of a standard template, the linker keeps the first, which should not be the bindings' slow one.
add_library(bindings OBJECT bindings/embind.cpp)
target_link_libraries(bindings PRIVATE core)
add_executable(engine)
target_link_libraries(engine PRIVATE core bindings)
target_link_options(
  engine PRIVATE -msimd128 -fwasm-exceptions -Wno-version-check -lembind -sMODULARIZE -sEXPORT_ES6 -sSINGLE_FILE
  -sFILESYSTEM=0 -sTEXTDECODER=2 -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sINITIAL_MEMORY=4MB
  # Eigen puts temporaries of up to 128 KB on the stack.
  -sSTACK_SIZE=1MB
  -sEXPORT_EXCEPTION_HANDLING_HELPERS -sEXPORTED_RUNTIME_METHODS=stackSave,stackRestore)
if(LATENTREC_THREADS)
  set_target_properties(engine PROPERTIES OUTPUT_NAME threads)
  # Threads start when they can. Nothing waits for them, because the caller runs the pieces that they do not.
  target_link_options(engine PRIVATE -sENVIRONMENT=web,worker,node -sPTHREAD_POOL_SIZE_STRICT=0
                      -sDEFAULT_PTHREAD_STACK_SIZE=1MB -Wno-pthreads-mem-growth)
else()
  target_link_options(engine PRIVATE -sENVIRONMENT=web -sINCOMING_MODULE_JS_API=instantiateWasm --emit-tsd engine.d.ts)
endif()
