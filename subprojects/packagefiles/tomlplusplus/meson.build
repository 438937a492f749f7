project('tomlplusplus', version: '3.3.0', license: 'MIT', meson_version: '>=1.0.0')

headers = include_directories('include', is_system: true)
meson.override_dependency('tomlplusplus', declare_dependency(include_directories: headers))
