# Run as a script. Writes FILES, which lie below FOLDER, to OUT as the table in src/serve/page.h.
set(arrays "")
set(rows "")
foreach(file IN LISTS FILES)
    file(RELATIVE_PATH path ${FOLDER} ${file})
    string(MAKE_C_IDENTIFIER "file_${path}" name)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
    string(APPEND arrays "static const unsigned char ${name}[] = {\n${bytes}};\n")
    string(APPEND rows "    {\"/${path}\", ${name}, sizeof ${name}},\n")
endforeach()
file(WRITE ${OUT} "#include \"serve/page.h\"\n\n${arrays}\n"
    "const lade_page_file lade_page_files[] = {\n${rows}    {0},\n};\n")
