project('range-v3', version: '0.12.0', license: 'BSL-1.0', meson_version: '>=1.0.0')

headers = include_directories('include', is_system: true)
meson.override_dependency('range-v3', declare_dependency(include_directories: headers))
