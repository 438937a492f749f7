project('doctest', version: '2.4.9', license: 'MIT', meson_version: '>=1.0.0')

headers = include_directories('.', is_system: true)
meson.override_dependency('doctest', declare_dependency(include_directories: headers))
