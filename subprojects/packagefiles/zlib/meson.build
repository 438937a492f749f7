project('zlib', 'c', version: '1.3.1', license: 'Zlib', meson_version: '>=1.0.0', default_options: ['warning_level=0'])

sources = []
foreach name : 'adler32 compress crc32 deflate gzclose gzlib gzread gzwrite infback inffast inflate inftrees trees uncompr zutil'.split()
  sources += name + '.c'
endforeach
zlib = static_library('z', sources, c_args: '-DHAVE_UNISTD_H')
headers = include_directories('.', is_system: true)
meson.override_dependency('zlib', declare_dependency(include_directories: headers, link_with: zlib))
