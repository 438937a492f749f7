doctest_dep = cpp.has_header('doctest/doctest.h') ? declare_dependency() : dependency('doctest')

# The folders mirror include/runlens, but for the programs written against each release.
unit_sources = {
  'core': ['reflect', 'system'],
  'io': ['sources', 'csv'],
  'format': ['output'],
  'config': ['tree', 'files', 'edits', 'random_edits', 'binding', 'settings', 'layout'],
  'device': ['registry'],
  'discover': ['kinds'],
  'metrics': ['collect', 'event_file', 'profile'],
  'logging': ['logs'],
  'run': ['description', 'diff'],
  'trace': ['utilities', 'scanner', 'recovery', 'reader', 'shapes', 'builder', 'parts'],
  'analysis': ['breakdown', 'explain'],
  'job': ['summary', 'ranks'],
  'replay': ['predict'],
  'report': ['presentation', 'trace_text'],
  'releases': ['release_901aacc'],
}

unit_files = files('support/doctest.cpp', 'support/files.cpp', 'support/configs.cpp', 'support/traces.cpp')
foreach folder, names : unit_sources
  foreach name : names
    unit_files += files(folder / name + '_test.cpp')
  endforeach
endforeach

# These two files take runlens by plain inclusion, one without the optional dependencies and one with
# them. The sanitizers would learn nothing from that.
if get_option('b_sanitize') == 'none'
  plain_unit = static_library(
    'plain_unit',
    'linking/plain_unit.cpp',
    dependencies: [inclusion_deps['core'], header_only_deps],
    override_options: unoptimised,
  )
  two_units = executable(
    'two_units_test',
    'linking/two_units_test.cpp',
    link_with: plain_unit,
    dependencies: [inclusion_deps['trace'], doctest_dep],
    override_options: unoptimised,
  )
  test('linking', two_units, suite: 'quick')
endif

fixtures_arg = '-DRUNLENS_FIXTURES="@0@"'.format(meson.current_source_dir() / 'fixtures')
unit_tests = executable(
  'unit_tests',
  unit_files,
  cpp_args: fixtures_arg,
  dependencies: [runlens_dep, doctest_dep, simulator_dep],
  override_options: unoptimised,
)
foreach folder : unit_sources.keys()
  test(folder, unit_tests, args: '--source-file=*tests/@0@/*'.format(folder), suite: 'quick', timeout: 300)
endforeach

if cuda_dep.found()
  cuda_headers = cuda_dep.partial_dependency(compile_args: true, includes: true)
  cuda_test = executable('cuda_test', 'device/cuda_test.cpp', dependencies: [part_deps['core'], doctest_dep, cuda_headers], override_options: unoptimised)
  test('cuda', cuda_test, suite: 'quick')
endif

if get_option('fuzz')
  subdir('fuzz')
endif

# The second is that of tests/run.sh, whose build must keep these tests when it is configured again
# from another shell.
pytest = find_program('pytest', meson.project_source_root() / 'build-python/bin/pytest', required: false)
if not pytest.found()
  warning('Without pytest only the C++ tests are run; tests/run.sh runs all.')
  subdir_done()
endif
foreach folder, suite : {'cli': 'quick', 'page': 'browser', 'structure': 'compile', 'consumers': 'compile', 'docs': 'compile'}
  test(
    folder,
    pytest,
    args: ['-q', '-p', 'no:cacheprovider', meson.current_source_dir() / folder],
    env: {'RUNLENS_BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'},
    suite: suite,
    timeout: 2400,
  )
endforeach
