cli11_dep = cpp.has_header('CLI/CLI.hpp') ? declare_dependency() : dependency('CLI11')

# With the static runtime, the tool also starts on a machine that has no Toolkit.
tool_cuda_deps = [cuda_dep]
nvcc = find_program('nvcc', required: false)
if cuda_dep.found() and nvcc.found()
  fs = import('fs')
  toolkit = fs.parent(fs.parent(nvcc.full_path()))
  static_runtime = cpp.find_library('cudart_static', dirs: [toolkit / 'lib64', toolkit / 'lib'], required: false)
  if static_runtime.found()
    tool_cuda_deps = [cuda_dep.partial_dependency(compile_args: true), static_runtime]
  endif
endif

tool_library = static_library(
  'runlens_tool',
  'main.cpp',
  'console.cpp',
  'results.cpp',
  'config_commands.cpp',
  'metrics_command.cpp',
  'read_run.cpp',
  'reading_options.cpp',
  'record_commands.cpp',
  'run_commands.cpp',
  'straggler_places.cpp',
  'trace_command.cpp',
  dependencies: [runlens_dep, cli11_dep, curl_dep, tool_cuda_deps],
  cpp_args: [
    cuda_dep.found() ? ['-DRUNLENS_TOOL_WITH_CUDA'] : [],
    curl_dep.found() ? ['-DRUNLENS_TOOL_WITH_CURL'] : [],
  ],
)

tools = [executable('runlens', 'alone.cpp', link_with: tool_library, dependencies: runlens_dep, install: true)]
if mpi_dep.found()
  tools += executable('runlens-mpi', 'with_mpi.cpp', link_with: tool_library, dependencies: [runlens_dep, mpi_dep], install: true)
endif
alias_target('tool', tools)
