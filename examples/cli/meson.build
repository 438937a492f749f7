fs = import('fs')
cli11_dep = cpp.has_header('CLI/CLI.hpp') ? declare_dependency() : dependency('CLI11')

# With the static runtime, the tool also starts on a machine that has no Toolkit.
tool_cuda_deps = [cuda_dep]
nvcc = find_program('nvcc', required: false)
if cuda_dep.found() and nvcc.found()
  toolkit = fs.parent(fs.parent(nvcc.full_path()))
  static_runtime = cpp.find_library('cudart_static', dirs: [toolkit / 'lib64', toolkit / 'lib'], required: false)
  if static_runtime.found()
    # A partial dependency of `cuda_dep` would still link the shared runtime.
    tool_cuda_deps = [declare_dependency(compile_args: '-isystem' + toolkit / 'include'), static_runtime]
  endif
endif

tool_deps = [runlens_dep, cli11_dep, tool_cuda_deps, part_deps.get('gcs', [])]
tool_flags = [
  'cuda' in parts ? ['-DRUNLENS_TOOL_WITH_CUDA'] : [],
  'gcs' in parts ? ['-DRUNLENS_TOOL_WITH_CURL'] : [],
]

# The tool carries the Python files that `record` puts on a command's path.
hook_sources = configure_file(
  input: 'record/hook_sources.hpp.in',
  output: 'hook_sources.hpp',
  configuration: {
    'SITECUSTOMIZE': fs.read('record/sitecustomize.py'),
    'HOOK': fs.read('record/runlens_hook.py'),
    'STEPS': fs.read('record/runlens_steps.py'),
    'MEMORY': fs.read('record/runlens_memory.py'),
  },
)

tool_library = static_library(
  'tool',
  'command_files.cpp',
  'command_line.cpp',
  'config_source.cpp',
  'console.cpp',
  'event_rows.cpp',
  'failures.cpp',
  'flags.cpp',
  'reading.cpp',
  'results.cpp',
  'view_help.cpp',
  'commands/advise.cpp',
  'commands/config.cpp',
  'commands/describe.cpp',
  'commands/diff.cpp',
  'commands/hang.cpp',
  'commands/layout.cpp',
  'commands/memory.cpp',
  'commands/metrics.cpp',
  'commands/predict.cpp',
  'commands/ranks.cpp',
  'commands/record.cpp',
  'commands/report.cpp',
  'commands/trace.cpp',
  'commands/trend.cpp',
  'record/child_process.cpp',
  'record/hook_folder.cpp',
  hook_sources,
  dependencies: tool_deps,
  cpp_args: tool_flags,
  override_options: ['unity=on', 'unity_size=32'] + lighter,
)

shared_data = get_option('datadir')
install_data('completions/runlens.bash', install_dir: shared_data / 'bash-completion/completions')
install_data('completions/_runlens', install_dir: shared_data / 'zsh/site-functions')
install_data('completions/runlens.fish', install_dir: shared_data / 'fish/vendor_completions.d')

if get_option('python')
  subdir_done()
endif
tools = [executable('runlens', 'main.cpp', 'alone.cpp', link_with: tool_library, dependencies: runlens_dep, install: true)]
if 'mpi' in parts
  tools += executable('runlens-mpi', 'main.cpp', 'with_mpi.cpp', link_with: tool_library, dependencies: [runlens_dep, part_deps['mpi']], override_options: lighter, install: true)
endif
alias_target('tool', tools)
