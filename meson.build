project(
  'runlens',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'warning_level=3'],
)

cpp = meson.get_compiler('cpp')
add_project_arguments('-Wconversion', '-Wshadow', language: 'cpp')

# Debian ships these with no pkg-config file, or with one that links a library we do not need.
header_only = {
  'range-v3': 'range/v3/version.hpp',
  'fmt': 'fmt/format.h',
  'protozero': 'protozero/pbf_reader.hpp',
}
header_only_deps = []
foreach name, header : header_only
  if not cpp.has_header(header)
    header_only_deps += dependency(name, include_type: 'system')
  endif
endforeach

# Reflection, JSON and tables.
runlens_core_dep = declare_dependency(
  include_directories: 'include',
  dependencies: [
    dependency('boost', version: '>=1.81', modules: ['json'], include_type: 'system'),
    dependency('threads'),
  ],
)

# Configs. toml++ is used header-only if it is on the include path with no pkg-config file.
yaml_dep = dependency('yaml-0.1', required: get_option('yaml'))
toml_dep = dependency('tomlplusplus', required: false, include_type: 'system')
summary('yaml', yaml_dep.found(), bool_yn: true, section: 'Optional dependencies')
runlens_config_dep = declare_dependency(
  compile_args: yaml_dep.found() ? ['-DRUNLENS_WITH_YAML'] : [],
  dependencies: [runlens_core_dep, yaml_dep, toml_dep],
)

# device/cuda.hpp
cuda_dep = dependency(
  'cuda',
  version: '>=12',
  modules: ['cudart'],
  include_type: 'system',
  required: get_option('cuda'),
)
summary('cuda', cuda_dep.found(), bool_yn: true, section: 'Optional dependencies')
if cuda_dep.found()
  runlens_cuda_dep = declare_dependency(dependencies: [runlens_config_dep, cuda_dep])
  meson.override_dependency('runlens-cuda', runlens_cuda_dep)
endif

# Compressed input.
codec_deps = [dependency('zlib')]
codec_args = []
foreach option, package : {'isal': 'libisal', 'zstd': 'libzstd'}
  codec = dependency(package, required: get_option(option))
  if codec.found()
    codec_deps += codec
    codec_args += '-DRUNLENS_WITH_' + option.to_upper()
  endif
  summary(option, codec.found(), bool_yn: true, section: 'Optional dependencies')
endforeach

# Traces, their analyses and their reports.
runlens_trace_dep = declare_dependency(
  compile_args: codec_args,
  dependencies: [runlens_core_dep, codec_deps, header_only_deps],
)

# Metrics.
runlens_metrics_dep = declare_dependency(dependencies: [runlens_trace_dep, dependency('re2')])

# io/gcs_storage.hpp
curl_dep = dependency('libcurl', version: '>=7.83', required: get_option('gcs'))
summary('gcs', curl_dep.found(), bool_yn: true, section: 'Optional dependencies')
if curl_dep.found()
  # The library itself is loaded on first use.
  curl_dep = declare_dependency(
    dependencies: [curl_dep.partial_dependency(compile_args: true), dependency('dl')],
  )
  meson.override_dependency('runlens-gcs', declare_dependency(dependencies: [runlens_core_dep, curl_dep]))
endif

# job/mpi.hpp, which uses MPI's C interface only.
mpi_dep = dependency('ompi-c', required: get_option('mpi'), include_type: 'system')
summary('mpi', mpi_dep.found(), bool_yn: true, section: 'Optional dependencies')
if mpi_dep.found()
  mpi_dep = declare_dependency(compile_args: '-DOMPI_SKIP_MPICXX', dependencies: mpi_dep)
  meson.override_dependency('runlens-mpi', declare_dependency(dependencies: [runlens_trace_dep, mpi_dep]))
endif

runlens_dep = declare_dependency(dependencies: [runlens_config_dep, runlens_metrics_dep])

meson.override_dependency('runlens-core', runlens_core_dep)
meson.override_dependency('runlens-config', runlens_config_dep)
meson.override_dependency('runlens-trace', runlens_trace_dep)
meson.override_dependency('runlens-metrics', runlens_metrics_dep)
meson.override_dependency('runlens', runlens_dep)

install_subdir('include/runlens', install_dir: get_option('includedir'))

if not meson.is_subproject()
  subdir('benchmarks')
  subdir('examples')
  if get_option('tests')
    subdir('tests')
  endif
endif
