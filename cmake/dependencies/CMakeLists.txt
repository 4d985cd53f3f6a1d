# The parts of its dependencies that the runtime uses, as static libraries for any toolchain.
# scripts/cross_dependencies.sh finds the sources and runs this.
cmake_minimum_required(VERSION 3.21)
project(lade_dependencies LANGUAGES C)

# Installs a library, its headers, and the pkg-config file MODULE.pc. Sources are globs below FROM.
function(dependency name)
    cmake_parse_arguments(PARSE_ARGV 1 its "" "MODULE;VERSION;FROM" "SOURCES;HEADERS;DEFINE")
    list(TRANSFORM its_SOURCES PREPEND "${its_FROM}/")
    list(TRANSFORM its_HEADERS PREPEND "${its_FROM}/")
    file(GLOB_RECURSE sources ${its_SOURCES})
    add_library(${name} STATIC ${sources})
    target_compile_definitions(${name} PRIVATE ${its_DEFINE})
    target_compile_options(${name} PRIVATE -w -ffunction-sections -fdata-sections)
    file(CONFIGURE OUTPUT ${its_MODULE}.pc CONTENT [[
prefix=${pcfiledir}/../..
Name: @name@
Description: @name@, as far as lade's runtime needs it
Version: @its_VERSION@
Libs: -L${prefix}/lib -l@name@
Cflags: -isystem ${prefix}/include -DSODIUM_STATIC -DUTF8PROC_STATIC
]] @ONLY)
    install(TARGETS ${name} DESTINATION lib)
    install(FILES ${its_HEADERS} DESTINATION include)
    install(FILES ${CMAKE_BINARY_DIR}/${its_MODULE}.pc DESTINATION lib/pkgconfig)
endfunction()

# The lines of `header` that match `pattern` hold the version's numbers, in order.
function(read_version header pattern)
    file(STRINGS ${header} lines REGEX "^# *define +${pattern} ")
    list(TRANSFORM lines REPLACE "^# *define +[A-Z0-9_]+ +\"?([0-9.]+).*" "\\1")
    list(FILTER lines INCLUDE REGEX "^[0-9.]+$")
    list(JOIN lines "." joined)
    set(version ${joined} PARENT_SCOPE)
endfunction()

read_version(${ZSTD_SOURCE}/lib/zstd.h "ZSTD_VERSION_(MAJOR|MINOR|RELEASE)")
dependency(zstd MODULE libzstd VERSION ${version} FROM ${ZSTD_SOURCE}/lib
    SOURCES common/*.c decompress/*.c HEADERS zstd.h zstd_errors.h
    DEFINE ZSTD_DISABLE_ASM ZSTD_TRACE=0 XXH_NAMESPACE=ZSTD_)

read_version(${XXHASH_SOURCE}/xxhash.h "XXH_VERSION_(MAJOR|MINOR|RELEASE)")
dependency(xxhash MODULE libxxhash VERSION ${version} FROM ${XXHASH_SOURCE}
    SOURCES xxhash.c HEADERS xxhash.h)

read_version(${ZLIB_SOURCE}/zlib.h "ZLIB_VERSION")
dependency(z MODULE zlib VERSION ${version} FROM ${ZLIB_SOURCE}
    SOURCES adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c HEADERS zlib.h zconf.h)

read_version(${LZ4_SOURCE}/lib/lz4.h "LZ4_VERSION_(MAJOR|MINOR|RELEASE)")
dependency(lz4 MODULE liblz4 VERSION ${version} FROM ${LZ4_SOURCE}/lib SOURCES lz4.c HEADERS lz4.h)

read_version(${UTF8PROC_SOURCE}/utf8proc.h "UTF8PROC_VERSION_(MAJOR|MINOR|PATCH)")
dependency(utf8proc MODULE libutf8proc VERSION ${version} FROM ${UTF8PROC_SOURCE}
    SOURCES utf8proc.c HEADERS utf8proc.h DEFINE UTF8PROC_STATIC)

# libsodium's portable C. Its configure script would take longer than all of this build.
set(sodium ${SODIUM_SOURCE}/src/libsodium)
configure_file(${SODIUM_SOURCE}/builds/msvc/version.h sodium/version.h COPYONLY)
read_version(${SODIUM_SOURCE}/builds/msvc/version.h "SODIUM_VERSION_STRING")
dependency(sodium MODULE libsodium VERSION ${version} FROM ${sodium}
    SOURCES crypto_aead/*chacha20poly1305.c crypto_core/ed25519/ref10/*.c
        crypto_core/hchacha20/*.c crypto_core/salsa/*.c crypto_generichash/*generichash.c
        crypto_generichash/*blake2b.c crypto_generichash/*ref.c crypto_hash/sha512/*.c
        crypto_kdf/*kdf.c crypto_kdf/blake2b/*.c crypto_onetimeauth/*poly1305.c
        crypto_onetimeauth/*donna.c crypto_pwhash/argon2/argon2-core.c crypto_pwhash/argon2/*ref.c
        crypto_pwhash/argon2/blake2b-long.c crypto_scalarmult/curve25519/*curve25519.c
        crypto_scalarmult/curve25519/ref10/*.c crypto_sign/*.c crypto_stream/chacha20/*20.c
        crypto_stream/chacha20/ref/*.c crypto_stream/salsa20/*20.c crypto_stream/salsa20/ref/*.c
        crypto_verify/*.c randombytes/randombytes.c randombytes/sysrandom/*.c sodium/*.c
    HEADERS include/sodium.h
    DEFINE CONFIGURED=1 SODIUM_STATIC
        $<$<STREQUAL:${CMAKE_C_BYTE_ORDER},LITTLE_ENDIAN>:NATIVE_LITTLE_ENDIAN>)
target_include_directories(sodium PRIVATE ${sodium}/include/sodium ${CMAKE_BINARY_DIR}/sodium)
target_compile_options(sodium PRIVATE -fno-strict-aliasing -fno-strict-overflow)
install(DIRECTORY ${sodium}/include/sodium ${CMAKE_BINARY_DIR}/sodium DESTINATION include
    FILES_MATCHING PATTERN *.h PATTERN private EXCLUDE)
